// The keyboard, and clicks that are not meant.

import { closeMenu } from "./card_menu.js";
import { byId } from "./dom.js";

const DOUBLE_CLICK = 400;
const SHORTCUTS = { u: "undo", h: "hint", w: "why-not", "?": "rules" };
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

let clicked = { at: -Infinity };

// The server may answer between the halves of a double click, and the second would then fall on a
// new move. It counts only on a move that is made again and again, such as a draw.
function onClick(event) {
  const { repeats } = event.target.closest("[data-repeats]")?.dataset ?? {};
  const isAgain = repeats && repeats === clicked.repeats;
  if (event.detail > 1 && event.timeStamp - clicked.at < DOUBLE_CLICK && !isAgain) {
    event.stopPropagation();
    event.preventDefault();
    return;
  }
  clicked = { at: event.timeStamp, repeats };
  if (!event.target.closest("#menu, .zone .card")) closeMenu();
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
  else if (!event.target.matches(".zone .card")) return;
  else step(isSideways ? ".zone .card" : ".zone:has(.card)", by);
  event.preventDefault();
}

const ownCard = () =>
  ["#hand .card.live", ".card.live", ".own .card"].map((s) => document.querySelector(s)).find(Boolean);

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("dialog").open) return;
  const key = event.key.toLowerCase();
  if (event.key in STEPS) onArrow(event);
  else if (event.repeat && (key === "enter" || key in SHORTCUTS)) event.preventDefault();
  else if (key === "escape" && byId("menu").hidden) byId("no-hint")?.click();
  else if (key === "escape") closeMenu();
  else if (key === "m") document.querySelector("#dock .moves :is(button, select, a):not([hidden])")?.focus();
  else if (key === "c") ownCard()?.focus();
  else if (key in SHORTCUTS) byId(SHORTCUTS[key])?.click();
}

export function watchInput() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey);
}
