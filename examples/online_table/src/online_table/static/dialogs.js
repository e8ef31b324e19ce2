// What opens over the table.

import { briefSections } from "./brief.js";
import { cardName, face, zoneName } from "./cards.js";
import { button, byId, h } from "./dom.js";
import { linkField } from "./links.js";
import { greyedOut, moveButtons } from "./moves.js";
import { say } from "./words.js";

const TOAST_TIME = 6_000;
const dialog = byId("dialog");

let toastTimer;

const close = () => dialog.close();

function show(heading, ...content) {
  const closer = button("×", close, { class: "close", "aria-label": say("close") });
  dialog.ariaLabel = heading;
  dialog.replaceChildren(h(".sheet", {}, closer, h("h2", {}, heading), content));
  dialog.onclick = ({ target }) => target === dialog && close();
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
  show(cardName(table, item), h(".close-up", {}, face(table, item.face, true)));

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

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_TIME);
}
