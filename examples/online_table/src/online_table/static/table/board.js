// The table itself: the other smithies, the common cards, and the player's own.

import { button, byId, classes, h, render, seatColour } from "../dom.js";
import { recall, remember } from "../memory.js";
import { say } from "../words.js";
import { toggleMenu } from "./card_menu.js";
import { cardButton, zoneName } from "./cards.js";
import { showDiscards } from "./dialogs.js";
import { ending } from "./ending.js";
import { badges, hasLeft, nameOf, purse } from "./seats.js";
import { commonZones, seatsZones } from "./zones.js";

const MOST_FREE_PLACES = 8;
const isNarrow = matchMedia("(max-width: 860px)");

let isNewcomer = !recall("welcomed", false);

function zoneSection(table, { name, seat, size, limit, items }, showsRoom) {
  const open = (item) => (name === "discards" ? showDiscards(table) : toggleMenu(table, item.key));
  const cards = items.map((item) => cardButton(table, item, () => open(item)));
  // Tab stops once in each zone, and the arrow keys do the rest.
  const first = cards.find((card) => card.matches(".live")) ?? cards[0];
  for (const card of cards) card.tabIndex = card === first ? 0 : -1;
  const free = Math.min(Math.max((limit ?? 1) - size, 0), MOST_FREE_PLACES);
  const room = showsRoom ? free : Number(!size);
  const title = zoneName(table, name);
  const looks = classes({ empty: !size, single: limit == null && items.length <= 1 });
  return h(
    ".zone",
    { role: "group", "aria-label": title, "data-zone": name, "data-seat": seat, class: looks },
    h("h3", {}, title, " ", h("span.muted", {}, limit == null ? size : `${size}/${limit}`)),
    h(
      ".cards",
      {},
      cards,
      Array.from({ length: room }, () => h("span.free")),
    ),
  );
}

const sections = (table, zones, showsRoom) =>
  zones.map((zone) => zoneSection(table, zone, showsRoom));

// An empty zone takes room only while a card can be dropped there.
const isInUse = (update, { name, seat, size }) =>
  size || ([null, update.seat].includes(seat) && update.actions.some(({ to }) => to === name));

// What plugins remember of a seat or of the game.
function notes({ update }, seat) {
  const lines = update.memory.filter((text, n) => text && update.view.memory[n].seat === seat);
  return lines.map((text) => h("p.note", {}, text));
}

function smithy(table, seat) {
  const { update } = table;
  const isOwn = seat === update.seat;
  const looks = { own: isOwn, deciding: update.waiting.includes(seat), left: hasLeft(table, seat) };
  const isHeld = ({ name }) => isOwn && name === "hand" && !update.view.result;
  const zones = seatsZones(update, seat).filter((zone) => !isHeld(zone));
  // The cards that one moves about are drawn whole. The rest take a line.
  const isWhole = ({ name }) => isOwn && ["workshop", "market"].includes(name);
  const others = zones.filter((zone) => isInUse(update, zone) && !isWhole(zone));
  return h(
    "section.panel.smithy",
    { id: `smithy-${seat}`, style: seatColour(seat), class: classes(looks) },
    h("h2", {}, purse(table, seat), h("bdi.name", {}, nameOf(table, seat)), badges(table, seat)),
    h(".zones.compact", {}, sections(table, others, false)),
    isOwn && h(".zones.whole", {}, sections(table, zones.filter(isWhole), true)),
    notes(table, seat),
  );
}

export function drawHand(table) {
  const { seat, view } = table.update;
  const zones = seat === null || view.result ? [] : seatsZones(table.update, seat);
  const hand = zones.find(({ name }) => name === "hand");
  render(byId("hand"), hand && zoneSection(table, hand, true));
}

function welcome(table) {
  const dismiss = () => {
    isNewcomer = false;
    remember("welcomed", true);
    table.draw();
  };
  return h(
    "section.panel.welcome",
    {},
    h("p", {}, table.rules.brief[0].entries[0].text, " ", h("b", {}, say("welcome"))),
    button(say("got-it"), dismiss, { id: "got-it" }),
  );
}

export function drawBoard(table) {
  const { view, seat } = table.update;
  const count = view.players.length;
  // In the order in which they play after this seat.
  const seats = view.players.map((_, n) => (n + (seat ?? -1) + 1) % count);
  const others = seats.filter((other) => other !== seat);
  const common = commonZones(table.update).filter((zone) => !zone.isExtra || isInUse(table.update, zone));
  // On a phone, or with several rivals to show, a plugin's zones take only a line.
  const lines = common.filter(({ isExtra }) => isExtra && (isNarrow.matches || others.length > 1));
  const whole = common.filter((zone) => !lines.includes(zone));
  const needsWelcome = isNewcomer && seat !== null && !table.news.retry;
  const banner = view.result ? ending(table) : needsWelcome && welcome(table);
  render(
    byId("board"),
    h(".banner", {}, banner),
    h(
      ".others",
      { class: seat === null && "watched" },
      others.map((n) => smithy(table, n)),
    ),
    h(
      "section.panel.common",
      { "aria-label": say("common") },
      h(".zones", {}, sections(table, whole, true)),
      h(".zones.compact", {}, sections(table, lines, false)),
      notes(table, null),
    ),
    seat !== null && smithy(table, seat),
  );
}
