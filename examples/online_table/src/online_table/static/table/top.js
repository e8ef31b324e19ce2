// The bar at the top: where the game stands, and what is always at hand.

import { button, byId, h, render } from "../dom.js";
import { languagePicker, say } from "../words.js";
import { askToLeave, showLinks, showRules } from "./dialogs.js";
import { isPlaying } from "./seats.js";

export function drawTop(table) {
  const { turn, result } = table.update.view;
  const isLastRound = turn.turns_left !== null && !result;
  const icon = h("img", { src: "/static/icon.svg", alt: "", width: 30, height: 30 });
  render(
    byId("top"),
    h("a.home", { href: "/", "aria-label": say("new-game") }, icon),
    h("h1", { id: "status", class: isLastRound && "last-round" }, result ? "Dwarven Smithy" : table.update.status),
    h(
      "nav",
      {},
      button(say("rules"), () => showRules(table), { id: "rules", "aria-keyshortcuts": "?" }),
      button(say("links"), () => showLinks(table), { id: "links" }),
      languagePicker(table.translate),
      isPlaying(table) &&
        button(say("leave"), () => askToLeave(table), { id: "leave", disabled: !table.isOnline }),
    ),
  );
}
