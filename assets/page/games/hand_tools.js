// The buttons and keys for the piece in the hand. One table serves both, so a finger can do all that the keys can.

import { button } from "../controls.js";
import { line, make } from "../dom.js";
import { move } from "../link.js";
import { showAgain, state } from "../state.js";
import { ARROWS, arrowsWith, wayOf } from "../table/keys.js";
import { bringIntoView } from "../table/table.js";
import { centreOf } from "../table/vectors.js";
import { language, tr } from "../words.js";
import { aim, handle, heldPose, holding, isAimed, isLeaning, isPlacing, lean, nudge, putDown, turn } from "./held.js";

const FIRST_REPEAT_MS = 400;
const REPEAT_MS = 90;

/** What is chosen for one piece alone. */
export const chosen = {
  /** Whether the second page of tools is open. */
  more: false,
  snaps: true,
  stepMm: 1,
  /** Whether the piece stays where it has been nudged to, though the mouse moves. */
  pinned: false,
};
const USUAL = { ...chosen };
export const forgetChoices = () => Object.assign(chosen, USUAL);

/** @type {number | undefined} */
let sightAtPress;
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, () => (sightAtPress = state.grip?.sight), true);
}

/** Where it was when the press began. */
export function place(steady = false, sight = sightAtPress) {
  if (!isPlacing()) putDown(steady, sight);
}

export const putBack = () => move({ do: "put_back" });
export const putAway = () => move({ do: "stow" });

/** @type {(way: Pixel, mm: number) => void} */
export function nudgeBy([right, up], mm) {
  chosen.pinned = true;
  nudge(right * mm, up * mm);
  const pose = heldPose();
  if (pose) bringIntoView(centreOf(pose));
}

/** @typedef {{ text: string, icon: string, keys: string[], work(): void, repeats?: boolean, on?: boolean, disabled?: boolean }} Tool */

/** @type {(text: string, key: string, how: string, icon: string, repeats?: boolean) => Tool} */
const turning = (text, key, how, icon, repeats) => ({ text, keys: [key], work: () => turn(how), icon, repeats });

/** Their keys are the same as in the window. */
function tools() {
  return {
    upright: turning(tr("Upright"), "u", "upright", "M8 3h8v18H8z"),
    lying: turning(tr("Lying"), "l", "lying", "M3 11h18v8H3z"),
    quarter: turning(tr("Turn"), "r", "quarter", "M19 13a7 7 0 1 1-7-7h5M14 3l3 3-3 3"),
    tip: turning(tr("Tip over"), "t", "tip", "M4 8h7v12H4zM11 20h10M12 4c5 0 8 4 8 10M17 12l3 3 2-4"),
    left: turning(tr("15° left"), "q", "left", "M4 10c0 6 16 6 16 0M16 11l4-2 2 4", true),
    right: turning(tr("15° right"), "e", "right", "M20 10c0 6-16 6-16 0M8 11L4 9l-2 4", true),
    fineLeft: turning(tr("1° left"), "shift+q", "fine_left", "M8 14c3 1 6 0 8-2M12 11l4 1-1 4", true),
    fineRight: turning(tr("1° right"), "shift+e", "fine_right", "M16 14c-3 1-6 0-8-2M12 11l-4 1 1 4", true),
    tiltLeft: turning(tr("Tilt left"), "z", "tilt_left", "M5 6l7-3 6 15-7 3z", true),
    tiltRight: turning(tr("Tilt right"), "x", "tilt_right", "M19 6l-7-3-6 15 7 3z", true),
    lean: {
      text: tr("Lean"),
      keys: ["k"],
      work: () => lean(!isLeaning()),
      icon: "M16 4h5v17h-5zM3 18L12 5l4 3-9 13z",
      on: isLeaning(),
    },
    steady: {
      text: tr("Second hand"),
      keys: ["g"],
      work: () => place(true),
      icon: "M5 5h14v7H5zM7 21v-5h10v5",
      disabled: !isAimed() || state.hand?.steadying,
    },
    back: { text: tr("Put back"), keys: ["escape"], work: putBack, icon: "M8 5L4 9l4 4M4 9h11a5 5 0 0 1 0 10h-4" },
    away: {
      text: tr("Put away"),
      keys: ["delete", "backspace"],
      work: putAway,
      icon: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    },
    place: {
      text: tr("Place"),
      keys: ["enter", "space"],
      work: () => place(),
      icon: "M12 3v12M7 10l5 5 5-5M4 20h16",
      disabled: !isAimed() || isPlacing(),
    },
  };
}

/** @param {number} mm */
const inWords = (mm) => tr("{mm} mm", { mm: mm.toLocaleString(language) });

const stepsMm = () => [...new Set(Object.values(state.steps?.nudges ?? {}))];

/** @returns {Key[]} */
export function toolKeys() {
  const when = Boolean(holding());
  const steps = Object.entries(state.steps?.nudges ?? {});
  const nudges = stepsMm().map((mm) => ({
    keys: steps.flatMap(([held, each]) => (each === mm ? arrowsWith(held) : [])),
    does: tr("Move it by {length}", { length: inWords(mm) }),
    repeats: true,
    work: (/** @type {string} */ name) => nudgeBy(wayOf(name), mm),
  }));
  const others = Object.values(tools()).map((tool) => ({ ...tool, does: tool.text }));
  return [...nudges, ...others].map((key) => ({ ...key, when, work: (name) => isPlacing() || key.work(name) }));
}

/** @param {Omit<Tool, "keys"> & { does?: string, usual?: boolean }} tool */
function toolButton({ text, work, repeats, ...looks }) {
  const made = button(text, () => isPlacing() || work(), looks);
  made.toggleAttribute("data-repeats", Boolean(repeats));
  return made;
}

function nudgeButtons() {
  const texts = { left: tr("To the left"), right: tr("To the right"), up: tr("Farther"), down: tr("Nearer") };
  const icons = {
    left: "M19 12H5M11 6l-6 6 6 6",
    right: "M5 12h14M13 6l6 6-6 6",
    up: "M12 19V5M6 11l6-6 6 6",
    down: "M12 5v14M6 13l6 6 6-6",
  };
  const [left, right, up, down] = /** @type {const} */ (["left", "right", "up", "down"]).map((way) => ({
    text: texts[way],
    icon: icons[way],
    repeats: true,
    work: () => nudgeBy(ARROWS[way], chosen.stepMm),
  }));
  return { left, right, up, down };
}

function nextStep() {
  const steps = stepsMm();
  chosen.stepMm = steps[(steps.indexOf(chosen.stepMm) + 1) % steps.length] ?? chosen.stepMm;
  showAgain();
}

function switchSnapping() {
  chosen.snaps = !chosen.snaps;
  const pixel = isAimed() && !chosen.pinned && handle();
  if (pixel) aim(pixel, chosen.snaps);
  showAgain();
}

function turnThePage() {
  chosen.more = !chosen.more;
  showAgain();
}

/** @param {Child[]} ofTheGame */
function buttonsOfThePage(ofTheGame) {
  const all = tools();
  const more = {
    text: tr("More"),
    icon: "M4 11h2v2H4zM11 11h2v2h-2zM18 11h2v2h-2z",
    on: chosen.more,
    work: turnThePage,
  };
  if (!chosen.more) {
    const upper = [all.upright, all.lying, all.quarter, all.left, all.right, all.fineLeft, all.fineRight];
    return [...upper, all.lean, all.tip, all.back, all.tiltLeft, all.tiltRight, all.steady, more].map(toolButton);
  }
  const { left, right, up, down } = nudgeButtons();
  const step = { text: inWords(chosen.stepMm), does: "step", icon: "M3 8h18v8H3zM8 8v4M12 8v3M16 8v4", work: nextStep };
  const magnet = "M5 4v8a7 7 0 0 0 14 0V4h-4v8a3 3 0 0 1-6 0V4zM3 21L21 3";
  const snapping = { text: tr("No snapping"), icon: magnet, on: !chosen.snaps, work: switchSnapping };
  // The arrows lie as on a keyboard.
  const buttons = [step, up, snapping, all.fineLeft, all.fineRight, all.away, all.back, left, down, right];
  return [...buttons.map(toolButton), ...ofTheGame, toolButton(more)];
}

function howToPlace() {
  if (!matchMedia("(hover: hover)").matches) return tr("Tap where it should go, or drag it. Then press Place.");
  return chosen.pinned
    ? tr("Arrows: move it · Enter: place it · click: back to the mouse · ?: all keys")
    : tr("Click to place it · Shift: no snapping · right button: look around · ?: all keys");
}

/**
 * Null with an empty hand.
 * @param {Child[]} [ofTheGame] more buttons, for the second page
 */
export function handFooter(ofTheGame = []) {
  if (!holding()) return null;
  const words = [make("h2", {}, state.status?.title), line("p", state.hand?.advice || howToPlace())];
  const parts = [
    make("div.words", { "aria-live": "polite" }, words),
    make("div.hand-tools", {}, buttonsOfThePage(ofTheGame)),
    toolButton({ ...tools().place, usual: true }),
  ];
  return [make("div.hand", {}, parts)];
}

/** A button that is held is pressed again and again, and not once more when it is let go. */
addEventListener("pointerdown", ({ target }) => {
  const held = target instanceof Element && target.closest("[data-repeats]");
  if (!(held instanceof HTMLElement)) return;
  const [ended, swallowing] = [new AbortController(), new AbortController()];
  let timer = setTimeout(function repeat() {
    held.click();
    held.addEventListener("click", swallow, { capture: true, signal: swallowing.signal });
    timer = setTimeout(repeat, REPEAT_MS);
  }, FIRST_REPEAT_MS);
  function end() {
    clearTimeout(timer);
    ended.abort();
    addEventListener("pointerdown", () => swallowing.abort(), { capture: true, once: true });
  }
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { signal: ended.signal });
  held.addEventListener("pointerleave", end, { signal: ended.signal });
  held.addEventListener("contextmenu", (event) => event.preventDefault(), { signal: ended.signal });
});

/** @param {MouseEvent} click */
function swallow(click) {
  if (click.detail) click.stopImmediatePropagation();
}
