// Puts the update's actions on the cards that they concern, and makes their buttons.

import { button, h } from "./dom.js";
import { capitalized, say } from "./words.js";

const isAt = ([card, zone, seat], item) =>
  card === item.card && zone === item.zone && seat === item.seat;

export const concerns = (option, item) => option.cards.some((spot) => isAt(spot, item));

export const isChieflyAbout = ({ cards }, item) => cards.length > 0 && isAt(cards[0], item);

const byType = (options) => [...Map.groupBy(options, ({ action }) => action.type).values()];

export const moveButton = (table, option, attributes = {}) =>
  button(option.label, () => table.act(option), {
    class: option === table.hint ? "move hinted" : "move",
    "data-action": JSON.stringify(option.action),
    ...attributes,
  });

function moveList(table, options) {
  const entry = (option) =>
    h(
      "option",
      { selected: option === table.hint, "data-action": JSON.stringify(option.action) },
      option.label,
    );
  const confirm = ({ currentTarget }) =>
    table.act(options[currentTarget.previousSibling.selectedIndex]);
  return h(
    ".move-list",
    {},
    h("select", { "aria-label": say("pick-one") }, options.map(entry)),
    button(say("confirm"), confirm, { class: "move" }),
  );
}

// More than `most` actions of one type, such as bids, become a list to pick from.
export const moveButtons = (table, options, most = 10) =>
  byType(options).map((alike) =>
    alike.length > most ? moveList(table, alike) : alike.map((option) => moveButton(table, option)),
  );

// Actions that are refused for one reason share a line.
export function greyedOut({ update }, options) {
  const byReason = Map.groupBy(options, ({ reason }) =>
    capitalized(update.reasons[reason].message),
  );
  return [...byReason].map(([reason, alike]) =>
    h(
      ".unavailable",
      { role: "button", "aria-disabled": true, tabindex: 0 },
      alike.slice(0, 2).map(({ label }) => h("span", {}, label)),
      h("small", {}, reason),
    ),
  );
}
