// The bar beside the hand: whose decision it is, and the moves that lie on no card.

import { face } from "./cards.js";
import { showCard, showUnavailable, toast } from "./dialogs.js";
import { button, byId, classes, h, render, seatColour } from "./dom.js";
import { afterwards } from "./ending.js";
import { allMoves, concerns, isBlind, moveButton, moveButtons } from "./moves.js";
import { clock } from "./roll.js";
import { isPlaying, nameOf } from "./seats.js";
import { latestLine } from "./story.js";
import { listed, say } from "./words.js";
import { allItems } from "./zones.js";

// A decision with so few answers shows them all.
const FEW = 4;
const ROUNDS_WITH_A_CUE = 2;
const hasFinger = matchMedia("(pointer: coarse)");

const prompt = (heading, detail, timer) =>
  h(".prompt", { role: "status" }, h("b", {}, heading, timer), h("span", {}, detail));

// The cards that the decision is about, wherever they lie.
function stakes(table) {
  const items = allItems(table.update);
  const at = (spot) => items.find((item) => concerns({ cards: [spot] }, item));
  const card = (item) =>
    h(
      "button.card",
      { type: "button", onclick: () => showCard(table, item) },
      h("span.face", {}, face(table, item.face)),
    );
  return table.update.about.slice(0, 2).map(at).filter(Boolean).map(card);
}

function advice(table) {
  const { move, then, steps, why } = table.hint;
  const playAll = () => table.act(move, then);
  const dismiss = () => {
    table.hint = null;
    table.draw();
  };
  return [
    button("×", dismiss, { id: "no-hint", class: "close", "aria-label": say("close") }),
    h(".prompt.advice", { role: "status" }, h("span", {}, steps, " ", h("i", {}, why))),
    h(
      ".moves",
      {},
      moveButton(table, move, { id: "take-hint" }),
      then.length > 0 && button(say("take-plan"), playAll, { id: "take-plan" }),
    ),
  ];
}

function deciding(table) {
  const { update } = table;
  const items = allItems(update).filter(({ zone }) => zone !== "discards");
  const isLoose = (option) => !items.some((item) => concerns(option, item));
  const isFew = update.actions.length <= FEW;
  const isShown = (move) => (move.then ? isBlind({ cards: move.cards }) : isFew || isLoose(move));
  const isEarly = update.view.turn.number <= ROUNDS_WITH_A_CUE * update.view.players.length;
  const needsCue = isEarly && !isFew && !update.actions.every(isLoose);
  const cue = needsCue ? say(hasFinger.matches ? "tap" : "click") : "";
  // What a plugin remembers of no card in particular, such as the high bid.
  const isGeneral = (text, n) => text && update.about.length && !update.memory_cards[n].length;
  const notes = update.memory.filter(isGeneral);
  const detail = [update.question.replace(/[^.?!]$/, "$&."), ...notes, cue].join(" ");
  return [
    prompt(say("your-move"), detail, clock(update.seat)),
    h(".moves", {}, moveButtons(table, allMoves(update).filter(isShown), FEW)),
  ];
}

function waiting(table) {
  const { update, news } = table;
  const names = listed(update.waiting.map((seat) => nameOf(table, seat)));
  const handOver = (seat) =>
    news.seats[seat].seconds_to_hand_over !== null &&
    button(
      say("hand-over", { name: nameOf(table, seat) }),
      () => table.ask({ type: "hand-over", seat }),
      { class: "hand-over", "data-seat": seat },
    );
  return [
    prompt(say("waiting-for", { names }), latestLine(), clock(update.waiting[0])),
    h(".moves", {}, isPlaying(table) && update.waiting.map(handOver)),
  ];
}

function parts(table) {
  const { update, news } = table;
  const own = isPlaying(table) && news.seats[update.seat];
  if (!table.isOnline) return [prompt(say("offline"), say("offline-detail"))];
  if (update.view.result) return [prompt(say("over")), h(".moves", {}, afterwards(table))];
  if (own?.is_away) {
    const back = button(say("back"), () => table.ask({ type: "back" }), { id: "back" });
    return [prompt(say("away"), say("away-detail")), h(".moves", {}, back)];
  }
  if (own?.is_out_of_time) return [prompt(say("out-of-time"), say("out-of-time-detail"))];
  if (!update.actions.length) return waiting(table);
  return deciding(table);
}

function helpers(table) {
  const { update } = table;
  const whyNoUndo = async () => toast((await table.explain())?.why_no_undo ?? "");
  const helper = (id, onclick, key, isPossible, more = {}) =>
    button(say(id), onclick, { id, "aria-keyshortcuts": key, "aria-disabled": !isPossible, ...more });
  const isAsked = update.actions.length > 0;
  return h(
    ".helpers",
    {},
    helper("undo", update.can_undo ? table.undo : whyNoUndo, "U", update.can_undo, {
      "data-repeats": update.can_undo && "undo",
    }),
    helper("hint", isAsked ? table.advise : null, "H", isAsked),
    helper("why-not", isAsked ? () => showUnavailable(table) : null, "W", isAsked),
  );
}

export function drawDock(table) {
  const { update, isOnline } = table;
  const dock = byId("dock");
  const isOwnMove = update.actions.length > 0;
  dock.className = classes({
    offline: !isOnline,
    "own-move": isOnline && isOwnMove,
    "on-cards": update.actions.length > FEW,
  });
  dock.style.cssText = seatColour(isOwnMove ? update.seat : (update.waiting[0] ?? 0));
  const [heading, moves] = parts(table);
  render(
    dock,
    h(".stakes", {}, stakes(table)),
    heading,
    isOnline && isPlaying(table) && helpers(table),
    moves,
    isOnline && table.hint && h("aside.hint", {}, advice(table)),
  );
}
