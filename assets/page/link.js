// The connection to the host. Whenever it breaks, it is opened again with the same keys. Nothing waits for that:
// a message goes at once, with the moment that its player saw, or not at all.

import { momentSeen } from "./arming.js";
import { byPolling, bySocket } from "./carriers.js";
import { recall, recallFromAnyTab, remember } from "./memory.js";
import { language } from "./words.js";

/** @type {Record<number, Contact>} by the host's closing codes */
const ENDINGS = { 4001: "replaced", 4002: "full", 4003: "stopped" };
const MOST_SILENCE_MS = 8000; // the host speaks at least every three seconds
const RETRIES_MS = [200, 500, 1000, 2000];
const GONE_AFTER_MS = 15000;
const SEEN_EVERY = 4;
const LEAST_GAP_MS = 33;
const SEAT_KEY = `seat ${location.pathname}`;
const HOST_KEY = `host ${location.pathname}`;

/** @typedef {"open" | "lost" | "gone" | "stopped" | "replaced" | "full" | "invalid"} Contact */

/** @type {import("./carriers.js").Carrier | null} */
let carrier = null;
let carry = bySocket;
/** A socket that has worked gets a second try, since it may have failed only because the host was just starting. */
let socketTries = 1;
/** @type {Contact} */
let contact = "lost";
let isOpen = false;
let failures = 0;
let lostAt = 0;
let timer = 0;
/** @type {{ update(update: Update): void, contact(contact: Contact): void, undelivered(): void }} */
let listener;

/** @param {typeof listener} listening */
export function join(listening) {
  listener = listening;
  takeHostKey();
  addEventListener("hashchange", () => takeHostKey() && connect());
  addEventListener("online", () => failures && connect());
  addEventListener("offline", async () => {
    if (!(await checkHost()) && isOpen) lose();
  });
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", (event) => event.persisted && connect());
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) transmit({ say: "rest" });
    else if (failures) connect();
    else transmit({ say: "wake" });
  });
  connect();
}

/** It leaves the address bar, so that the host can pass the link on. */
function takeHostKey() {
  const key = location.hash.match(/^#host=([\w-]+)/)?.[1];
  if (key) {
    remember(HOST_KEY, key);
    history.replaceState(null, "", location.pathname);
  }
  return key;
}

export function connect() {
  hangUp();
  const hello = { say: "hello", language, seat_key: recall(SEAT_KEY), host_key: recall(HOST_KEY) };
  carrier = carry(JSON.stringify(hello), receive, lose);
  awaitWord();
}

function hangUp() {
  clearTimeout(timer);
  carrier?.close();
  [carrier, isOpen, waiting] = [null, false, null];
  if (receipts.size) listener.undelivered();
  settleReceipts(Infinity, false);
}

function awaitWord() {
  clearTimeout(timer);
  timer = setTimeout(lose, MOST_SILENCE_MS);
}

/** @param {Contact} now */
function report(now) {
  contact = now;
  listener.contact(now);
}

/** @param {Update} update */
function receive(update) {
  awaitWord();
  const you = /** @type {Sections} */ (update.changes).you;
  if (you?.key) remember(SEAT_KEY, you.key);
  if (update.update % SEEN_EVERY === 0) carrier?.send(JSON.stringify({ say: "seen", update: update.update }));
  if (update.update === 1) {
    [isOpen, failures, socketTries] = [true, 0, 2];
    for (const what of shown) transmit({ say: "show", what });
    if (document.hidden) transmit({ say: "rest" });
    report("open");
  }
  settleReceipts(update.receipt ?? 0, true);
  listener.update(update);
}

/** @param {number} [code] */
async function lose(code = 0) {
  const [ending, wasOpen] = [ENDINGS[code], isOpen];
  hangUp();
  if (ending === "replaced" || ending === "full") {
    failures = 0;
    report(ending);
    return;
  }
  if (!failures) lostAt = performance.now();
  timer = setTimeout(connect, RETRIES_MS[Math.min(failures++, RETRIES_MS.length - 1)]);
  const isLong = performance.now() - lostAt > GONE_AFTER_MS;
  // A first socket that fails is no news: the page has yet to try the other way.
  if (ending) report(ending);
  else if (contact !== "stopped" && (wasOpen || failures > 1)) report(isLong ? "gone" : "lost");
  if (!wasOpen) await findOutWhy();
}

/** A browser does not tell why a WebSocket failed, so the page asks the host without one. */
async function findOutWhy() {
  const status = await checkHost();
  if (isOpen || !failures) return;
  if (status === 403) {
    hangUp();
    failures = 0;
    report("invalid");
  } else if (status === 200 && carry === bySocket && --socketTries <= 0) {
    carry = byPolling;
    connect();
  }
}

async function checkHost() {
  return (await fetch("invitation.txt", { method: "HEAD" }).catch(() => null))?.status;
}

// Sending

/** @type {Map<number, (arrived: boolean) => void>} for the messages that the host has yet to confirm */
const receipts = new Map();
let lastReceipt = 0;
let lastDelivery = Promise.resolve(true);
/** @type {Set<unknown>} what this page has asked to be shown; a new connection starts with nothing */
const shown = new Set();
/** @type {(() => Message) | null} */
let waiting = null;
let streamedAt = -Infinity;

/** @type {(upTo: number, arrived: boolean) => void} */
function settleReceipts(upTo, arrived) {
  for (const [receipt, settle] of receipts) {
    if (receipt > upTo) break;
    receipts.delete(receipt);
    settle(arrived);
  }
}

/** @param {Message} message */
function transmit(message) {
  flush();
  if (isOpen) carrier?.send(JSON.stringify(message));
}

/**
 * Its player is told if it does not arrive.
 * @param {Message} message
 */
export function send(message) {
  if (message.say === "show") {
    shown[message.on === false ? "delete" : "add"](message.what);
    transmit(message);
  } else if (isOpen) {
    const receipt = ++lastReceipt;
    lastDelivery = new Promise((settle) => receipts.set(receipt, settle));
    transmit({ moment: momentSeen(), ...message, receipt });
  } else {
    lastDelivery = Promise.resolve(false);
    listener.undelivered();
  }
}

/** Whether the message that was sent last has reached the host, once that is known. */
export const delivered = () => lastDelivery;

/**
 * @param {string} name
 * @param {number} [seat] by default, a new one
 */
export function takeSeat(name, seat) {
  send({ say: "sit", name, seat, stored_key: recallFromAnyTab(SEAT_KEY) });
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
  const [due, moment] = [streamedAt + LEAST_GAP_MS - performance.now(), momentSeen()];
  if (!waiting && due > 0) setTimeout(flush, due);
  waiting = () => ({ moment, ...message() });
  if (due <= 0) flush();
}

function flush() {
  const message = waiting;
  waiting = null;
  if (message) {
    streamedAt = performance.now();
    transmit(message());
  }
}
