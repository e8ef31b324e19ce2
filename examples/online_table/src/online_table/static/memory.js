// What this browser keeps between visits. The pages also work where storage is switched off.

export function recall(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // It will be asked for again.
  }
}

const FINISHED_GAMES = 12;

// A link is the only key to its seat, so none is forgotten while its game goes on.
export function rememberGame(game, mayBeNew = true) {
  const games = recall("games", []);
  const known = games.find(({ id }) => id === game.id);
  if (known) Object.assign(known, game);
  else if (mayBeNew) games.unshift({ ...game, made: Date.now() });
  const forgotten = games.filter(({ isOver }) => isOver).slice(FINISHED_GAMES);
  const kept = games.filter((each) => !forgotten.includes(each));
  remember("games", kept);
  return kept;
}

export function forgetGame(id) {
  const kept = recall("games", []).filter((game) => game.id !== id);
  remember("games", kept);
  return kept;
}

// A browser may open a friend's link too, to try it. Its own seat is the first that it has moved
// in. Until then a guest's is the first that they opened, and the host's is the first person's.
export function rememberSeat(id, path, hasMoved) {
  const { own, links, isSure } = recall("games", []).find((game) => game.id === id) ?? {};
  const isLikely = links ? path === links.seats.find(Boolean) : !own;
  if (!isSure && (hasMoved || isLikely)) {
    rememberGame({ id, own: path, isSure: hasMoved }, false);
  }
}
