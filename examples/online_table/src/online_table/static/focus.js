// Whatever is redrawn, the keyboard stays somewhere from which one can play on.

import { byId } from "./dom.js";

const isShown = (element) => element?.isConnected && element.checkVisibility();

let zone = null;

addEventListener("focusin", ({ target }) => {
  if (!target.closest("#menu, dialog")) zone = target.closest(".zone");
});

export function mendFocus() {
  const focused = document.activeElement;
  if (focused !== document.body && isShown(focused)) return;
  const places = [
    !byId("menu").hidden && byId("menu").querySelector("button"),
    zone?.querySelector(".card"),
    zone && document.querySelector("#hand .card"),
    byId("dock"),
  ];
  places.find(isShown)?.focus({ preventScroll: true });
}

export function keepingFocus(draw) {
  const focused = document.activeElement;
  const move = focused.dataset.action;
  draw();
  // Elements are used again, and Enter must not make another move than the one that was shown.
  if (move && focused.dataset.action !== move) focused.blur();
  mendFocus();
}

// A dialogue gives the focus back to what opened it, which may be gone by then.
byId("dialog").addEventListener("close", mendFocus);
