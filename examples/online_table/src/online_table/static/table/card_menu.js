// What opens when a card is clicked: the card in full, what it is worth, and what it can do.

import { button, byId, h, render } from "../dom.js";
import { capitalized, say } from "../words.js";
import { cardName, faceOf, isAtRest, marksOn, quoteOf } from "./cards.js";
import { mendFocus } from "./focus.js";
import { allMoves, concerns, greyedOut, isChieflyAbout, moveButtons } from "./moves.js";
import { isPlaying } from "./seats.js";
import { allItems } from "./zones.js";

const GAP = 8;
const menu = byId("menu");

let openKey = null;

const anchor = () => document.querySelector(`.zone [data-key="${CSS.escape(openKey)}"]`);

export function toggleMenu(table, key) {
  if (key === openKey) return closeMenu();
  openKey = key;
  drawMenu(table);
  table.explain();
  const choices = [".move.hinted", ".move, select", ".close"].map((it) => menu.querySelector(it));
  choices.find(Boolean).focus({ preventScroll: true });
}

export function closeMenu() {
  if (openKey === null) return;
  if (menu.contains(document.activeElement)) anchor()?.focus({ preventScroll: true });
  openKey = null;
  menu.hidden = true;
  mendFocus();
}

function recipe({ rules }, quote) {
  const lacking = { missing: [...(quote.missing ?? [])], "to-place": [...(quote.to_place ?? [])] };
  const chip = (id) => {
    const look = Object.keys(lacking).find((status) => lacking[status].includes(id));
    lacking[look]?.splice(lacking[look].indexOf(id), 1);
    return h("span.chip", { class: look ?? "ready" }, rules.labels.cards[id]);
  };
  return [
    h("p.chips", {}, `${capitalized(rules.labels.words.recipe)}: `, quote.recipe?.map(chip)),
    h("p.verdict", { class: quote.status }, capitalized(quote.text)),
  ];
}

function facts(table, item) {
  const quote = quoteOf(table, item);
  if (!quote || isAtRest(item)) return null;
  const amount = (word) =>
    quote[word] > 0 &&
    h("span", {}, capitalized(table.rules.labels.words[word]), " ", h("b.coins", {}, quote[word]));
  return [
    h("p.amounts", {}, amount("price"), amount("value")),
    quote.status && recipe(table, quote),
  ];
}

function choices(table, item) {
  const { actions, about } = table.update;
  // The more cards a move takes, the likelier it is what the player came for.
  const chief = allMoves(table.update)
    .filter((option) => isChieflyAbout(option, item))
    .sort((a, b) => b.cards.length - a.cards.length);
  const isAtStake = concerns({ cards: about }, item);
  const others = actions.filter(
    (option) =>
      !chief.includes(option) && (concerns(option, item) || (isAtStake && !option.cards.length)),
  );
  const refused = greyedOut(table, (option) => isChieflyAbout(option, item));
  const isIdle = isPlaying(table) && table.why && !chief.length && !others.length && !refused.length;
  return h(
    ".choices",
    {},
    moveButtons(table, [...chief, ...others]),
    refused,
    isIdle && h("p.muted", {}, say(actions.length ? "nothing-now" : "not-your-move")),
  );
}

export function drawMenu(table) {
  const item = openKey && allItems(table.update).find(({ key }) => key === openKey);
  if (!item) return closeMenu();
  const name = cardName(table, item);
  const large = faceOf(table, item, true);
  const marks = marksOn(table, item).map((text) => h("p.note", {}, text));
  menu.ariaLabel = name;
  render(
    menu,
    h(".close-up", {}, large),
    h(".about", {}, h("h2", {}, name), facts(table, item), marks),
    choices(table, item),
    button("×", closeMenu, { class: "close", "aria-label": say("close") }),
  );
  menu.hidden = false;
  place();
}

// Above its card if there is room, and else below or beside it. A phone's styles override this.
function place() {
  const card = anchor().getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const within = (start, size, room) => Math.max(GAP, Math.min(start, room - size - GAP));
  const fits = (top) => top >= GAP && top + height <= innerHeight - GAP;
  const top = [card.top - height - GAP, card.bottom + GAP].find(fits);
  const beside = card.right + width + GAP < innerWidth ? card.right + GAP : card.left - width - GAP;
  const left = top === undefined ? beside : card.left + (card.width - width) / 2;
  menu.style.setProperty("--left", `${within(left, width, innerWidth)}px`);
  menu.style.setProperty("--top", `${within(top ?? card.top, height, innerHeight)}px`);
}
