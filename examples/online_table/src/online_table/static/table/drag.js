// Any card can be lifted, by mouse or finger. Wherever it is held, it tells what a drop would do.

import { byId, h } from "../dom.js";
import { say } from "../words.js";
import { closeMenu, toggleMenu } from "./card_menu.js";
import { toast } from "./dialogs.js";
import { meaningOf } from "./drops.js";
import { allMoves, isChieflyAbout, wording } from "./moves.js";
import { isPlaying } from "./seats.js";
import { allItems } from "./zones.js";

const LEAST_DISTANCE = 8;
const MOST_PADS = 6;
const MARKS = ["target", "over", "forbidden", "lifted"];
const pads = byId("pads");

// The `item` that is pressed, the pointer's `id`, and where that was at the `start` and is `now`.
// Once the card is lifted there is a `ghost`, and the moves of each of the `pads`.
let drag = null;

const itemOf = (table, card) => allItems(table.update).find(({ key }) => key === card?.dataset.key);

function meaningAt(table, item, element) {
  const { zone, seat } = element?.closest(".zone")?.dataset ?? {};
  const under = itemOf(table, element?.closest(".card"));
  return meaningOf(table, item, { zone, seat: seat === undefined ? null : Number(seat), under });
}

function lift(table, card) {
  closeMenu();
  table.explain();
  drag.caption = h(".caption");
  drag.ghost = h(".ghost", {}, card.querySelector(".face").cloneNode(true));
  document.body.append(drag.ghost, drag.caption);
  drawDrag(table);
}

// Each move has a pad too, as it may have no place, or one that is scrolled out of sight.
function layPads(table) {
  const moves = allMoves(table.update).filter((move) => isChieflyAbout(move, drag.item));
  const pad = (move) => h(".pad", { "data-action": JSON.stringify(move.action) }, wording(move));
  drag.pads = new Map(moves.slice(0, MOST_PADS).map((move) => [pad(move), [move]]));
  if (moves.length > MOST_PADS) drag.pads.set(h(".pad", {}, say("more")), moves);
  pads.replaceChildren(...drag.pads.keys());
  const { offsetWidth, offsetHeight } = byId("dock");
  pads.style.cssText = `width: ${offsetWidth}px; min-height: ${offsetHeight}px`;
  pads.hidden = !moves.length;
}

// The table can change while a card is in the air, so this follows every drawing of it.
export function drawDrag(table) {
  if (!drag?.ghost) return;
  if (!allItems(table.update).some(({ key }) => key === drag.item.key)) return putDown();
  layPads(table);
  for (const pad of drag.pads.keys()) pad.classList.add("target");
  for (const zone of document.querySelectorAll(".zone")) {
    const { moves } = meaningAt(table, drag.item, zone);
    zone.classList.toggle("target", moves.length > 0);
    for (const card of zone.querySelectorAll(".card")) {
      const [move] = meaningAt(table, drag.item, card).moves;
      card.classList.toggle("target", Boolean(move) && move !== moves[0]);
      card.classList.toggle("lifted", card.dataset.key === drag.item.key);
    }
  }
  follow(table);
}

function aim(table, { item, now, pads }) {
  const element = document.elementFromPoint(now.x, now.y);
  const moves = pads.get(element?.closest(".pad"));
  return { element, ...(moves ? { moves } : meaningAt(table, item, element)) };
}

function follow(table) {
  const { element, moves, reason } = aim(table, drag);
  unmark("over", "forbidden");
  if (moves.length) element.closest(".target")?.classList.add("over");
  // On its way over the bare table a card is not scolded, nor before the reasons have come.
  const zone = reason && table.why && element?.closest(".zone");
  if (zone) zone.classList.add("forbidden");
  const words = moves.length > 1 ? [say("pick-one")] : moves.flatMap(wording);
  drag.caption.replaceChildren(...(zone ? [reason] : words));
  drag.caption.classList.toggle("refusal", Boolean(zone));
  const { x, y } = drag.now;
  const half = drag.caption.offsetWidth / 2;
  drag.caption.style.left = `${Math.max(half, Math.min(x, innerWidth - half))}px`;
  drag.caption.style.top = `${y}px`;
  drag.ghost.style.translate = `${x}px ${y}px`;
}

function unmark(...marks) {
  for (const element of document.querySelectorAll(marks.map((mark) => `.${mark}`).join())) {
    element.classList.remove(...marks);
  }
}

function putDown() {
  unmark(...MARKS);
  drag?.ghost?.remove();
  drag?.caption?.remove();
  pads.hidden = true;
  drag = null;
}

// The click that ends a drag is none.
function swallowClick() {
  const swallow = (click) => click.stopPropagation();
  addEventListener("click", swallow, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", swallow, { capture: true }));
}

async function drop(table) {
  const { item, now, ghost } = drag;
  const { element, moves, reason } = ghost ? aim(table, drag) : { moves: [] };
  putDown();
  if (moves.length === 1) table.act(moves[0]);
  else if (moves.length) toggleMenu(table, item.key);
  else if (reason) {
    await table.explain();
    toast(meaningAt(table, item, element).reason ?? reason, now);
  }
}

export function watchDrags(table) {
  const point = ({ clientX, clientY }) => ({ x: clientX, y: clientY });
  // A second finger neither moves nor drops the card that the first one holds.
  const onOwn = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === drag?.id && handle(event));
  // Escape puts a card back while its button is still held.
  let wasLifted = false;

  addEventListener("pointerdown", (event) => {
    if (drag && !event.isPrimary) return;
    putDown();
    wasLifted = false;
    const card = event.button === 0 && event.target.closest(".card[data-key]");
    const item = card && isPlaying(table) && itemOf(table, card);
    if (item) drag = { item, card, id: event.pointerId, start: point(event) };
  });
  onOwn("pointermove", (event) => {
    const { x, y } = (drag.now = point(event));
    if (drag.ghost) follow(table);
    else if (Math.hypot(x - drag.start.x, y - drag.start.y) > LEAST_DISTANCE) {
      wasLifted = true;
      lift(table, drag.card);
    }
  });
  addEventListener("pointerup", () => wasLifted && swallowClick());
  onOwn("pointerup", () => drop(table));
  onOwn("pointercancel", putDown);
  addEventListener("keydown", ({ key }) => key === "Escape" && putDown());
}
