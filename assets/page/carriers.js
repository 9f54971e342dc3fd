// The two ways to the host: a WebSocket, and plain requests for a browser whose WebSocket does not get through.

const MOST_OPENING_MS = 3000;
const MOST_IN_A_BATCH = 30; // of messages, which then fit into one request

/** @typedef {{ send(text: string): void, close(): void }} Carrier It calls nothing once it is closed. */
/** @typedef {(hello: string, receive: (update: Update) => void, lose: (code?: number) => void) => Carrier} Opening */

/** @type {Opening} */
export function bySocket(hello, receive, lose) {
  /** @type {WebSocket | undefined} */
  let socket;
  const giveUp = setTimeout(lose, MOST_OPENING_MS);
  try {
    socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
    socket.onopen = () => {
      clearTimeout(giveUp);
      socket?.send(hello);
    };
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = ({ code }) => lose(code);
  } catch {
    // A browser that forbids it outright is given up on like one that hangs.
  }
  return {
    send: (text) => socket?.send(text),
    close() {
      clearTimeout(giveUp);
      if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
      socket?.close();
    },
  };
}

/** @type {Opening} */
export function byPolling(hello, receive, lose) {
  const ending = new AbortController();
  const { signal } = ending;
  /** @type {string[]} */
  const unsent = [];
  let [path, batches, isSending] = ["", 0, false];
  const fail = () => signal.aborted || lose();

  /** @type {(path: string, options?: RequestInit) => Promise<any>} */
  async function post(path, options) {
    // Under the page's own referrer policy, some browsers would not name their origin.
    const answer = await fetch(path, { method: "POST", referrerPolicy: "same-origin", signal, ...options });
    if (!answer.ok) throw new Error(`the host answered ${answer.status}`);
    return answer.json();
  }

  async function listen() {
    let answer = await post("poll", { body: hello });
    path = answer.key ? `poll/${answer.key}` : "";
    for (let number = 1; !answer.closed && !signal.aborted; number++) {
      answer = await post(`${path}/next`);
      if (answer.update !== number || signal.aborted) break;
      queueMicrotask(receive.bind(null, answer)); // a fault in showing it is no fault of the connection
    }
    if (answer.closed) path = "";
    if (!signal.aborted) lose(answer.closed);
  }

  async function sendAll() {
    isSending = true;
    while (unsent.length) await post(`${path}/${++batches}`, { body: unsent.splice(0, MOST_IN_A_BATCH).join("\n") });
    isSending = false;
  }

  listen().catch(fail);
  return {
    send(text) {
      unsent.push(text);
      if (!isSending) sendAll().catch(fail);
    },
    close() {
      ending.abort();
      if (path) post(`${path}/end`, { signal: null, keepalive: true }).catch(() => null);
    },
  };
}
