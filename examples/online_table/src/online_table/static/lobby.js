// The first page: set up a game, and hand out its links.

import { briefSections } from "./brief.js";
import { button, byId, drawing, h, render, seatColour } from "./dom.js";
import { linkField } from "./links.js";
import { recall, remember } from "./memory.js";
import { orderForm, seatsOrdered } from "./order_form.js";
import { language, languagePicker, listed, refusalText, say, speak } from "./words.js";

const REMEMBERED_GAMES = 12;

const lobby = {
  // What the server offers for the rules that were last accepted.
  form: null,
  choice: {},
  seats: [
    { name: recall("name", ""), bot: null },
    { name: "", bot: "greedy" },
  ],
  turnSeconds: null,
  trouble: "",
  isBusy: false,
  games: recall("games", []),
  draw,
  choose,
  start,
};

async function post(path, body) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...body, language }),
  };
  try {
    const response = await fetch(path, request);
    const answer = await response.json();
    lobby.trouble = response.ok ? "" : refusalText(answer);
    return response.ok ? answer : null;
  } catch {
    lobby.trouble = say("no-server");
    return null;
  }
}

async function choose(choice) {
  lobby.choice = choice;
  const form = await post("/form", choice);
  if (lobby.choice !== choice) return;
  if (form) {
    lobby.form = form;
    lobby.choice = form.chosen;
    const counts = form.player_counts;
    const count = counts.find((n) => n >= lobby.seats.length) ?? counts.at(-1);
    lobby.seats = Array.from(
      { length: count },
      (_, seat) => lobby.seats[seat] ?? { name: "", bot: "greedy" },
    );
  }
  draw();
}

async function start() {
  if (lobby.isBusy) return;
  lobby.isBusy = true;
  const seats = seatsOrdered(lobby);
  const links = await post("/tables", { ...lobby.choice, seats, turn_seconds: lobby.turnSeconds });
  lobby.isBusy = false;
  if (links) {
    const id = links.spectators.split("/")[2];
    const game = { id, links, names: seats.map((seat) => seat.name), made: Date.now() };
    lobby.games = [game, ...recall("games", [])].slice(0, REMEMBERED_GAMES);
    remember("games", lobby.games);
    remember("name", lobby.seats[0].bot ? "" : lobby.seats[0].name);
    const people = links.seats.filter(Boolean);
    if (people.length <= 1) location.assign(people[0] ?? links.spectators);
    else location.hash = id;
  }
  draw();
}

function invitations({ links, names }) {
  const row = (name, path, style, label) =>
    h(
      ".invitation",
      { style },
      h("b.name", {}, name),
      linkField(path, name),
      h("a.button", { href: path, class: style && "primary" }, label),
    );
  const seatRow = (path, seat) => path && row(names[seat], path, seatColour(seat), say("sit"));
  return h(
    "section.panel",
    { id: "invitations" },
    h("h2", { tabindex: -1 }, say("links-heading")),
    h("p", {}, say("links-help")),
    links.seats.map(seatRow),
    row(say("spectators"), links.spectators, null, say("watch")),
    ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) &&
      h("p.muted", {}, say("links-local")),
    button(say("another-game"), () => (location.hash = "")),
  );
}

function earlierGames() {
  const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  const row = ({ id, names, made }) =>
    h("li", {}, h("a", { href: `#${id}` }, listed(names)), h("span.muted", {}, when.format(made)));
  return h("section.panel", {}, h("h2", {}, say("your-games")), h("ul", {}, lobby.games.map(row)));
}

function welcome({ specimens, brief }) {
  const middle = (specimens.length - 1) / 2;
  const fanned = (html, n) => h("span", { style: `--place: ${n - middle}` }, drawing(html));
  return h(
    "header",
    {},
    h(".fan", { "aria-hidden": true }, specimens.map(fanned)),
    h("h1", {}, "Dwarven Smithy"),
    h("p", {}, brief[0].entries[0].text),
  );
}

function draw() {
  const { form, games, trouble } = lobby;
  if (!form) return render(byId("lobby"), h("p.trouble", { role: "alert" }, trouble));
  const game = games.find(({ id }) => location.hash === `#${id}`);
  render(
    byId("lobby"),
    languagePicker(() => choose(lobby.choice)),
    welcome(form),
    game ? invitations(game) : orderForm(lobby),
    h(
      "details.panel",
      {},
      h("summary", {}, say("rules-in-brief")),
      briefSections(form.brief.slice(1)),
    ),
    games.length > 0 && earlierGames(),
    h("p.credit.muted", {}, say("credit")),
  );
}

addEventListener("hashchange", () => {
  draw();
  document.querySelector("#invitations h2")?.focus();
});
await speak();
await choose({});
