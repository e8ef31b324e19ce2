// What the page says of a seat.

import { h } from "../dom.js";
import { capitalized, say } from "../words.js";

export const nameOf = ({ update }, seat) => update.view.players[seat].name;

export const teamName = ({ rules }, team) => capitalized(rules.labels.teams?.[team] ?? team);

export const hasLeft = ({ update }, seat) => (update.view.turn.left ?? []).includes(seat);

export const isPlaying = (table) =>
  table.update.seat !== null && !table.update.view.result && !hasLeft(table, table.update.seat);

export function purse({ update, rules }, seat) {
  const { coins } = update.view.players[seat];
  const score = update.view.result?.scores[seat];
  if (score !== undefined) return h("b.score", { title: rules.labels.words.score }, score);
  const label = `${rules.labels.words.coins}: ${coins}`;
  return h("b.coins", { role: "img", "aria-label": label, title: label }, coins);
}

export function badges(table, seat, only) {
  const { bot, is_here, is_away } = table.news.seats[seat];
  const applies = {
    you: seat === table.update.seat,
    bot,
    left: hasLeft(table, seat),
    away: is_away && isPlayingOn(table, seat),
    absent: !bot && !is_here && !is_away && isPlayingOn(table, seat),
  };
  const names = (only ?? Object.keys(applies)).filter((name) => applies[name]);
  const teams = Object.entries(table.update.teams ?? {}).filter(([, seats]) =>
    seats.includes(seat),
  );
  return [
    !only && teams.map(([team]) => h("span.badge.team", {}, teamName(table, team))),
    names.map((name) => h("span.badge", { class: name }, say(`badge.${name}`))),
  ];
}

const isPlayingOn = (table, seat) => !table.update.view.result && !hasLeft(table, seat);
