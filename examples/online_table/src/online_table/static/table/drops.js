// What it means to drop a card somewhere: the `moves` that fit, or else the `reason` for none.

import { say } from "../words.js";
import { idOf, printed, quoteOf } from "./cards.js";
import { allMoves, concerns, hintedMoves, isChieflyAbout, refusedMoves } from "./moves.js";

// A move with no zone to go to lays its first card on the others.
const isStacking = ({ to, cards }) => !to && cards.length > 1;

// A card goes to the zone of a second card, and the two change places.
const isExchange = ({ to, cards }) => cards.length === 2 && cards[1][1] === to;

function isInRecipe(table, item, under) {
  if (under.zone !== "workshop" || under.seat !== table.update.seat) return false;
  return [printed(table, item), quoteOf(table, item)].some((it) => it?.recipe?.includes(idOf(under)));
}

// The likeliest meaning of one card on another comes first.
function movesOnto(table, item, under) {
  const all = allMoves(table.update);
  const stackings = all.filter((move) => isChieflyAbout(move, item) && isStacking(move));
  const takesBoth = ({ cards: [first, second] }) =>
    [[item, under], [under, item]].some(
      ([one, other]) => concerns({ cards: [first] }, one) && concerns({ cards: [second] }, other),
    );
  // A new card that is put on an old one takes its place.
  const isNew = concerns({ cards: table.update.about }, item) && under.seat === item.seat;
  const meanings = [
    stackings.filter(({ cards }) => concerns({ cards: cards.slice(1) }, under)),
    isInRecipe(table, item, under) ? stackings : [],
    all.filter((move) => isExchange(move) && takesBoth(move)),
    isNew ? all.filter((move) => isChieflyAbout(move, under) && move.to) : [],
  ];
  return meanings.find((moves) => moves.length) ?? [];
}

function movesInto(table, item, zone) {
  const fits = (move) => isChieflyAbout(move, item) && move.to === zone && !isExchange(move);
  // Drawing all the rest is a shortcut, but a deck that is dragged gives one card.
  const single = table.update.actions.filter(fits);
  return single.length ? single : table.update.shortcuts.filter(fits);
}

// `place` has the `zone` and `seat` under the pointer, and the card `under` it, as far as there are
// any. A card that is put back where it lay gets neither moves nor a reason.
export function meaningOf(table, item, { zone, seat, under }) {
  const { update } = table;
  if (!update.actions.length) return { moves: [], reason: say("not-your-move") };
  const refused = refusedMoves(table).filter((move) => isChieflyAbout(move, item));
  if (under && under.key !== item.key) {
    const moves = movesOnto(table, item, under);
    if (moves.length) return { moves };
    const unpaid = isInRecipe(table, item, under) && refused.find(({ to }) => !to);
    // It reads as a craft, unless the hint has just said to lay the card in this zone.
    const [laying] = movesInto(table, item, zone);
    if (unpaid && !hintedMoves(table).includes(laying)) {
      return { moves, reason: unpaid.because + (laying ? ` ${say("or-beside")}` : "") };
    }
  }
  const isInReach = zone && [null, update.seat].includes(seat);
  const moves = isInReach ? movesInto(table, item, zone) : [];
  const isPutBack = under?.key === item.key || (zone === item.zone && seat === item.seat);
  if (moves.length || isPutBack) return { moves };
  const forbidden = isInReach && refused.find(({ to }) => to === zone);
  if (forbidden) return { moves, reason: forbidden.because };
  const canMove = allMoves(update).some((move) => isChieflyAbout(move, item));
  return { moves, reason: say(canMove ? "not-there" : "nothing-now") };
}
