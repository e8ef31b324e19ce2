// The interface's own words. The game's words come from the library, in the same language.

import { h } from "./dom.js";
import { recall, remember } from "./memory.js";

const LANGUAGES = { en: "English", cs: "Čeština" };
const wishes = [recall("language", ""), ...navigator.languages].map((tag) => tag.split("-")[0]);

// All are fetched now, so that the language can be changed without the server.
const fetched = async (tag) => [tag, await (await fetch(`/static/words/${tag}.json`)).json()];
const dictionaries = new Map(await Promise.all(Object.keys(LANGUAGES).map(fetched)));

export let language;
let words;

export function speak(tag = wishes.find((wish) => wish in LANGUAGES) ?? "en") {
  words = dictionaries.get(tag);
  language = document.documentElement.lang = tag;
}

export const say = (key, facts = {}) =>
  (words[key] ?? key).replace(/{(\w+)}/g, (_, name) => facts[name]);

export const listed = (names) => new Intl.ListFormat(language).format(names);

export const capitalized = (text) => text.charAt(0).toLocaleUpperCase(language) + text.slice(1);

// The library's refusals arrive translated, and the app's own are worded here.
export const refusalText = ({ code, message, facts }) =>
  capitalized(`refused.${code}` in words ? say(`refused.${code}`, facts) : message);

export function languagePicker(onChange) {
  const onchange = ({ target }) => {
    remember("language", target.value);
    speak(target.value);
    onChange();
  };
  const options = Object.entries(LANGUAGES).map(([value, name]) =>
    h("option", { value, selected: value === language, lang: value }, name),
  );
  return h("select", { id: "language", "aria-label": say("language"), onchange }, options);
}
