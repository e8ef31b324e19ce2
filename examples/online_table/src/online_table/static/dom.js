// Builds elements. Whatever is given as a string stays text.

export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name || "div");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value === true) element.setAttribute(key, key.startsWith("aria-") ? "true" : "");
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...shown(children));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  h("button.button", { type: "button", onclick, ...attributes }, label);

export const classes = (applies) =>
  Object.keys(applies)
    .filter((name) => applies[name])
    .join(" ");

export const byId = (id) => document.getElementById(id);

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// The one place where text becomes markup. It is for the library's cards, which are escaped.
export function drawing(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstChild;
}

// Changes only what differs, so that the focus and a half-made click outlive another's move.
export function render(parent, ...children) {
  patchChildren(parent, h("div", {}, children));
}

const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit", "onfocus"];

function patchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((child, index) => {
    const present = old.childNodes[index];
    if (!present) old.append(child);
    else if (present.nodeName !== child.nodeName) present.replaceWith(child);
    else if (child.nodeType === Node.ELEMENT_NODE) patch(present, child);
    else if (present.data !== child.data) present.data = child.data;
  });
}

function patch(old, fresh) {
  const { value, checked } = fresh;
  const isNewList = old.nodeName === "SELECT" && !old.isEqualNode(fresh);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const handler of HANDLERS) old[handler] = fresh[handler];
  patchChildren(old, fresh);
  if (old.nodeName === "INPUT") old.checked = checked;
  if (isNewList || (old.nodeName === "INPUT" && old.value !== value)) old.value = value;
}

// Okabe and Ito's colours, which stay apart for colour-blind players.
const COLOURS = ["#e69f00", "#56b4e9", "#2fc39a", "#cc79a7", "#f07b3a", "#7f9cff", "#cfc43a"];

export const seatColour = (seat) => `--seat: ${COLOURS[seat % COLOURS.length]}`;
