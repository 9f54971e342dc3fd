// A die in one's own hand. It sways here, and the host is told at which tick what was done, so delay changes nothing.

import { button } from "../controls.js";
import { make } from "../dom.js";
import { move, stream } from "../link.js";
import { showAgain, state } from "../state.js";
import { beforeFrames, camera, drawSoon, own, pieces } from "../table/table.js";
import { minus } from "../table/vectors.js";
import { tr } from "../words.js";
import { Arm } from "./arm.js";
import { showInset } from "./inset.js";

const LEAST_HELD_TICKS = 30; // the second half of a double tap must not drop the die
const MOST_GAP_TICKS = 6; // between two messages: the host's hand goes only as far as it has been told

/** @typedef {{ id: string, arm: Arm, aim: Pixel, toldAt: number, clock: number, drawnAt: number, open: boolean }} Hand */

/** @type {Hand | null} */
let hand = null;
/** @type {Set<string>} the keys and buttons that steady the hand just now */
const steadiers = new Set();
const isSteadied = () => steadiers.size > 0;

/** @param {string} [die] by default, any that fits */
export function pickUp(die) {
  move({ do: "pick_up", die, tick: 0 });
}

export function followHand() {
  const { held, sway } = state;
  if (hand && (hand.id !== held?.id || !sway)) {
    own.poses.delete(hand.id);
    steadiers.delete("button");
    hand = null;
  }
  if (held && sway && !hand) {
    const arm = new Arm(sway);
    hand = { id: held.id, arm, aim: arm.aim, toldAt: 0, clock: 0, drawnAt: performance.now(), open: false };
  }
  if (!hand) showInset(held);
}

beforeFrames.push((now) => {
  if (!hand || !state.held) return;
  const { id, arm } = hand;
  if (!hand.open) {
    tell(hand);
    goOn(hand, now, state.held.ticks);
    drawSoon();
  }
  const [, , , ...rotation] = pieces().find((piece) => piece.id === id)?.pose ?? [0, 0, 0, 0, 0, 0, 1];
  const pose = /** @type {Pose} */ ([...minus(arm.position, state.offset ?? [0, 0, 0]), ...rotation]);
  own.poses.set(id, pose);
  showInset({ id, pose, breath: arm.breath });
});

/**
 * The arm heeds an aim only as it is sent, so that both sides heed it at the same tick.
 * @param {Hand} hand
 */
function tell(hand) {
  const { arm } = hand;
  const isNew = hand.aim !== arm.aim || isSteadied() !== arm.steadying;
  if (!isNew && arm.ticks - hand.toldAt < MOST_GAP_TICKS) return;
  stream(() => {
    [arm.aim, arm.steadying, hand.toldAt] = [hand.aim, isSteadied(), arm.ticks];
    return { say: "move", command: { do: "aim", aim_mm: arm.aim, steady: arm.steadying, tick: arm.ticks } };
  });
}

/**
 * @param {Hand} hand
 * @param {number} now
 * @param {[number, number]} ticks those that the host would still accept
 */
function goOn(hand, now, [earliest, latest]) {
  const clock = hand.clock + (now - hand.drawnAt) / 1000 / hand.arm.sway.tick_s;
  // If the host has given up waiting, get well ahead of it again.
  hand.clock = clock < earliest ? (earliest + latest) / 2 : Math.min(clock, latest);
  hand.drawnAt = now;
  while (hand.arm.ticks + 1 <= hand.clock) hand.arm.step();
}

/**
 * As the player sees it. The hand follows the pointer's motion, not its place, so the die never jumps.
 * @type {(right: number, away: number) => void}
 */
export function shiftAim(right, away) {
  if (!hand) return;
  const [[x, y], angle] = [hand.aim, (camera.heading * Math.PI) / 180];
  const [awayX, awayY] = [Math.cos(angle), Math.sin(angle)];
  hand.aim = hand.arm.withinReach([x + right * awayY + away * awayX, y - right * awayX + away * awayY]);
}

/** @param {string} by */
export const isSteadiedBy = (by) => steadiers.has(by);

/** @type {(by: string, on: boolean) => void} */
export function steady(by, on) {
  if (on) steadiers.add(by);
  else steadiers.delete(by);
}

/** At the tick that was last drawn. The die stays there until the host's has caught up. */
export function letGo() {
  if (!hand || hand.open || hand.arm.ticks < LEAST_HELD_TICKS) return;
  hand.open = true;
  move({ do: "let_go", tick: hand.arm.ticks });
  showAgain();
}

export function putBack() {
  if (!hand?.open) move({ do: "withdraw" });
}

/** Steady and Let go act on the press, not the click: a browser gives no click while another finger is down. */
export function aimingButtons() {
  const [calm, loosen] = [() => steady("button", true), () => steady("button", false)];
  const holding = { pointerdown: calm, pointerup: loosen, pointercancel: loosen, pointerleave: loosen };
  /** @param {Event} event */
  const byKey = (event) =>
    /** @type {KeyboardEvent} */ (event).key === " " && steady("button", event.type === "keydown");
  // Or lifting the finger would press whichever button has taken this one's place.
  const touchstart = (/** @type {Event} */ event) => event.preventDefault();
  /** @param {Event} event it comes even while the button is too new for a press, and steadying does no harm */
  function calmAtOnce(event) {
    touchstart(event);
    calm();
  }
  const pressed = { type: "button", touchstart, disabled: hand?.open };
  return [
    make(
      "button.held",
      { ...pressed, ...holding, touchstart: calmAtOnce, keydown: byKey, keyup: byKey, blur: loosen },
      tr("Steady"),
    ),
    button(tr("Put back"), putBack, { disabled: hand?.open }),
    make("button.held.usual", { ...pressed, pointerdown: letGo, click: letGo }, tr("Let go")),
  ];
}
