// A link to hand to someone.

import { button, h } from "./dom.js";
import { say } from "./words.js";

export function linkField(path, label) {
  const address = new URL(path, location).href;
  const copy = async ({ currentTarget: pressed }) => {
    pressed.previousSibling.select();
    // Browsers offer the newer call only over HTTPS and on this machine.
    if (navigator.clipboard) await navigator.clipboard.writeText(address);
    else document.execCommand("copy");
    pressed.textContent = say("copied");
  };
  const onfocus = ({ target }) => target.select();
  return h(
    ".link",
    {},
    h("input", { readonly: true, value: address, "aria-label": label, onfocus }),
    button(say("copy"), copy),
  );
}
