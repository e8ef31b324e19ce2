// The form for a new game.

import { button, h, seatColour } from "./dom.js";
import { capitalized, language, listed, say } from "./words.js";

const TURN_SECONDS = [30, 60, 120, 300, 86400];
// Dwarves of the Poetic Edda.
const BOTS_NAMES = ["Durin", "Brokk", "Eitri", "Alvis", "Dvalin", "Regin", "Nori", "Lit"];

const usualName = ({ bot }, seat) =>
  bot ? BOTS_NAMES[seat % BOTS_NAMES.length] : say("player", { number: seat + 1 });

export const seatsOrdered = ({ seats }) =>
  seats.map((guest, seat) => ({ ...guest, name: guest.name.trim() || usualName(guest, seat) }));

function picker(attributes, options, current, onPick) {
  const onchange = ({ target }) => onPick(options[target.selectedIndex][0]);
  const option = ([value, label]) =>
    h("option", { value: value ?? "", selected: value === current }, label);
  return h("select", { ...attributes, onchange }, options.map(option));
}

function field(name, options, current, onPick) {
  return h("label.field", {}, h("span", {}, say(name)), picker({ name }, options, current, onPick));
}

function seatRow(lobby, guest, seat) {
  const { form, seats, draw } = lobby;
  const number = seat + 1;
  const kinds = [[null, say("person")], ...form.bots.map((bot) => [bot, say(`bot.${bot}`)])];
  const setKind = (bot) => {
    guest.bot = bot;
    draw();
  };
  const remove = () => {
    seats.splice(seat, 1);
    draw();
  };
  return h(
    ".guest",
    { style: seatColour(seat) },
    h("input", {
      name: `name-${seat}`,
      value: guest.name,
      placeholder: usualName(guest, seat),
      maxlength: form.max_name,
      autocomplete: "off",
      "aria-label": say("name-of", { number }),
      oninput: ({ target }) => (guest.name = target.value),
    }),
    picker(
      { name: `kind-${seat}`, "aria-label": say("kind-of", { number }) },
      kinds,
      guest.bot,
      setKind,
    ),
    button("×", remove, {
      "aria-label": say("remove-seat", { number }),
      disabled: seats.length <= form.player_counts[0],
    }),
  );
}

function pluginBoxes(lobby) {
  const { form, choice, choose } = lobby;
  const ticked = choice.plugins;
  const box = (name) => {
    const onchange = ({ target }) => {
      const others = lobby.choice.plugins.filter((other) => other !== name);
      choose({ plugins: target.checked ? [...others, name] : others });
    };
    const disabled = form.needed_plugins.includes(name);
    const state = { checked: ticked.includes(name), disabled };
    const input = h("input", { type: "checkbox", name, onchange, ...state });
    return h("label.plugin", {}, input, form.plugin_titles[name]);
  };
  // The rules in brief end with one section for each plugin.
  const explained = form.brief.slice(form.brief.length - form.chosen.plugins.length);
  return h(
    "fieldset",
    {},
    h("legend", {}, say("plugins")),
    h(".plugins", {}, form.plugins.map(box)),
    explained.map(({ heading, entries }) =>
      h("p.muted", {}, h("b", {}, heading, ": "), entries[0].text),
    ),
  );
}

function duration(seconds) {
  const [unit, size] = [
    ["hour", 3600],
    ["minute", 60],
    ["second", 1],
  ].find(([, n]) => seconds >= n);
  return (seconds / size).toLocaleString(language, { style: "unit", unit, unitDisplay: "long" });
}

export function orderForm(lobby) {
  const { form, choice, seats, choose, draw } = lobby;
  const addSeat = () => {
    seats.push({ name: "", bot: "greedy" });
    draw();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    lobby.start();
  };
  const variants = Object.entries(form.variants).map(([id, name]) => [id, capitalized(name)]);
  const timers = [[null, say("no-timer")], ...TURN_SECONDS.map((n) => [n, duration(n)])];
  return h(
    "form.panel",
    { onsubmit },
    h("h2", {}, say("new-game")),
    h(
      "fieldset",
      {},
      h("legend", {}, say("seats")),
      h(
        "div",
        {},
        seats.map((guest, seat) => seatRow(lobby, guest, seat)),
      ),
      button(say("add-seat"), addSeat, {
        id: "add-seat",
        disabled: seats.length >= form.player_counts.at(-1),
      }),
    ),
    h(
      ".fields",
      {},
      field("variant", variants, choice.variant, (variant) => choose({ variant })),
      field("timer", timers, lobby.turnSeconds, (seconds) => (lobby.turnSeconds = seconds)),
    ),
    form.own_cards.length > 0 && h("p", {}, say("own-cards", { files: listed(form.own_cards) })),
    form.plugins.length > 0 && pluginBoxes(lobby),
    h("p.trouble", { role: "alert" }, lobby.trouble),
    h("button.button.primary", { id: "start" }, say("start")),
  );
}
