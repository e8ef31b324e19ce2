// The lobby's list of the games that this browser has been in.

import { button, h } from "./dom.js";
import { forgetGame, recall, remember, rememberGame } from "./memory.js";
import { post } from "./post.js";
import { language, listed, say } from "./words.js";

// As many as the server takes in one request.
const MOST_ASKED = 30;
// By a game's id, the server's word on it. That is null if the server does not have the game.
const standings = new Map();
let removed = null;

export async function askAboutGames(lobby) {
  const asked = lobby.games.filter(({ isOver }) => !isOver).slice(0, MOST_ASKED);
  if (!asked.length) return;
  const links = asked.map(({ own, links }) => own ?? links.spectators);
  const { answer = [] } = await post("/games", { links });
  answer.forEach((standing, n) => {
    standings.set(asked[n].id, standing);
    if (standing?.is_over) lobby.games = rememberGame({ id: asked[n].id, isOver: true }, false);
  });
  lobby.draw();
}

function isOwnMove({ id, isOver }) {
  const standing = standings.get(id);
  return !isOver && Boolean(standing?.waiting.includes(standing.seat));
}

function progress(game) {
  const standing = standings.get(game.id);
  if (game.isOver) return say("finished");
  if (!standing) return standing === null && say("game-gone");
  const names = listed(standing.waiting.map((seat) => game.names[seat]));
  const mover = isOwnMove(game) ? say("your-move") : say("waiting-for", { names });
  return `${say("turn", { number: standing.turn })} · ${mover}`;
}

export function gameList(lobby) {
  const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  // The link may be the only key to a seat, so a slip of the finger can be taken back.
  const remove = (game) => {
    removed = game;
    lobby.games = forgetGame(game.id);
    lobby.draw();
  };
  const restore = () => {
    const games = [removed, ...recall("games", [])].sort((a, b) => b.made - a.made);
    remember("games", (lobby.games = games));
    removed = null;
    lobby.draw();
  };
  const row = (game) => {
    const { id, names, made, own, links } = game;
    return h(
      "li",
      { class: isOwnMove(game) && "own-move" },
      h(
        "div",
        {},
        h("a", { href: own ?? `#${id}` }, listed(names)),
        h("p", {}, progress(game)),
        h("small.muted", {}, when.format(made)),
      ),
      own && links && h("a.button", { href: `#${id}` }, say("links")),
      button("×", () => remove(game), { "aria-label": say("remove-game"), class: "remove" }),
    );
  };
  const rank = (game) => (isOwnMove(game) ? 0 : game.isOver ? 2 : 1);
  if (!lobby.games.length && !removed) return null;
  return h(
    "section.panel",
    { id: "games" },
    h("h2", {}, say("your-games")),
    h("ul", {}, lobby.games.toSorted((a, b) => rank(a) - rank(b)).map(row)),
    removed && h("p", { role: "status" }, say("game-removed"), " ", button(say("undo"), restore)),
  );
}
