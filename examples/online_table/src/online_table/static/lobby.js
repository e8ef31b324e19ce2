// The first page: set up a game, and hand out its links.

import { briefSections } from "./brief.js";
import { button, byId, drawing, h, render, seatColour } from "./dom.js";
import { isLocalOnly, linkField } from "./links.js";
import { recall, remember, rememberGame } from "./memory.js";
import { orderForm, seatsOrdered } from "./order_form.js";
import { post } from "./post.js";
import { language, languagePicker, listed, say, speak } from "./words.js";

const lobby = {
  // What the server offers for the rules that were last accepted.
  form: null,
  choice: {},
  seats: [
    { name: recall("name", ""), bot: null },
    { name: "", bot: "easy" },
  ],
  turnSeconds: null,
  trouble: "",
  isBusy: false,
  games: recall("games", []),
  draw,
  choose,
  start,
};

async function send(path, body) {
  const { answer, trouble } = await post(path, body);
  lobby.trouble = trouble;
  return answer;
}

async function choose(choice) {
  lobby.choice = choice;
  const form = await send("/form", choice);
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
  const links = await send("/tables", { ...lobby.choice, seats, turn_seconds: lobby.turnSeconds });
  lobby.isBusy = false;
  if (links) {
    const id = links.spectators.split("/")[2];
    lobby.games = rememberGame({ id, links, names: seats.map((seat) => seat.name) });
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
    isLocalOnly && h("p.muted", {}, say("links-local")),
    button(say("another-game"), () => (location.hash = "")),
  );
}

function earlierGames() {
  const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  const row = ({ id, names, made, own, links, isOver }) =>
    h(
      "li",
      {},
      h("a", { href: own ?? `#${id}` }, listed(names)),
      own && links && h("a", { href: `#${id}` }, say("links")),
      h("span.muted", {}, isOver && `${say("finished")} · `, when.format(made)),
    );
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
  const game = games.find(({ id, links }) => links && location.hash === `#${id}`);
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

// The browser may bring this page back as it was, after a game that it has not heard of.
addEventListener("pageshow", () => {
  lobby.games = recall("games", []);
  draw();
});
addEventListener("hashchange", () => {
  draw();
  document.querySelector("#invitations h2")?.focus();
});
speak();
await choose({});
