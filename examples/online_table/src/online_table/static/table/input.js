// The keyboard, and clicks that are not meant.

import { byId } from "../dom.js";
import { closeMenu } from "./card_menu.js";
import { hideToast } from "./dialogs.js";
import { controlsIn } from "./focus.js";

const DOUBLE_CLICK = 400;
const SHORTCUTS = { u: "undo", h: "hint", w: "why-not", "?": "rules" };
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };
// Up and Down lead from one of these to the next.
const ROWS = ".zone, #dock .moves, #dock .helpers";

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

// Round and round. From outside of `stops`, it comes to the first or the last.
function step(stops, by) {
  const at = stops.findIndex((stop) => stop.contains(document.activeElement));
  const next = stops.at(at < 0 ? Math.min(by, 0) : (at + by) % stops.length);
  if (next) (controlsIn(next)[0] ?? next).focus();
}

const firstMove = () => controlsIn(document.querySelector("#dock .moves"))[0] ?? byId("dock");

const ownCard = () =>
  [".card.hinted", "#hand .card.live", ".zone .card.live", ".own .card", ".zone .card"]
    .map((selector) => document.querySelector(selector))
    .find(Boolean);

function onArrow(event) {
  const { key, target } = event;
  const isSideways = ["ArrowLeft", "ArrowRight"].includes(key);
  const all = (selector) => [...document.querySelectorAll(selector)];
  // These have a use of their own for the arrows.
  if (target.matches("#story, #language") || (target.matches("select") && !isSideways)) return;
  event.preventDefault();
  const box = target.closest(isSideways ? "#menu, #dock, #top" : "#menu");
  if (box) step(controlsIn(box), STEPS[key]);
  else if (!target.closest(ROWS)) ownCard()?.focus();
  else if (isSideways) step(all(".zone .card"), STEPS[key]);
  else step(all(ROWS).filter((row) => controlsIn(row).length), STEPS[key]);
}

// Past either end of a menu, Tab closes it and goes on from its card.
function onTab({ target, shiftKey }) {
  if (target === controlsIn(byId("menu")).at(shiftKey ? 0 : -1)) closeMenu();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (byId("dialog").open) return onKeyInDialog(event);
  const key = event.key.toLowerCase();
  hideToast();
  if (event.key in STEPS) onArrow(event);
  else if (event.repeat && (key === "enter" || key in SHORTCUTS)) event.preventDefault();
  else if (key === "tab") onTab(event);
  else if (key === "enter" && event.target.matches(".move-list select")) {
    event.preventDefault();
    event.target.nextSibling.click();
  } else if (key === "escape" && byId("menu").hidden) byId("no-hint")?.click();
  else if (key === "escape") closeMenu();
  else if (key === "m" || key === "c") {
    closeMenu();
    (key === "m" ? firstMove() : ownCard())?.focus();
  } else if (key in SHORTCUTS) byId(SHORTCUTS[key])?.click();
}

// Up and Down are left to scroll it.
function onKeyInDialog({ key, target }) {
  if (["ArrowLeft", "ArrowRight"].includes(key) && !target.matches("input")) {
    step(controlsIn(byId("dialog")), STEPS[key]);
  }
}

export function watchInput() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", hideToast);
  // The browser's own guess at who needs to see the focus goes wrong when a script moves it.
  addEventListener("keydown", () => document.body.classList.add("by-keys"), { capture: true });
  addEventListener("pointerdown", () => document.body.classList.remove("by-keys"));
}
