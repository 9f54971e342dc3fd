// The WebSocket to the host. Whenever it breaks, it is opened again with the same keys.

import { recall, remember } from "./memory.js";
import { language } from "./words.js";

const REPLACED = 4001;
const FULL = 4002;
const MOST_SILENCE_MS = 8000; // the host speaks at least every three seconds
const RETRIES_MS = [200, 500, 1000, 2000];
const SEEN_EVERY = 4;
const LEAST_GAP_MS = 33;
const SEAT_KEY = `seat ${location.pathname}`;
const HOST_KEY = `host ${location.pathname}`;

/** @typedef {"open" | "lost" | "replaced" | "full" | "invalid"} Contact */

/** @type {WebSocket | null} */
let socket = null;
let failures = 0;
let timer = 0;
/** @type {{ update(update: Update): void, contact(contact: Contact): void }} */
let listener;

/** @param {typeof listener} listening */
export function join(listening) {
  listener = listening;
  takeHostKey();
  addEventListener("hashchange", () => takeHostKey() && connect());
  addEventListener("online", () => failures && connect());
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) send({ say: "rest" });
    else if (failures) connect();
  });
  connect();
}

/** It leaves the address bar, so that the host can pass the link on. */
function takeHostKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("host");
  if (key) {
    remember(HOST_KEY, key);
    history.replaceState(null, "", location.pathname);
  }
  return key;
}

export function connect() {
  hangUp();
  const own = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket = own;
  own.onopen = () => send({ say: "hello", language, seat_key: recall(SEAT_KEY), host_key: recall(HOST_KEY) });
  own.onmessage = ({ data }) => receive(JSON.parse(data));
  own.onclose = ({ code }) => lose(code);
  awaitWord();
}

function hangUp() {
  clearTimeout(timer);
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }
  socket = null;
}

function awaitWord() {
  clearTimeout(timer);
  timer = setTimeout(lose, MOST_SILENCE_MS);
}

/** @param {Update} update */
function receive(update) {
  awaitWord();
  const you = /** @type {Sections} */ (update.changes).you;
  if (you?.key) remember(SEAT_KEY, you.key);
  if (update.update % SEEN_EVERY === 0) send({ say: "seen", update: update.update });
  if (update.update === 1) {
    failures = 0;
    listener.contact("open");
  }
  listener.update(update);
}

/** @param {number} [code] */
function lose(code) {
  hangUp();
  if (code === REPLACED || code === FULL) {
    failures = 0;
    listener.contact(code === FULL ? "full" : "replaced");
    return;
  }
  listener.contact("lost");
  timer = setTimeout(connect, RETRIES_MS[Math.min(failures++, RETRIES_MS.length - 1)]);
  if (failures % RETRIES_MS.length === 0) checkLink();
}

/** A browser does not tell why a WebSocket failed. */
async function checkLink() {
  const answer = await fetch("invitation.txt").catch(() => null);
  if (answer?.status === 403) {
    hangUp();
    failures = 0;
    listener.contact("invalid");
  }
}

/** @type {(() => Message) | null} */
let waiting = null;
let streamedAt = -Infinity;

/** @param {Message} message */
export function send(message) {
  flush();
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/**
 * @param {string} name
 * @param {number} seat
 */
export function takeSeat(name, seat) {
  send({ say: "sit", name, seat, stored_key: recall(SEAT_KEY) });
}

/** @param {Record<string, unknown>} command */
export function move(command) {
  send({ say: "move", command });
}

/**
 * For what follows a pointer: only the latest is made and sent, but it goes before any other message.
 * @param {() => Message} message
 */
export function stream(message) {
  const due = streamedAt + LEAST_GAP_MS - performance.now();
  if (!waiting && due > 0) setTimeout(flush, due);
  waiting = message;
  if (due <= 0) flush();
}

function flush() {
  const message = waiting;
  waiting = null;
  if (message) {
    streamedAt = performance.now();
    send(message());
  }
}
