// Sorts a view's cards into zones that all look alike, whether they are the game's or a plugin's.

// A zone has a `name`, a `seat`, a `size`, perhaps a `limit`, and `items`. An item has the key of
// its `face`, and the `card`, `zone` and `seat` by which the update's actions point to it.
function zone(name, seat, cards, { counts = {}, limit = null, stacks = [], counters = [] } = {}) {
  const known = cards.map((card) => ({ face: card, card, zone: name, seat }));
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const decks = Object.entries(counts).filter(([, count]) => count > 0);
  // Where some cards are known, the view does not say which deck each of the rest is from.
  const piles = cards.length
    ? decks.slice(0, 1).map(([deck]) => [deck, total - cards.length])
    : decks;
  const hidden = piles
    .filter(([, count]) => count > 0)
    .map(([deck, count]) => ({ face: `back ${deck}`, card: null, zone: name, seat, deck, count }));
  const items = [...stacks, ...known, ...hidden];
  const size = stacks.length + Math.max(total, cards.length);
  return { name, seat, limit, size, items: keyed(items, counters) };
}

function keyed(items, counters) {
  const copies = new Map();
  return items.map((item) => {
    const copy = copies.get(item.face) ?? 0;
    copies.set(item.face, copy + 1);
    const counted = counters.find((entry) => entry.card === item.card && entry.copy === copy);
    const key = [item.zone, item.seat, item.face, copy].join("|");
    return { ...item, key, face: counted?.face ?? item.face };
  });
}

const stacked = (stacks, name, seat) =>
  stacks.map(({ face, card }) => ({ face, card, zone: name, seat, isStack: true }));

const viewed = ({ name, seat, cards, counts }, more) =>
  zone(name, seat, cards, { counts, ...more });

const pluginsZones = ({ view, limits }, seat, counters) =>
  view.zones.flatMap((each, n) =>
    each.seat === seat ? [{ ...viewed(each, { limit: limits.zones[n], counters }), isExtra: true }] : [],
  );

const discardsOf = ({ view }) => zone("discards", null, view.discards.toReversed());

export function commonZones(update) {
  const { view, limits } = update;
  const discards = discardsOf(update);
  return [
    viewed(view.guild_deck),
    viewed(view.resource_deck),
    { ...discards, items: discards.items.slice(0, 1) },
    zone("warehouse", null, view.warehouse, { limit: limits.warehouse }),
    ...pluginsZones(update, null),
  ];
}

export function seatsZones(update, seat) {
  const player = update.view.players[seat];
  const counters = update.view.counters?.filter((entry) => entry.seat === seat);
  const own = (name, more) =>
    zone(name, seat, player[name], { limit: player.limits[name], ...more });
  return [
    own("workshop", { stacks: stacked(player.crafts, "crafts", seat) }),
    own("market"),
    own("hand", { counts: player.hand_counts }),
    own("apprentices", { counters }),
    own("tools", { counters }),
    zone("kings-items", seat, [], { stacks: stacked(player.kings_items, "kings-items", seat) }),
    ...pluginsZones(update, seat, counters),
  ];
}

export const allItems = (update) =>
  [
    ...commonZones(update),
    ...update.view.players.flatMap((_, seat) => seatsZones(update, seat)),
  ].flatMap(({ items }) => items);
