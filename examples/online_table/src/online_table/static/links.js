// A link to hand to someone.

import { button, h } from "./dom.js";
import { say } from "./words.js";

const COPIED_TIME = 2_000;
const isOnThisMachine = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"].includes(location.hostname);
const base = new URL(location.origin);
// A friend cannot open "localhost", so a server that lets others in tells its own name.
const { name } = isOnThisMachine ? await (await fetch("/host")).json() : {};
if (name) base.hostname = name;

export const isLocalOnly = isOnThisMachine && !name;

export function linkField(path, label) {
  const address = new URL(path, base).href;
  const copy = async ({ currentTarget: pressed }) => {
    pressed.previousSibling.select();
    // Browsers offer the newer call only over HTTPS and on this machine.
    if (navigator.clipboard) await navigator.clipboard.writeText(address);
    else document.execCommand("copy");
    pressed.textContent = say("copied");
    setTimeout(() => (pressed.textContent = say("copy")), COPIED_TIME);
  };
  const onfocus = ({ target }) => target.select();
  return h(
    ".link",
    {},
    h("input", { readonly: true, value: address, "aria-label": label, onfocus }),
    button(say("copy"), copy),
  );
}
