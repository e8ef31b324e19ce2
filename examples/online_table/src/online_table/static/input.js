// The keyboard, and clicks that are not meant.

import { closeMenu } from "./card_menu.js";
import { byId } from "./dom.js";

const DOUBLE_CLICK = 400;
const SHORTCUTS = { u: "undo", h: "hint", "?": "rules" };
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

let clickedAt = -Infinity;

// The server may answer between the halves of a double click, and the second would be a new move.
function onClick(event) {
  if (event.detail > 1 && event.timeStamp - clickedAt < DOUBLE_CLICK) {
    event.stopPropagation();
    event.preventDefault();
    return;
  }
  clickedAt = event.timeStamp;
  if (!event.target.closest("#menu, #board .card")) closeMenu();
}

function step(selector, by) {
  const all = [...document.querySelectorAll(selector)];
  const at = all.findIndex((element) => element.contains(document.activeElement));
  const next = all.at((at + by) % all.length);
  (next.querySelector(".card") ?? next).focus();
}

function onArrow(event) {
  const by = STEPS[event.key];
  const isSideways = ["ArrowLeft", "ArrowRight"].includes(event.key);
  if (event.target.matches("select")) return;
  if (event.target.closest("#menu")) step("#menu :is(button, select, .unavailable)", by);
  else if (!event.target.matches("#board .card")) return;
  else step(isSideways ? "#board .card" : "#board .zone:has(.card)", by);
  event.preventDefault();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("dialog").open) return;
  const key = event.key.toLowerCase();
  if (event.key in STEPS) onArrow(event);
  else if (event.repeat && (key === "enter" || key in SHORTCUTS)) event.preventDefault();
  else if (key === "escape") closeMenu();
  else if (key === "m") document.querySelector("#dock .moves :is(button, select, a)")?.focus();
  else if (key === "c") document.querySelector(".own .card.live, .own .card")?.focus();
  else if (key in SHORTCUTS) byId(SHORTCUTS[key])?.click();
}

export function watchInput() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey);
}
