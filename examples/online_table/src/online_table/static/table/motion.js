// Cards glide from where they were, so that the eye can follow a move.

import { byId } from "../dom.js";

const GLIDE = { duration: 320, easing: "cubic-bezier(.2, .8, .2, 1)" };
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

function places() {
  const place = (card) => {
    const { x, y } = card.closest(".cards").getBoundingClientRect();
    return { card, ...card.dataset, x: x + card.offsetLeft, y: y + card.offsetTop };
  };
  const cards = [...document.querySelectorAll(".zone .card")];
  return new Map(cards.map((card) => [card.dataset.key, place(card)]));
}

// All the cards that a decision is about may be out of sight. At first, one's own smithy is shown.
export function revealLiveCards(isFirst) {
  const board = byId("board").getBoundingClientRect();
  const live = [...document.querySelectorAll(".card.live")];
  const isInSight = (card) => {
    const { top, bottom } = card.getBoundingClientRect();
    return card.closest("#hand") || (top >= board.top && bottom <= board.bottom);
  };
  const own = isFirst && document.querySelector(".banner:empty ~ .own");
  if (own) own.scrollIntoView({ block: "nearest" });
  else if (!live.some(isInSight)) live[0]?.scrollIntoView({ block: "nearest" });
}

// A hint's next step, and the card that it begins with, unless its move is in the bar.
export function revealHint() {
  const reveal = (part) => document.querySelector(part)?.scrollIntoView({ block: "nearest" });
  if (!document.querySelector("#dock .move.hinted")) reveal("#board .card.hinted");
  reveal("#coach [aria-current]");
}

export function withMotion(draw) {
  const before = places();
  const hadEnded = Boolean(byId("ending"));
  draw();
  if (!hadEnded && byId("ending")) byId("ending").scrollIntoView({ block: "start" });
  if (!before.size || prefersStillness.matches) return;
  const after = places();
  const gone = [...before.values()].filter(({ key }) => !after.has(key));
  for (const { card, key, id, x, y } of after.values()) {
    const source = before.get(key) ?? gone.find((old) => id && old.id === id);
    if (!source) {
      card.animate({ opacity: [0, 1], scale: [1.25, 1] }, GLIDE);
    } else if (source.x !== x || source.y !== y) {
      card.animate({ translate: [`${source.x - x}px ${source.y - y}px`, "0 0"] }, GLIDE);
    }
  }
}
