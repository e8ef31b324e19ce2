// A card can be dragged, by mouse or finger, to where one of its moves takes it.

import { closeMenu, toggleMenu } from "./card_menu.js";
import { byId, h } from "./dom.js";
import { allMoves, isChieflyAbout, wording } from "./moves.js";
import { say } from "./words.js";
import { allItems } from "./zones.js";

const LEAST_DISTANCE = 8;
const MOST_PADS = 6;
const pads = byId("pads");

let drag = null;

function placeOf({ update }, { to, cards }) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  if (to) return all(`:is(.own, .common) .zone[data-zone="${CSS.escape(to)}"]`);
  // A move of two cards is made by putting one on the other.
  const [card, zone, seat] = cards.length === 2 ? cards[1] : [];
  return allItems(update)
    .filter((item) => item.card === card && item.zone === zone && item.seat === seat)
    .flatMap(({ key }) => all(`[data-key="${CSS.escape(key)}"]`));
}

function begin(table) {
  closeMenu();
  // By element, the moves that dropping the card there could mean.
  drag.targets = new Map();
  const aim = (element, moves) => {
    element.classList.add("target");
    drag.targets.set(element, [...(drag.targets.get(element) ?? []), ...moves]);
  };
  for (const move of drag.moves) placeOf(table, move).forEach((place) => aim(place, [move]));
  // Each move has a pad too, as it may have no place, or one that is scrolled out of sight.
  const pad = (content, moves) => {
    const element = h(".pad", { "data-action": JSON.stringify(moves[0].action) }, content);
    aim(element, moves);
    return element;
  };
  const rest = drag.moves.slice(MOST_PADS);
  pads.replaceChildren(
    ...drag.moves.slice(0, MOST_PADS).map((move) => pad(wording(move), [move])),
    ...(rest.length ? [pad(say("more"), drag.moves)] : []),
  );
  const { offsetWidth, offsetHeight } = byId("dock");
  pads.style.cssText = `width: ${offsetWidth}px; min-height: ${offsetHeight}px`;
  pads.hidden = false;
  drag.caption = h(".caption");
  drag.ghost = h(".ghost", {}, drag.caption, drag.card.querySelector(".face").cloneNode(true));
  document.body.append(drag.ghost);
  drag.card.classList.add("lifted");
}

function targetAt({ clientX, clientY }) {
  let element = document.elementFromPoint(clientX, clientY);
  while (element && !drag.targets.has(element)) element = element.parentElement;
  return element;
}

// Drawing all the rest is a shortcut, but a deck that is dragged gives one card.
const meant = (moves) => (moves.some(({ then }) => !then) ? moves.filter((m) => !m.then) : moves);

function follow(event) {
  const target = targetAt(event);
  const moves = meant(drag.targets.get(target) ?? []);
  for (const element of drag.targets.keys()) element.classList.toggle("over", element === target);
  drag.caption.replaceChildren(...(moves.length === 1 ? wording(moves[0]) : []));
  drag.ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
}

function finish() {
  for (const element of drag?.targets?.keys() ?? []) element.classList.remove("target", "over");
  drag?.card.classList.remove("lifted");
  drag?.ghost?.remove();
  pads.hidden = true;
  drag = null;
}

function drop(table, event) {
  const { key, targets } = drag;
  const moves = targets && meant(targets.get(targetAt(event)) ?? []);
  finish();
  if (!moves) return;
  // The click that ends a drag is none.
  const swallow = (click) => click.stopPropagation();
  addEventListener("click", swallow, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", swallow, { capture: true }));
  if (moves.length === 1) table.act(moves[0]);
  else if (moves.length) toggleMenu(table, key);
}

export function watchDrags(table) {
  addEventListener("pointerdown", (event) => {
    finish();
    const card = event.button === 0 && event.target.closest(".card.live[data-key]");
    const item = card && allItems(table.update).find(({ key }) => key === card.dataset.key);
    const moves = item ? allMoves(table.update).filter((move) => isChieflyAbout(move, item)) : [];
    if (moves.length) drag = { card, key: item.key, moves, x: event.clientX, y: event.clientY };
  });
  addEventListener("pointermove", (event) => {
    const isFar = drag && Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > LEAST_DISTANCE;
    if (isFar && !drag.targets) begin(table);
    if (drag?.targets) follow(event);
  });
  addEventListener("pointerup", (event) => drag && drop(table, event));
  addEventListener("pointercancel", finish);
  addEventListener("keydown", ({ key }) => key === "Escape" && finish());
}
