"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const { pieces, steps, counter } = JSON.parse(byId("game").textContent);
const last = steps.length - 1;
const [slider, plot, log, closeUp] = ["slider", "plot", "log", "close-up"].map(byId);
const [left, right] = [Number(plot.dataset.left), Number(plot.dataset.right)];
const LOGGED_STEPS = 60;
let now = 0;
let timer = null;

// A piece is HTML that was escaped as the page was written, or a list of other pieces' numbers.
const html = (n) => (typeof pieces[n] === "string" ? pieces[n] : pieces[n].map(html).join(""));
const turnOf = (step) => steps[step][2];

function show(step) {
  now = Math.max(0, Math.min(last, Math.round(step) || 0));
  byId("table").innerHTML = html(steps[now][0]);
  const recent = steps.slice(Math.max(0, now - LOGGED_STEPS), now + 1);
  log.innerHTML = recent.map(([, told]) => `<div>${html(told)}</div>`).join("");
  log.scrollTop = log.scrollHeight;
  slider.value = now;
  byId("counter").textContent = counter.replace("{step}", now);
  const x = left + ((right - left) * now) / Math.max(1, last);
  for (const cursor of all(".cursor")) cursor.setAttribute("transform", `translate(${x})`);
  const verdicts = all("#review article");
  const due = verdicts.findLast((verdict) => verdict.dataset.revision <= now) ?? verdicts[0];
  for (const verdict of verdicts) verdict.hidden = verdict !== due;
  closeUp.hidden = true;
}

function turnStart(step) {
  while (step > 0 && turnOf(step - 1) === turnOf(step)) step--;
  return step;
}

function nextTurn(step) {
  while (step < last && turnOf(step + 1) === turnOf(step)) step++;
  return step + 1;
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("run").setAttribute("aria-pressed", "false");
}

function go(step) {
  pause();
  show(step);
}

// With several players the table is taller than the window, so keep up with whoever acts.
function follow(move) {
  const actor = () => document.querySelector(".ds-to-act");
  const before = actor()?.getAttribute("style");
  move();
  // In a review, the plans at the top are what is being read.
  if (byId("review") || actor()?.getAttribute("style") === before) return;
  if (actor() && now > 0) actor().scrollIntoView({ block: "nearest" });
  else scrollTo(0, 0);
}

function run() {
  if (timer !== null) return pause();
  if (now === last) show(0);
  timer = setInterval(() => (now < last ? follow(() => show(now + 1)) : pause()), 600);
  byId("run").setAttribute("aria-pressed", "true");
}

const moves = {
  first: () => go(0),
  "turn-back": () => go(turnStart(now - 1)),
  back: () => go(now - 1),
  run,
  on: () => go(now + 1),
  "turn-on": () => go(nextTurn(now)),
  last: () => go(last),
};
for (const [id, move] of Object.entries(moves)) {
  byId(id).addEventListener("click", () => follow(move));
}

document.addEventListener("keydown", (event) => {
  const move = {
    Home: "first",
    End: "last",
    ArrowLeft: event.shiftKey ? "turn-back" : "back",
    ArrowRight: event.shiftKey ? "turn-on" : "on",
    " ": event.target.matches("button, a") ? undefined : "run",
  }[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  follow(moves[move]);
});

slider.addEventListener("input", () => go(slider.valueAsNumber));

for (const graph of all(".plot")) {
  graph.addEventListener("click", (event) => {
    const box = graph.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * graph.viewBox.baseVal.width;
    const step = Math.max(0, Math.min(last, Math.round(((x - left) / (right - left)) * last)));
    go(graph === plot ? step : turnStart(step));
  });
}

// The same link twice changes no address, and should still lead back to its turn.
for (const link of all("#worst a")) {
  link.addEventListener("click", () => go(Number(link.hash.slice(1))));
}

// A finger has no tooltip, and a mouse waits for one, so show the card large at once.
document.addEventListener("pointerover", (event) => {
  const card = event.target.closest("#table .ds-card[title], #table .ds-card[data-text]");
  closeUp.hidden = !card;
  if (!card) return;
  card.dataset.text ??= card.title;
  card.removeAttribute("title");
  const copy = card.cloneNode(true);
  const text = Object.assign(document.createElement("span"), { className: "ds-text" });
  text.textContent = card.dataset.text.split("\n").slice(1).join(" ");
  copy.classList.add("ds-full");
  copy.append(text);
  closeUp.replaceChildren(copy);
  const [box, size] = [card.getBoundingClientRect(), closeUp.getBoundingClientRect()];
  const fits = box.right + size.width + 12 < innerWidth;
  closeUp.style.left = `${Math.max(0, fits ? box.right + 6 : box.left - size.width - 6)}px`;
  closeUp.style.top = `${Math.max(0, Math.min(box.top, innerHeight - size.height - 6))}px`;
});

addEventListener("hashchange", () => go(Number(location.hash.slice(1))));
go(Number(location.hash.slice(1) || byId("review")?.dataset.opening));
