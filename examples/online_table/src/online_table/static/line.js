// The connection to the table. It dials again by itself, and has one request open at a time.

const PING_EVERY = 15_000;
const PATIENCE = 10_000;
const LONGEST_PAUSE = 4_000;
const PING = { type: "ping" };

export class Line {
  isOpen = false;
  #socket;
  #requests = [];
  #failures = 0;
  #timer;
  #isTurnedAway = false;

  // `listener` has `query()`, `onNews(news)`, `onChange()` and `onTurnedAway(refusal)`.
  constructor(listener) {
    this.listener = listener;
    const wake = () => this.#requests.length || this.ask(PING);
    addEventListener("online", () => this.dial());
    document.addEventListener("visibilitychange", wake);
    setInterval(wake, PING_EVERY);
  }

  // A request that is unanswered when the line drops is sent again. A move names its revision,
  // so the server cannot make it twice.
  ask(request) {
    return new Promise((resolve) => {
      this.#requests.push({ request, resolve });
      if (this.#requests.length === 1) this.#sendNext();
    });
  }

  dial() {
    if (this.#isTurnedAway) return;
    this.#hangUp();
    const address = new URL(`${location.pathname.replace(/\/$/, "")}/socket`, location);
    address.protocol = address.protocol.replace("http", "ws");
    address.search = new URLSearchParams(this.listener.query());
    this.#socket = new WebSocket(address);
    this.#socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    this.#socket.onclose = () => this.#dialLater();
    this.#awaitAnswer();
  }

  #hear(message) {
    if (message.type === "news") {
      this.#failures = 0;
      if (!this.isOpen) {
        this.isOpen = true;
        this.#sendNext();
      }
      this.listener.onNews(message);
    } else if (message.type !== "turned-away") {
      this.#requests.shift().resolve(message);
      this.#sendNext();
    } else if (message.code !== "too-fast") {
      this.#isTurnedAway = true;
      this.#hangUp();
      this.listener.onTurnedAway(message);
    }
  }

  #sendNext() {
    if (!this.isOpen) return;
    clearTimeout(this.#timer);
    if (this.#requests.length) {
      this.#socket.send(JSON.stringify(this.#requests[0].request));
      this.#awaitAnswer();
    }
  }

  #awaitAnswer() {
    this.#timer = setTimeout(() => this.#dialLater(), PATIENCE);
  }

  #dialLater() {
    this.#hangUp();
    const pause = Math.min(LONGEST_PAUSE, 250 * 2 ** this.#failures++);
    // By chance, so that all the pages of a restarted server do not come at once.
    this.#timer = setTimeout(() => this.dial(), pause * (0.5 + Math.random() / 2));
    this.listener.onChange();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.isOpen = false;
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
  }
}
