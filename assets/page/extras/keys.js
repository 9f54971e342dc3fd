// The list of the keys that work at the table.

import { button, closeDialog, iconButton, openDialog } from "../controls.js";
import { make, part } from "../dom.js";
import { showAgain } from "../state.js";
import { addKeys, keyTables } from "../table/keyboard.js";
import { ARROWS } from "../table/keys.js";
import { tr } from "../words.js";

const ICON = "M3 6h18v12H3zM7 10h.01M11 10h.01M15 10h.01M17 10h.01M8 14h8";
let hasKeyboard = matchMedia("(any-hover: hover)").matches;

// A tablet may have one too. One on the screen types only into fields.
addEventListener("keydown", ({ target }) => {
  if (hasKeyboard || target instanceof HTMLInputElement) return;
  hasKeyboard = true;
  showAgain();
});

addKeys(() => [{ keys: ["?", "f1"], does: tr("This list"), work: showKeys }]);

/** @param {string} name such as "ctrl+left" */
function spelt(name) {
  /** @type {Record<string, string>} */
  const words = {
    ctrl: tr("Ctrl"),
    alt: "Alt",
    shift: tr("Shift"),
    space: tr("Space"),
    enter: tr("Enter"),
    escape: "Esc",
    delete: tr("Del"),
    backspace: "⌫",
    arrows: tr("arrows"),
    left: "←",
    right: "→",
    up: "↑",
    down: "↓",
  };
  return name.replace(/\w+/g, (word) => words[word] ?? word[0].toUpperCase() + word.slice(1));
}

/**
 * All four arrows are named as one.
 * @param {string[]} names
 */
function shortened(names) {
  const short = names.map((name) => {
    const held = name.slice(0, name.lastIndexOf("+") + 1);
    const arrows = Object.keys(ARROWS).map((arrow) => held + arrow);
    return arrows.includes(name) && arrows.every((arrow) => names.includes(arrow)) ? `${held}arrows` : name;
  });
  return [...new Set(short)];
}

/** @type {(heading: string, keys: Key[]) => Element} */
function listOf(heading, keys) {
  const once = new Map(keys.map((key) => [[key.keys, key.does].join(), key]));
  const rows = [...once.values()].flatMap((key) => [
    make(
      "dt",
      {},
      shortened(key.keys).map((name) => make("kbd", {}, spelt(name))),
    ),
    make("dd", {}, key.does),
  ]);
  return make("section", {}, make("h2", {}, heading), make("dl", {}, rows));
}

function showKeys() {
  const { extras, game, camera } = keyTables();
  const taken = game.flatMap((key) => key.keys);
  const free = camera.map((key) => ({ ...key, keys: key.keys.filter((name) => !taken.includes(name)) }));
  const tab = { keys: ["tab"], does: tr("Go from button to button"), work() {} };
  const playing = [...game, tab].map((key) => ({ among: tr("Playing"), ...key }));
  const all = [...playing, ...[...free, ...extras].map((key) => ({ among: tr("Looking"), ...key }))];
  const headings = [...new Set(all.map((key) => key.among))];
  const lists = headings.map((heading) =>
    listOf(
      heading,
      all.filter((key) => key.among === heading),
    ),
  );
  openDialog(make("div.keys", { tabindex: 0 }, lists), button(tr("Close"), closeDialog));
  part("dialog").firstElementChild?.classList.add("wide");
}

export function follow() {}

/** @returns {Child[]} */
export function controls() {
  return [hasKeyboard && iconButton("key-list", tr("Keys"), ICON, showKeys)];
}
