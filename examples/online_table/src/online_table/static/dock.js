// The bar at the bottom: whose decision it is, and the moves that lie on no card.

import { showUnavailable } from "./dialogs.js";
import { button, byId, classes, h, render, seatColour } from "./dom.js";
import { afterwards } from "./ending.js";
import { concerns, moveButton, moveButtons } from "./moves.js";
import { clock } from "./roll.js";
import { isPlaying, nameOf } from "./seats.js";
import { latestLine } from "./story.js";
import { listed, say } from "./words.js";
import { allItems } from "./zones.js";

// A decision with so few answers shows them all.
const FEW = 4;

const prompt = (heading, detail, timer) =>
  h(".prompt", { role: "status" }, h("b", {}, heading, timer), h("span", {}, detail));

function deciding(table) {
  const { update, hint } = table;
  const items = allItems(update).filter(({ zone }) => zone !== "discards");
  const isLoose = (option) => !items.some((item) => concerns(option, item));
  const shown = update.actions.length <= FEW ? update.actions : update.actions.filter(isLoose);
  const refused = update.unavailable.filter(isLoose);
  const cue = shown.length < update.actions.length ? ` ${say("click-a-card")}` : "";
  const taker = hint && moveButton(table, hint, { id: "take-hint" });
  return [
    prompt(say("your-move"), update.pending[0] + cue, clock(update.seat)),
    h(
      ".moves",
      {},
      hint && h(".advice", {}, h("span", {}, say("advice")), taker),
      moveButtons(
        table,
        shown.filter((option) => option !== hint),
        FEW,
      ),
      refused.length > 0 && button(say("why-not"), () => showUnavailable(table, refused)),
    ),
  ];
}

function parts(table) {
  const { update, news } = table;
  const comeBack = () => table.ask({ type: "back" });
  if (!table.isOnline) return [prompt(say("offline"), say("offline-detail"))];
  if (update.view.result) return [prompt(say("over")), h(".moves", {}, afterwards(table))];
  if (isPlaying(table) && news.seats[update.seat].is_away) {
    const back = button(say("back"), comeBack, { id: "back", class: "primary" });
    return [prompt(say("away"), say("away-detail")), h(".moves", {}, back)];
  }
  if (update.actions.length) return deciding(table);
  const names = listed(update.waiting.map((seat) => nameOf(table, seat)));
  return [prompt(say("waiting-for", { names }), latestLine(), clock(update.waiting[0]))];
}

function helpers({ update, undo, advise }) {
  const helper = (id, onclick, key, isPossible) =>
    button(say(id), isPossible ? onclick : null, {
      id,
      "aria-keyshortcuts": key,
      "aria-disabled": !isPossible,
    });
  return h(
    ".helpers",
    {},
    helper("undo", undo, "U", update.can_undo),
    helper("hint", advise, "H", update.actions.length > 0),
  );
}

export function drawDock(table) {
  const { update, isOnline } = table;
  const dock = byId("dock");
  const isOwnMove = update.actions.length > 0;
  dock.className = classes({
    offline: !isOnline,
    "own-move": isOnline && isOwnMove,
    "on-cards": update.actions.length > FEW,
  });
  dock.style.cssText = seatColour(isOwnMove ? update.seat : (update.waiting[0] ?? 0));
  const [heading, moves] = parts(table);
  render(dock, heading, isOnline && isPlaying(table) && helpers(table), moves);
}
