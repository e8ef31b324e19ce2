// The table's page: what it knows, what a player can ask for, and when it is drawn.

import { drawBoard } from "./board.js";
import { closeMenu, drawMenu } from "./card_menu.js";
import { toast } from "./dialogs.js";
import { drawDock } from "./dock.js";
import { byId, h, render } from "./dom.js";
import { watchInput } from "./input.js";
import { Line } from "./line.js";
import { revealLiveCards, withMotion } from "./motion.js";
import { drawRoll, tickClocks } from "./roll.js";
import { tellStory } from "./story.js";
import { drawTop } from "./top.js";
import { language, refusalText, say, speak } from "./words.js";

const table = {
  // The latest of the library's updates, and the rules that came with the first.
  update: null,
  rules: null,
  // The server's latest word on who is here, and when it came.
  news: null,
  heardAt: 0,
  faces: new Map(),
  // The one of `update.actions` that the bot advises.
  hint: null,
  isBusy: false,
  isOnline: false,
  draw,
  ask,
  act: ({ action }) => ask({ type: "act", revision: table.update.revision, action }),
  undo: () => ask({ type: "undo", revision: table.update.revision }),
  advise,
  translate: () => line.dial(),
};

const line = new Line({
  query: () =>
    table.update?.language === language ? { language, since: table.update.revision } : { language },
  onNews,
  onChange: draw,
  onTurnedAway,
});

function onNews(news) {
  const { update, faces } = news;
  const isFirst = !table.update;
  Object.assign(table, { news, heardAt: performance.now() });
  if (update) {
    Object.assign(table, { update, rules: update.rules ?? table.rules, hint: null });
    for (const [key, face] of Object.entries(faces)) table.faces.set(key, face);
    tellStory(table);
  }
  withMotion(draw);
  if (isFirst && document.querySelector(".banner:empty ~ .own")) {
    byId("board").scrollTop = byId("board").scrollHeight;
  } else if (update && !isFirst && byId("dock").matches(".on-cards")) {
    revealLiveCards();
  }
  // Whoever opens their link is back. A line that mends itself proves nothing.
  if (isFirst && news.seats[update.seat]?.is_away) ask({ type: "back" });
}

function onTurnedAway(refusal) {
  table.update = null;
  for (const id of ["top", "side", "dock", "menu"]) byId(id).hidden = true;
  const home = h("a.button.primary", { href: "/" }, say("new-game"));
  render(byId("board"), h("section.panel.notice", {}, h("h2", {}, refusalText(refusal)), home));
}

// Gives the answer, or nothing if the request was refused or another is still on its way.
async function ask(request) {
  if (table.isBusy) return null;
  table.isBusy = true;
  closeMenu();
  byId("dialog").close();
  draw();
  const answer = await line.ask(request);
  table.isBusy = false;
  draw();
  if (answer.type === "done") return answer;
  // The table has moved on, by this very move or from another tab, and the page shows how.
  if (answer.code !== "stale-revision") toast(refusalText(answer));
  return null;
}

async function advise() {
  closeMenu();
  const answer = await line.ask({ type: "hint" });
  if (answer.revision !== table.update.revision) return;
  table.hint = table.update.actions[answer.hint];
  draw();
  byId("take-hint")?.focus();
}

function draw() {
  if (!table.update) return;
  table.isOnline = line.isOpen;
  Object.assign(document.body.dataset, { revision: table.update.revision, busy: table.isBusy });
  document.title = `${table.update.actions.length ? `● ${say("your-move")} · ` : ""}Dwarven Smithy`;
  for (const drawPart of [drawTop, drawBoard, drawRoll, drawDock, drawMenu, tickClocks]) {
    drawPart(table);
  }
}

await speak();
render(byId("board"), h("p.notice.muted", {}, say("connecting")));
watchInput();
byId("board").onscroll = onresize = () => table.update && drawMenu(table);
setInterval(() => tickClocks(table), 500);
line.dial();
