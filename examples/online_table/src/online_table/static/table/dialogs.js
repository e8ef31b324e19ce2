// What opens over the table.

import { briefSections } from "../brief.js";
import { button, byId, h } from "../dom.js";
import { linkField } from "../links.js";
import { say } from "../words.js";
import { cardName, face, faceOf, zoneName } from "./cards.js";
import { greyedOut, moveButtons } from "./moves.js";

const TOAST_TIME = 6_000;
const GAP = 12;
const dialog = byId("dialog");

let toastTimer;

export const close = () => dialog.close();

dialog.addEventListener("click", ({ target }) => target === dialog && close());

export function show(heading, ...content) {
  const closer = button("×", close, { class: "close", "aria-label": say("close") });
  dialog.ariaLabel = heading;
  dialog.replaceChildren(h(".sheet", {}, closer, h("h2", {}, heading), content));
  dialog.showModal();
}

export function showRules({ rules }) {
  const entries = ["cards", "drag", "tags", "secret", "undo", "keys"].map((part) => ({ text: say(`help.${part}`) }));
  const sections = [...rules.brief, { heading: say("help"), entries }];
  show(say("rules-in-brief"), h(".columns", {}, briefSections(sections)));
}

export function showLinks({ update, news }) {
  const part = (key, path) => [h("p", {}, say(key)), linkField(path, say(key))];
  show(
    say("links"),
    part("spectators-link", news.spectators_link),
    update.seat !== null && part("own-link", location.pathname),
  );
}

export function showDiscards(table) {
  const piles = Map.groupBy(table.update.view.discards.toReversed(), (card) => card);
  const pile = ([card, { length }]) =>
    h("span.card", {}, face(table, card), length > 1 && h("span.count", {}, length));
  const moves = table.update.actions.filter(({ cards }) => cards[0]?.[1] === "discards");
  show(
    zoneName(table, "discards"),
    h(".choices", {}, moveButtons(table, moves)),
    h(".cards", {}, [...piles].map(pile)),
  );
}

export const showCard = (table, item) =>
  show(cardName(table, item), h(".close-up", {}, faceOf(table, item, true)));

export async function showUnavailable(table) {
  await table.explain();
  const lines = greyedOut(table, () => true);
  show(say("why-not-heading"), h(".choices", {}, lines.length ? lines : say("all-possible")));
}

export function askToLeave(table) {
  const leave = () => table.ask({ type: "leave" });
  show(
    say("leave-heading"),
    h("p", {}, say("leave-detail")),
    h(
      ".buttons",
      {},
      button(say("stay"), close, { autofocus: true }),
      button(say("leave-for-good"), leave, { id: "leave-for-good", class: "danger" }),
    ),
  );
}

export const hideToast = () => byId("toast").replaceChildren();

// It stands over the `point` that it answers, and otherwise at the top.
export function toast(text, point = { x: innerWidth / 2, y: 0 }) {
  const note = byId("toast");
  note.textContent = text;
  const { offsetWidth: width, offsetHeight: height } = note;
  const left = Math.max(GAP, Math.min(point.x - width / 2, innerWidth - width - GAP));
  note.style.translate = `${left}px ${Math.max(GAP, point.y - height - GAP)}px`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, TOAST_TIME);
}
