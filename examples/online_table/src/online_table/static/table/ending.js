// The end of the game: the cards that were secret, the scores, the review and a rematch.

import { button, h, seatColour } from "../dom.js";
import { capitalized, language, say } from "../words.js";
import { face } from "./cards.js";
import { showCard } from "./dialogs.js";
import { reviewLink } from "./review.js";
import { nameOf, teamName } from "./seats.js";

function standing(table, seat) {
  const { view, scores: labels } = table.update;
  const { scores, winners, breakdown } = view.result;
  const line = ({ coins }, n) =>
    h("li", {}, h("span", {}, capitalized(labels[seat][n])), h("b", {}, coins));
  const revealed = (stack, n) =>
    h(
      "button.card",
      { type: "button", style: `--nth: ${n}`, onclick: () => showCard(table, stack) },
      face(table, stack.face),
    );
  const hasWon = winners.includes(seat);
  return h(
    "li.standing",
    { style: seatColour(seat), class: hasWon && "winner" },
    h(
      "h3",
      {},
      h("b.score", {}, scores[seat]),
      h("bdi.name", {}, nameOf(table, seat)),
      hasWon && h("span.badge.won", {}, table.rules.labels.words.winner),
    ),
    h(".revealed", {}, view.players[seat].kings_items.map(revealed)),
    h("ul", {}, breakdown[seat].map(line)),
  );
}

function teamScore(table, { name, score, won }) {
  const parts = [h("b.score", {}, score), h("bdi.name", {}, teamName(table, name))];
  return h("span", {}, parts, won && h("span.badge.won", {}, table.rules.labels.words.winner));
}

export function ending(table) {
  const { view, status } = table.update;
  const { scores, winners, teams } = view.result;
  const ranking = view.players
    .map((_, seat) => seat)
    .sort((a, b) => winners.includes(b) - winners.includes(a) || scores[b] - scores[a]);
  return h(
    "section.panel",
    { id: "ending" },
    h("h2", {}, status),
    teams &&
      h(
        "p.teams",
        {},
        teams.map((team) => teamScore(table, team)),
      ),
    h(
      "ol",
      {},
      ranking.map((seat) => standing(table, seat)),
    ),
  );
}

export function afterwards(table) {
  const { rematch } = table.news;
  const offer = async () => {
    if (await table.ask({ type: "rematch" })) location.assign(table.news.rematch);
  };
  const address = `${location.pathname}/replay?language=${language}`;
  const isSeated = table.update.seat !== null;
  return [
    isSeated && reviewLink(table),
    h("a.button", { id: "replay", href: address, target: "_blank" }, say("replay")),
    rematch && h("a.button.primary", { id: "rematch", href: rematch }, say("join-rematch")),
    !rematch && isSeated && button(say("rematch"), offer, { id: "rematch" }),
    h("a.button", { href: "/" }, say("new-game")),
  ];
}
