// Puts the update's actions on the cards that they concern, and makes their buttons.

import { button, h } from "../dom.js";
import { capitalized, say } from "../words.js";

const isAt = ([card, zone, seat], item) =>
  card === item.card && zone === item.zone && seat === item.seat;

export const concerns = (option, item) => option.cards.some((spot) => isAt(spot, item));

export const isChieflyAbout = ({ cards }, item) => cards.length > 0 && isAt(cards[0], item);

export const allMoves = ({ actions, shortcuts }) => [...actions, ...shortcuts];

const signature = ({ action, then, coins }) => JSON.stringify([action, Boolean(then), coins]);

// The same move at the same price, perhaps in a later update.
export const isAlike = (one, other) => signature(one) === signature(other);

export const optionFor = ({ actions }, action) =>
  actions.find((option) => JSON.stringify(option.action) === JSON.stringify(action));

// The moves of the hint's next step that can be made now.
export const hintedMoves = ({ update, hint }) =>
  (hint?.step ?? []).map((action) => optionFor(update, action)).filter(Boolean);

// Whether the hint's next step has all the actions of this move.
function isInStep({ hint }, { action, then = [] }) {
  const left = (hint?.step ?? []).map((each) => JSON.stringify(each));
  return [action, ...then].every((wanted) => {
    const at = left.indexOf(JSON.stringify(wanted));
    return at >= 0 && left.splice(at, 1);
  });
}

// "Sell it" is hinted, and not "Move it to the market" as well, which is only its first half.
function isHinted(table, move) {
  const goesFurther = (shortcut) =>
    JSON.stringify(shortcut.action) === JSON.stringify(move.action) && isInStep(table, shortcut);
  return isInStep(table, move) && Boolean(move.then || !table.update.shortcuts.some(goesFurther));
}

// A move that takes the top of a pile names no card, and can be made again at once.
export const isBlind = ({ cards, then }) => !then && cards.length === 1 && cards[0][0] === null;

export const wording = ({ label, terms }) => [h("span", {}, label), terms ? h("small", {}, terms) : ""];

const byType = (options) => [...Map.groupBy(options, ({ action }) => action.type).values()];

const moveButton = (table, option) =>
  button(wording(option), () => table.act(option), {
    class: isHinted(table, option) ? "move hinted" : "move",
    "data-action": JSON.stringify(option.action),
    "data-then": option.then && JSON.stringify(option.then),
    "data-repeats": isBlind(option) && option.label,
  });

function moveList(table, options) {
  const entry = (option) =>
    h(
      "option",
      { selected: isHinted(table, option), "data-action": JSON.stringify(option.action) },
      [option.label, option.terms].filter(Boolean).join(" – "),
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

// The moves that are not possible, once the server has said `why`, with the words and the facts.
export const refusedMoves = ({ why }) =>
  [...(why?.unavailable ?? []), ...(why?.unavailable_shortcuts ?? [])].map((option) => {
    const { message, facts } = why.reasons[option.reason];
    return { ...option, because: capitalized(message), facts };
  });

// Actions that are refused for one reason share a line.
export function greyedOut(table, isWanted) {
  const byReason = Map.groupBy(refusedMoves(table).filter(isWanted), ({ because }) => because);
  return [...byReason].map(([reason, alike]) =>
    h(
      ".unavailable",
      { role: "button", "aria-disabled": true, tabindex: 0 },
      alike.slice(0, 3).map(({ label }) => h("span", {}, label)),
      h("small", {}, reason),
    ),
  );
}
