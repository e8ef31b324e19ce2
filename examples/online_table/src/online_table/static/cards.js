// One card on the table, and what it is to this player.

import { classes, drawing, h } from "./dom.js";
import { concerns } from "./moves.js";
import { capitalized } from "./words.js";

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

export function quoteOf({ update }, item) {
  const isInReach = item.seat === null || item.seat === update.seat;
  return isInReach && !item.isStack ? update.quotes[idOf(item)] : undefined;
}

// A recipe that is still to be paid is of interest only while its card can be crafted.
export const isAtRest = ({ zone }) => ["apprentices", "tools", "discards"].includes(zone);

function tag(table, item) {
  const quote = quoteOf(table, item);
  const { words } = table.rules.labels;
  if (!quote || isAtRest(item) || table.update.view.result) return null;
  if (item.zone === "warehouse") return { look: "price", text: `${words.price} ${quote.price}` };
  if (quote.status) return { look: quote.status, text: quote.text };
  if (item.zone === "market") return { look: "price", text: `${words.value} ${quote.value}` };
  return null;
}

export function cardButton(table, item, onclick) {
  const { update, hint } = table;
  const note = tag(table, item);
  const looks = {
    live: update.actions.some((option) => concerns(option, item)),
    hinted: hint && concerns(hint, item),
    pile: item.count > 1,
  };
  const attributes = {
    type: "button",
    class: classes(looks),
    "data-key": item.key,
    "data-id": idOf(item),
    "aria-haspopup": "dialog",
    "aria-label": [cardName(table, item), item.count, note?.text].filter(Boolean).join(", "),
    onclick,
  };
  return h(
    "button.card",
    attributes,
    h("span.face", {}, face(table, item.face)),
    item.count > 1 && h("span.count", {}, item.count),
    note && h("span.tag", { class: note.look }, note.text),
  );
}
