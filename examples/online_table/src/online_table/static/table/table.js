// The table's page: what it knows, what a player can ask for, and when it is drawn.

import { byId, h, render } from "../dom.js";
import { Line } from "../line.js";
import { rememberGame, rememberSeat } from "../memory.js";
import { language, refusalText, say, speak } from "../words.js";
import { drawBoard, drawHand } from "./board.js";
import { closeMenu, drawMenu } from "./card_menu.js";
import { toast } from "./dialogs.js";
import { drawDock } from "./dock.js";
import { drawDrag, watchDrags } from "./drag.js";
import { keepingFocus } from "./focus.js";
import { hintPanel } from "./hint.js";
import { watchInput } from "./input.js";
import { revealHint, revealLiveCards, withMotion } from "./motion.js";
import { allMoves, isAlike, refusedMoves } from "./moves.js";
import { compare, playOnIfAsked, retryPanel } from "./review.js";
import { drawRoll, tickClocks } from "./roll.js";
import { tellStory } from "./story.js";
import { drawTop } from "./top.js";

const table = {
  // The latest of the library's updates, and the rules that came with the first.
  update: null,
  rules: null,
  // The server's latest word on who is here, and when it came.
  news: null,
  heardAt: 0,
  faces: new Map(),
  // The server keeps a hint for as long as it is of use. It is shown from when it is asked for.
  wantsHint: false,
  get hint() {
    return this.wantsHint && this.news.hint?.orders ? this.news.hint : null;
  },
  // For this revision, once it is asked for: why some moves are not possible.
  why: null,
  // The moves that cost more than the player has. They are kept until the next `why`.
  tooDear: [],
  hadPrices: false,
  // How many requests are on their way, or wait their turn.
  busy: 0,
  isOnline: false,
  draw,
  ask,
  act,
  undo: () => ask(() => ({ type: "undo", revision: table.update.revision })),
  advise,
  explain,
  translate: () => {
    line.dial();
    draw();
  },
};

const line = new Line({
  query: () =>
    table.update?.language === language ? { language, since: table.update.revision } : { language },
  onNews,
  onChange: draw,
  onTurnedAway,
});

let queue = Promise.resolve();

function onNews(news) {
  const { update, faces } = news;
  const isFirst = !table.update;
  const hasTried = table.news?.retry?.is_done === false && news.retry.is_done;
  const isNewTurn = update?.view.turn.number !== table.update?.view.turn.number;
  const awaitedHint = table.wantsHint && !table.hint && !table.busy;
  Object.assign(table, { news, heardAt: performance.now() });
  if (!news.hint && !table.busy) table.wantsHint = false;
  if (update) {
    Object.assign(table, { update, rules: update.rules ?? table.rules, why: null });
    for (const [key, face] of Object.entries(faces)) table.faces.set(key, face);
    if (isFirst || update.view.result) keepLink();
  }
  tellStory(table, update?.events ?? [], update?.since === null);
  withMotion(draw);
  if (update && (isFirst || byId("dock").matches(".on-cards"))) revealLiveCards(isFirst);
  if (table.hint) revealHint();
  // A busy server's hint comes after its answer. It takes the focus unless the player has gone on.
  const hasGoneOn = document.activeElement.closest(".zone, #menu, dialog");
  if (awaitedHint && !hasGoneOn) byId("take-hint")?.focus();
  // Whoever opens their link is back. A line that mends itself proves nothing.
  if (isFirst && news.seats[update.seat]?.is_away) ask({ type: "back" });
  if (isFirst) playOnIfAsked();
  if (hasTried) compare(table);
  if (update) askForPrices(isNewTurn);
}

function keepLink({ hasMoved = false } = {}) {
  const { view, seat } = table.update;
  const names = view.players.map(({ name }) => name);
  const id = location.pathname.split("/")[2];
  rememberGame({ id, names, isOver: Boolean(view.result) }, seat !== null);
  if (seat !== null) rememberSeat(id, location.pathname, hasMoved);
}

function onTurnedAway(refusal) {
  table.update = null;
  for (const id of ["top", "side", "near", "menu"]) byId(id).hidden = true;
  const home = h("a.button.primary", { href: "/" }, say("new-game"));
  render(byId("board"), h("section.panel.notice", {}, h("h2", {}, refusalText(refusal)), home));
}

// Requests go one at a time, so that quick clicks all count. One that depends on the answers before
// it is a function, which may give nothing. This gives the answer, or nothing if it was refused.
async function ask(request) {
  closeMenu();
  byId("dialog").close();
  if (!line.isOpen) return toast(say("not-sent"));
  table.busy += 1;
  draw();
  queue = queue.then(() => {
    const message = typeof request === "function" ? request() : request;
    return message && line.ask(message);
  });
  const answer = await queue;
  table.busy -= 1;
  if (!table.news.hint && !table.busy) table.wantsHint = false;
  draw();
  if (answer?.type === "done") return answer;
  // The table has moved on, by this very move or from another tab, and the page shows how.
  if (answer && answer.code !== "stale-revision") toast(refusalText(answer));
}

function act(chosen, then) {
  const decision = ({ view }) => `${view.turn.number} ${view.pending[0]?.type}`;
  const chosenAt = decision(table.update);
  keepLink({ hasMoved: true });
  return ask(() => {
    const { update } = table;
    const move = decision(update) === chosenAt && allMoves(update).find((m) => isAlike(m, chosen));
    const { revision } = update;
    return move && { type: "act", revision, action: move.action, then: then ?? move.then ?? [] };
  });
}

async function advise() {
  table.wantsHint = true;
  await ask({ type: "hint" });
  byId("take-hint")?.focus();
  revealHint();
}

async function explain() {
  if (!table.why && line.isOpen && table.update.seat !== null) {
    const answer = await line.ask({ type: "why" });
    if (answer.revision === table.update.revision) {
      table.why = answer;
      table.tooDear = refusedMoves(table).filter(({ facts }) => facts.plugin && facts.price);
    }
    draw();
  }
  return table.why;
}

// A plugin may sell cards that have no quote. Once one is too dear, only the refusal has its price.
function askForPrices(isNewTurn) {
  const { update, rules, tooDear } = table;
  const isRivals = ({ cards: [spot] }) => spot && ![null, update.seat].includes(spot[2]);
  if (!update.actions.length) table.tooDear = [];
  else if (rules.plugins.length && (isNewTurn || tooDear.length || table.hadPrices)) explain();
  table.hadPrices = update.actions.some(isRivals);
}

function drawCoach() {
  render(byId("coach"), table.isOnline && (table.wantsHint ? hintPanel(table) : retryPanel(table)));
}

function draw() {
  if (!table.update) return;
  table.isOnline = line.isOpen;
  Object.assign(document.body.dataset, { revision: table.update.revision, busy: table.busy > 0 });
  document.title = `${table.update.actions.length ? `● ${say("your-move")} · ` : ""}Dwarven Smithy`;
  const parts = [drawTop, drawBoard, drawHand, drawRoll, drawDock, drawCoach, drawMenu, drawDrag, tickClocks];
  keepingFocus(() => parts.forEach((drawPart) => drawPart(table)));
}

speak();
render(byId("board"), h("p.notice.muted", {}, say("connecting")));
watchInput();
watchDrags(table);
onresize = draw;
byId("board").addEventListener("scroll", () => table.update && drawMenu(table), { capture: true });
onhashchange = playOnIfAsked;
setInterval(() => table.update && tickClocks(table), 500);
line.dial();
