// Whatever is redrawn, the keyboard stays in sight, somewhere from which one can play on.

import { byId } from "../dom.js";

const isShown = (element) => element?.isConnected && element.checkVisibility();

export const controlsIn = (box) =>
  [...box.querySelectorAll("button:enabled, select, a, input, .unavailable")].filter(isShown);

let zone = null;

addEventListener("focusin", ({ target }) => {
  if (!target.closest("#menu, dialog")) zone = target.closest(".zone");
});

// The bar as a whole takes the focus, and never one of its moves, which Enter would then make.
export function mendFocus() {
  if (document.activeElement === document.body || !isShown(document.activeElement)) {
    const places = [
      !byId("menu").hidden && byId("menu").querySelector("button"),
      zone?.querySelector(".card"),
      zone && document.querySelector("#hand .card"),
      byId("dock"),
    ];
    places.find(isShown)?.focus({ preventScroll: true });
  }
}

export function keepingFocus(draw) {
  const focused = document.activeElement;
  const meaning = () => focused.dataset.action ?? focused.id;
  const before = meaning();
  draw();
  // Elements are used again, and Enter must not make another move than the one that was shown.
  if (before && meaning() !== before) focused.blur();
  mendFocus();
}

// A dialogue gives the focus back to what opened it, which may be gone by then.
byId("dialog").addEventListener("close", mendFocus);
