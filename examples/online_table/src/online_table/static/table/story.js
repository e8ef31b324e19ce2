// What has happened. All that came after the player's own last turn stands out.

import { byId, h, seatColour } from "../dom.js";
import { say } from "../words.js";
import { nameOf } from "./seats.js";

// The status line and the headings tell these.
const UNTOLD = ["round-began", "phase-began", "turn-ended"];
const NEAR_THE_END = 60;
const story = byId("story");

let turnSeat;
let undosInARow = 0;
let isFollowing = true;
// The server's notes that are told already, as it sends them all again after a lost line.
const noted = new Set();

const follow = () => isFollowing && (story.scrollTop = story.scrollHeight);
new ResizeObserver(follow).observe(story);
// Only the reader's own scrolling ends the following, and a window that shrinks does not.
for (const sign of ["wheel", "touchmove", "keyup", "pointerup"]) {
  const isAtTheEnd = () => story.scrollHeight - story.scrollTop - story.clientHeight < NEAR_THE_END;
  story.addEventListener(sign, () => setTimeout(() => (isFollowing = isAtTheEnd()), 200), {
    passive: true,
  });
}

export const latestLine = () => story.querySelector("p:last-of-type")?.textContent;

export function tellStory(table, events, isAnew) {
  if (isAnew) {
    story.ariaLabel = say("story");
    story.dataset.empty = say("story-empty");
    story.replaceChildren();
    noted.clear();
    turnSeat = table.update.view.turn.first_player;
  }
  // A note comes after the events of its revision.
  for (const entry of [...events, ...table.news.notes].sort((a, b) => a.revision - b.revision)) {
    if (entry.event) tellEvent(table, entry);
    else tellNote(table, entry);
  }
  requestAnimationFrame(follow);
}

function tellNote(table, { revision, seat, kind }) {
  const key = `${revision} ${seat} ${kind}`;
  if (noted.has(key)) return;
  noted.add(key);
  const text = say(`note.${kind}`, { name: nameOf(table, seat) });
  story.append(h("p.fresh.aside", { style: seatColour(seat) }, text));
}

function tellEvent({ update, news }, { revision, event, text, together }) {
  if (UNTOLD.includes(event.type)) return;
  const attributes = { style: seatColour(event.seat), "data-revision": revision };
  if (event.type === "turn-began") {
    if ([null, turnSeat].includes(update.seat)) age();
    turnSeat = event.seat;
    story.append(h("h3.fresh", attributes, text));
    return;
  }
  const isUndo = event.type === "undone";
  const undone = isUndo ? takeBack(event.revision) : "";
  if (together) story.querySelector("p.drew:last-child")?.remove();
  const isBots = event.seat >= 0 && news.stand_in_moves[revision] === event.seat;
  const badge = isBots && h("span.badge", {}, say("badge.bot"));
  const looks = { ...attributes, class: event.type === "drew" ? "drew" : isUndo && "undo" };
  story.append(h("p.fresh", looks, together ?? text, undone, badge));
}

// Strikes through what a revision told, and gives its first line. Undos in a row share one line.
function takeBack(revision) {
  const lines = [...story.querySelectorAll(`[data-revision="${revision}"]`)];
  for (const line of lines) line.classList.add("undone");
  const earlier = story.querySelector("p.undo:last-child");
  earlier?.remove();
  undosInARow = earlier ? undosInARow + 1 : 1;
  if (earlier) return ` (${undosInARow}×)`;
  return lines.length ? ` (${lines[0].firstChild.textContent.replace(/\.$/, "")})` : "";
}

function age() {
  for (const line of story.querySelectorAll(".fresh")) line.classList.remove("fresh");
}
