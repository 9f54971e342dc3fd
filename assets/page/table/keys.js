// Finds and does the work of a pressed key. The list of keys that the page shows is made from the same tables.

/** @type {Record<string, string>} */
const NAMES = { " ": "space", ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };

/** @type {Record<string, Pixel>} to the right, and up */
export const ARROWS = { left: [-1, 0], right: [1, 0], up: [0, 1], down: [0, -1] };

/** @param {string} [held] such as "ctrl+" */
export const arrowsWith = (held = "") => Object.keys(ARROWS).map((arrow) => held + arrow);

/** @param {string} name such as "ctrl+left" */
export const wayOf = (name) => ARROWS[name.slice(name.lastIndexOf("+") + 1)];

/**
 * The first that has its name wins. If none has it with Shift, it counts without.
 * @param {KeyboardEvent} event
 * @param {Key[]} keys
 * @returns {Key | undefined} the one that has taken it
 */
export function pressKey(event, keys) {
  const held = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + (event.altKey ? "alt+" : "");
  const plain = NAMES[event.key] ?? event.key?.toLowerCase();
  for (const name of event.shiftKey ? [`${held}shift+${plain}`, held + plain] : [held + plain]) {
    const key = keys.find((each) => each.when !== false && each.keys.includes(name));
    if (!key) continue;
    event.preventDefault();
    if (key.repeats || !event.repeat) key.work(name);
    return key;
  }
  return undefined;
}
