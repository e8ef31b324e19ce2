// What has happened. All that came after the player's own last turn stands out.

import { byId, h, seatColour } from "./dom.js";
import { say } from "./words.js";

// The status line and the headings tell these.
const UNTOLD = ["phase-began", "turn-ended"];
const NEAR_THE_END = 60;
const story = byId("story");

let turnSeat;

export const latestLine = () => story.querySelector("p:last-of-type")?.textContent;

export function tellStory({ update }) {
  const isFollowing = story.scrollHeight - story.scrollTop - story.clientHeight < NEAR_THE_END;
  if (update.since === null) {
    story.ariaLabel = say("story");
    story.dataset.empty = say("story-empty");
    story.replaceChildren();
    turnSeat = update.view.turn.first_player;
  }
  for (const { event, text } of update.events) {
    if (UNTOLD.includes(event.type)) continue;
    const isHeading = event.type === "turn-began";
    if (isHeading && [null, turnSeat].includes(update.seat)) age();
    if (isHeading) turnSeat = event.seat;
    story.append(h(isHeading ? "h3.fresh" : "p.fresh", { style: seatColour(event.seat) }, text));
  }
  if (isFollowing || update.since === null) {
    requestAnimationFrame(() => (story.scrollTop = story.scrollHeight));
  }
}

function age() {
  for (const line of story.querySelectorAll(".fresh")) line.classList.remove("fresh");
}
