// The keys at the table: those of the extras come first, then the game's, then the camera's.

import { part } from "../dom.js";
import { tr } from "../words.js";
import { pressKey } from "./keys.js";
import { cameraKeys } from "./looking.js";
import { lookAnew } from "./table.js";

/** @type {(() => Key[])[]} */
const extras = [];

/** @param {() => Key[]} keys */
export function addKeys(keys) {
  extras.push(keys);
}

/** @type {() => Record<"extras" | "game" | "camera", Key[]>} */
export let keyTables = () => ({ extras: [], game: [], camera: [] });

function pressUsual() {
  const usual = part("moves").querySelector("button.usual:enabled");
  if (usual instanceof HTMLElement) usual.click();
}

/**
 * @param {() => Handling | undefined} handling
 * @param {View} view
 */
export function listenToKeys(handling, view) {
  keyTables = () => ({
    extras: extras.flatMap((keys) => keys()),
    game: [
      ...(handling()?.keys?.() ?? []),
      { keys: ["space", "enter"], does: tr("Press the yellow button"), work: pressUsual },
    ],
    camera: [...cameraKeys(view), { keys: ["f"], does: tr("Show the whole table"), work: lookAnew }],
  });
  /** @type {Map<string, Key>} */
  const held = new Map();

  addEventListener("keydown", (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    if (target.closest("input, select") || part("game").hidden || document.querySelector("dialog[open]")) return;
    const control = target.closest("button, a, summary");
    if (control && [" ", "Enter"].includes(event.key)) return;
    const { extras, game, camera } = keyTables();
    const key = event.defaultPrevented ? undefined : pressKey(event, [...extras, ...game, ...camera]);
    if (key?.release) held.set(event.code, key);
    // Whoever plays on the table by keys means the table with the next Enter, too.
    else if (key && game.includes(key) && control instanceof HTMLElement) control.blur();
  });

  /** @param {string} code */
  function release(code) {
    held.get(code)?.release?.();
    held.delete(code);
  }
  addEventListener("keyup", (event) => release(event.code));
  addEventListener("blur", () => [...held.keys()].forEach(release));
}
