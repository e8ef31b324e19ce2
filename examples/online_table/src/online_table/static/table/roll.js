// Everyone at a glance, in the order of play, with the clocks.

import { byId, h, render, seatColour } from "../dom.js";
import { say } from "../words.js";
import { badges, nameOf, purse } from "./seats.js";

const URGENT_SECONDS = 10;

export const clock = (seat) => h("span.clock", { "data-seat": seat, "aria-hidden": true });

export function drawRoll(table) {
  const { update, news } = table;
  const entry = (_, seat) =>
    h(
      "li",
      {
        style: seatColour(seat),
        "aria-current": update.waiting.includes(seat),
        onclick: () => byId(`smithy-${seat}`).scrollIntoView({ behavior: "smooth" }),
      },
      purse(table, seat),
      h("bdi.name", {}, nameOf(table, seat)),
      badges(table, seat, ["left", "away", "absent"]),
      clock(seat),
    );
  const isStill = news.seats.every(({ seconds_left }) => seconds_left === null);
  render(
    byId("roll"),
    h("ul", {}, update.view.players.map(entry)),
    news.turn_seconds && !update.revision && isStill && h("p.muted", {}, say("clock-waits")),
  );
}

export function tickClocks({ news, heardAt, isOnline }) {
  const passed = (performance.now() - heardAt) / 1000;
  for (const offer of document.querySelectorAll(".hand-over")) {
    offer.hidden = news.seats[offer.dataset.seat].seconds_to_hand_over > passed;
  }
  for (const element of document.querySelectorAll(".clock")) {
    const left = isOnline ? news.seats[element.dataset.seat].seconds_left : null;
    const seconds = Math.max(0, Math.ceil(left - passed));
    element.textContent = left === null ? "" : digits(seconds);
    element.classList.toggle("urgent", seconds <= URGENT_SECONDS);
  }
}

function digits(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
