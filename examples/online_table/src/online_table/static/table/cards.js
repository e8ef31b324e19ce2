// One card on the table, and what it is to this player.

import { classes, drawing, h } from "../dom.js";
import { capitalized } from "../words.js";
import { concerns, hintedMoves, isBlind, isChieflyAbout } from "./moves.js";

// The view writes a card's state before its id.
export const idOf = ({ card }) => card?.split(" ").at(-1);

export const zoneName = ({ rules }, name) => capitalized(rules.labels.zones[name] ?? name);

export function cardName(table, item) {
  const { cards, words } = table.rules.labels;
  if (!item.card) return item.deck ? zoneName(table, item.deck) : capitalized(words["face down"]);
  const state = item.zone === "crafts" ? words.crafting : item.card !== idOf(item) && words.raw;
  return cards[idOf(item)] + (state ? ` (${state})` : "");
}

export const face = ({ faces }, key, isLarge = false) => drawing(faces.get(key)[Number(isLarge)]);

export const printed = ({ rules }, item) => rules.cards.find(({ id }) => id === idOf(item));

export function quoteOf({ update }, item) {
  const isInReach = item.seat === null || item.seat === update.seat;
  return isInReach && !item.isStack ? update.quotes[idOf(item)] : undefined;
}

// The player's own cards and crafts wear what they will bring, where that is not what is printed.
export function faceOf(table, item, isLarge = false) {
  const drawn = face(table, item.face, isLarge);
  const coin = drawn.querySelector(".ds-coin");
  const quote = item.seat === table.update.seat && table.update.quotes[idOf(item)];
  if (coin && quote && item.seat !== null && coin.textContent !== String(quote.value)) {
    coin.textContent = quote.value;
    coin.classList.add("changed");
  }
  return drawn;
}

// A price or a recipe is of interest only while its card lies loose.
export const isAtRest = ({ zone }) => !["hand", "workshop", "market", "warehouse"].includes(zone);

// What plugins remember of this card.
export const marksOn = ({ update }, item) =>
  update.memory.filter((text, n) => text && update.memory_cards[n].includes(idOf(item)));

function tag(table, item, moves) {
  const quote = quoteOf(table, item);
  const { words } = table.rules.labels;
  const isAbout = (move) => isChieflyAbout(move, item);
  const cost =
    moves.find((move) => isAbout(move) && move.costs)?.costs ??
    table.tooDear.find(isAbout)?.facts.price;
  if (table.update.view.result) return null;
  if (cost && !quote?.status) return { look: "price", text: `${words.price} ${cost}` };
  if (!quote || isAtRest(item)) return null;
  if (item.zone === "warehouse") return { look: "price", text: `${words.price} ${quote.price}` };
  if (quote.status) return { look: quote.status, text: quote.text };
  if (item.zone === "market") return { look: "price", text: `${words.value} ${quote.value}` };
  return null;
}

// `open` shows the card. A pile that can be drawn from is drawn from instead.
export function cardButton(table, item, open) {
  const { update } = table;
  const moves = update.actions.filter((option) => concerns(option, item));
  const note = tag(table, item, moves);
  const draw = moves.length === 1 && isBlind(moves[0]) && !moves[0].terms && moves[0];
  const marks = marksOn(table, item);
  const looks = {
    live: moves.length,
    hinted: hintedMoves(table).some((move) => concerns(move, item)),
    pile: item.count > 1,
    marked: marks.length,
  };
  const label = [draw ? draw.label : cardName(table, item), item.count, note?.text, ...marks];
  const attributes = {
    type: "button",
    class: classes(looks),
    "data-key": item.key,
    "data-id": idOf(item),
    "data-repeats": draw && draw.label,
    "aria-haspopup": !draw && "dialog",
    "aria-label": label.filter(Boolean).join(", "),
    onclick: draw ? () => table.act(draw) : open,
  };
  return h(
    "button.card",
    attributes,
    h("span.face", {}, faceOf(table, item)),
    item.count > 1 && h("span.count", {}, item.count),
    note && h("span.tag", { class: note.look }, note.text),
  );
}
