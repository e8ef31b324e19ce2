// The bar beside the hand: whose decision it is, and the moves that lie on no card.

import { button, byId, classes, h, render, seatColour } from "../dom.js";
import { listed, say } from "../words.js";
import { faceOf, printed } from "./cards.js";
import { showCard, showUnavailable, toast } from "./dialogs.js";
import { afterwards } from "./ending.js";
import { hintButtons } from "./hint.js";
import { allMoves, concerns, isBlind, moveButtons } from "./moves.js";
import { clock } from "./roll.js";
import { isPlaying, nameOf } from "./seats.js";
import { latestLine } from "./story.js";
import { allItems } from "./zones.js";

// A decision with so few answers shows them all.
const FEW = 4;
const ROUNDS_WITH_A_CUE = 2;
const hasFinger = matchMedia("(pointer: coarse)");

const prompt = (heading, detail, timer) =>
  h(".prompt", { role: "status" }, h("b", {}, heading, timer), h("span", {}, detail));

// The cards that the decision is about, wherever they lie.
function stakes({ update }) {
  const items = allItems(update);
  const at = (spot) => items.find((item) => concerns({ cards: [spot] }, item));
  return update.about.slice(0, 2).map(at).filter(Boolean);
}

const stake = (table, item) =>
  h(
    "button.card",
    { type: "button", "data-key": item.key, onclick: () => showCard(table, item) },
    h("span.face", {}, faceOf(table, item)),
  );

// One cannot decide on a card without knowing what it does.
function ability(table, item) {
  const card = printed(table, item);
  return card?.ability && card.text && h("p", {}, h("b", {}, `${card.name}: `), card.text);
}

function deciding(table) {
  const { update } = table;
  const items = allItems(update).filter(({ zone }) => zone !== "discards");
  const isLoose = (option) => !items.some((item) => concerns(option, item));
  const isFew = update.actions.length <= FEW;
  const isShown = (move) => (move.then ? isBlind({ cards: move.cards }) : isFew || isLoose(move));
  const isEarly = update.view.turn.number <= ROUNDS_WITH_A_CUE * update.view.players.length;
  const needsCue = isEarly && !table.hint && !isFew && !update.actions.every(isLoose);
  const cue = needsCue ? say(hasFinger.matches ? "tap" : "click") : "";
  // What a plugin remembers of no card in particular, such as the high bid.
  const isGeneral = (text, n) => text && update.about.length && !update.memory_cards[n].length;
  const notes = update.memory.filter(isGeneral);
  const detail = [update.question.replace(/[^.?!]$/, "$&."), ...notes, cue].join(" ");
  const moves = moveButtons(table, allMoves(update).filter(isShown), FEW).flat();
  // A hint of one step needs no button of its own, if that move has one.
  const isOneStep = table.hint?.orders.length === 1 && table.hint.rest.length === 1;
  const hinted = isOneStep && moves.find((move) => move.matches(".hinted"));
  if (hinted) hinted.id = "take-hint";
  return [
    prompt(say("your-move"), detail, clock(update.seat)),
    h(".moves", {}, !hinted && hintButtons(table), moves),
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

// A grey one says why it is grey.
function helpers(table) {
  const { update } = table;
  const helper = (id, key, use, whyNot, more = {}) => {
    const refuse = async ({ currentTarget }) => {
      const { x, y, width } = currentTarget.getBoundingClientRect();
      toast((await whyNot()) ?? "", { x: x + width / 2, y });
    };
    const looks = { id, "aria-keyshortcuts": key, "aria-disabled": !use, ...more };
    return button(say(id), use || refuse, looks);
  };
  const isAsked = update.actions.length > 0;
  const isTrying = table.news.retry?.is_done === false;
  const whyNoUndo = async () => (await table.explain())?.why_no_undo;
  const whyNoHint = () => say(isAsked ? "answer-hidden" : "not-your-move");
  return h(
    ".helpers",
    {},
    helper("undo", "U", update.can_undo && table.undo, whyNoUndo, {
      "data-repeats": update.can_undo && "undo",
    }),
    helper("hint", "H", isAsked && !isTrying && table.advise, whyNoHint),
    helper("why-not", "W", isAsked && (() => showUnavailable(table)), () => say("not-your-move")),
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
  const cards = stakes(table).map((item) => stake(table, item));
  const abilities = stakes(table).map((item) => ability(table, item));
  render(
    dock,
    h(".stakes", {}, cards),
    heading,
    h(".abilities", {}, isOwnMove && abilities),
    isOnline && isPlaying(table) && helpers(table),
    moves,
  );
}
