// Learning from a finished game: its review, and trying one of its turns again.

import { button, h } from "../dom.js";
import { post } from "../post.js";
import { language, say } from "../words.js";
import { close, show, toast } from "./dialogs.js";

// While the review is worked out: how many turns are `done`, and `of` how many.
let progress = null;
let isComparing = false;

export function reviewLink(table) {
  const href = `${location.pathname}/review?language=${language}`;
  const onclick = async (event) => {
    event.preventDefault();
    if (progress) return;
    let trouble;
    progress = {};
    do {
      table.draw();
      ({ answer: progress, trouble } = await post(`${location.pathname}/review`, {}));
    } while (progress && progress.done < progress.of);
    progress = null;
    table.draw();
    if (trouble) toast(trouble);
    else location.assign(href);
  };
  const label = progress ? say("reviewing") : say("review");
  const count = progress?.of && ` ${progress.done}/${progress.of}`;
  const looks = { id: "review", href, onclick, "aria-busy": Boolean(progress) };
  return h("a.button.primary", looks, label, count || "");
}

async function playFrom(link, revision) {
  const { answer, trouble } = await post(`${link}/branch`, { revision });
  if (answer) location.assign(answer.link);
  else toast(trouble);
}

// The review's links lead back here, with the revision to try again from.
export function playOnIfAsked() {
  const [, revision] = location.hash.match(/^#from-(.*)$/) ?? [];
  if (revision === undefined) return;
  history.replaceState(null, "", location.pathname);
  if (/^\d{1,9}$/.test(revision)) playFrom(location.pathname, Number(revision));
  else toast(say("refused.nothing-to-play"));
}

function way(name, { coins, orders, why }) {
  return h(
    "section.way",
    { "data-way": name },
    h("h3", {}, say(`way.${name}`)),
    h("p.lost", {}, say("coins-lost"), " ", h("b", {}, coins)),
    h(
      "ol",
      {},
      orders.map((order) => h("li", {}, order)),
    ),
    why && h("p.why", {}, why),
  );
}

export async function compare(table) {
  if (isComparing) return;
  isComparing = true;
  table.draw();
  const { answer, trouble } = await post(`${location.pathname}/comparison`, {});
  isComparing = false;
  table.draw();
  if (!answer) return toast(trouble);
  const { verdict, link, revision } = answer;
  const review = `${link}/review?language=${language}#${revision}`;
  show(
    say(`verdict.${verdict}`),
    h(
      ".ways",
      {},
      ["new", "old", "best"].map((name) => way(name, answer[name])),
    ),
    h(
      ".buttons",
      {},
      h("a.button", { id: "back-to-review", href: review }, say("back-to-review")),
      button(say("once-more"), () => playFrom(link, revision), { id: "once-more" }),
      button(say("play-on"), close, { id: "play-on", class: "primary" }),
    ),
  );
}

export function retryPanel(table) {
  const { retry } = table.news;
  if (!retry) return null;
  const again = button(say("compare"), () => compare(table), { id: "compare" });
  const waiting = h("p", { role: "status" }, say(retry.is_done ? "comparing" : "retry-detail"));
  return [h("h2", {}, say("retry", retry)), retry.is_done && !isComparing ? again : waiting];
}
