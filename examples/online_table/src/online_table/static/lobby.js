// The first page: set up a game, and hand out its links.

import { briefSections } from "./brief.js";
import { button, byId, drawing, h, render, seatColour } from "./dom.js";
import { askAboutGames, gameList } from "./games.js";
import { isLocalOnly, linkField } from "./links.js";
import { recall, remember, rememberGame } from "./memory.js";
import { orderForm, seatsOrdered } from "./order_form.js";
import { post } from "./post.js";
import { languagePicker, say, speak } from "./words.js";

const REFRESH_EVERY = 15_000;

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

// It takes only what has changed, as the page may be a few quick clicks behind.
async function choose(change) {
  const choice = (lobby.choice = { ...lobby.choice, ...change });
  const { answer: form, trouble } = await post("/form", choice);
  if (lobby.choice !== choice) return;
  lobby.trouble = trouble;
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
  const order = { ...lobby.choice, seats, turn_seconds: lobby.turnSeconds };
  const { answer: links, trouble } = await post("/tables", order);
  Object.assign(lobby, { trouble, isBusy: false });
  if (links) {
    const id = links.spectators.split("/")[2];
    lobby.games = rememberGame({ id, links, names: seats.map((seat) => seat.name) });
    remember("name", lobby.seats[0].bot ? "" : lobby.seats[0].name);
    remember("variant", order.variant);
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
    languagePicker(() => choose({})),
    welcome(form),
    !game && gameList(lobby),
    game ? invitations(game) : orderForm(lobby),
    h(
      "details.panel",
      {},
      h("summary", {}, say("rules-in-brief")),
      briefSections(form.brief.slice(1)),
    ),
    h("p.credit.muted", {}, say("credit")),
  );
}

// The browser may bring this page back as it was, after a game that it has not heard of.
function refreshGames() {
  if (document.hidden) return;
  lobby.games = recall("games", []);
  draw();
  askAboutGames(lobby);
}

addEventListener("pageshow", ({ persisted }) => persisted && refreshGames());
document.addEventListener("visibilitychange", refreshGames);
setInterval(refreshGames, REFRESH_EVERY);
addEventListener("hashchange", () => {
  draw();
  document.querySelector("#invitations h2")?.focus();
});
speak();
askAboutGames(lobby);
await choose({ variant: recall("variant") });
