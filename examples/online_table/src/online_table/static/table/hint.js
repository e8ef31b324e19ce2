// A hint stands beside the table, and ticks off its steps as they are made, by whatever gesture.

import { button, h } from "../dom.js";
import { say } from "../words.js";
import { optionFor } from "./moves.js";

// They are in the bar, with all the other moves.
export function hintButtons(table) {
  if (!table.hint) return [];
  const { step, rest, orders, is_followed } = table.hint;
  if (!is_followed) return [button(say("new-hint"), table.advise, { id: "new-hint", class: "advised" })];
  const play = (actions) => () => table.act(optionFor(table.update, actions[0]), actions.slice(1));
  const last = orders.at(-1).text.replace(/\.$/, "");
  const whole = [say("take-plan"), h("small", {}, say("up-to", { order: last }))];
  return [
    button(say("take-step"), play(step), { id: "take-hint", class: "advised hinted" }),
    rest.length > step.length && button(whole, play(rest), { id: "take-plan", class: "advised" }),
  ];
}

function plan({ orders, why, is_followed }) {
  const next = is_followed && orders.find(({ is_done }) => !is_done);
  const line = (order) =>
    h("li", { class: order.is_done && "done", "aria-current": order === next && "step" }, order.text);
  return [
    h("ol.orders", { class: !is_followed && "strayed" }, orders.map(line)),
    h("p.why", { role: "status" }, is_followed ? why : say("off-the-plan")),
  ];
}

export function hintPanel(table) {
  const dismiss = () => {
    table.wantsHint = false;
    table.draw();
  };
  return [
    h("h2", {}, say("hint")),
    button("×", dismiss, { id: "no-hint", class: "close", "aria-label": say("close") }),
    table.hint ? plan(table.hint) : h("p", { role: "status" }, say("thinking")),
  ];
}
