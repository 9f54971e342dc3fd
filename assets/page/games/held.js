// The piece in one's own hand. The host works out its pose. Until its answer is here, the page shows a guess:
// the last answer, changed by each gesture that is still under way.

import { delivered, send, stream } from "../link.js";
import { poses, showAgain, state } from "../state.js";
import { cornersOf } from "../table/meshes.js";
import { pick } from "../table/picking.js";
import { beforeFrames, camera, drawSoon, own, pixelOf, rayAt } from "../table/table.js";
import { apart, axesOf, between, centreOf, clamped, dot, minus, plus, shifted, turned } from "../table/vectors.js";

const SETTLE_MS = 110; // from a guess into the host's pose
const PATIENCE_MS = 2000; // a gesture that the host has got but dropped is never answered
const NEAR_PIXELS = 30; // a shorter move keeps the piece at its level, whatever is behind it
const SAME_LEVEL_MM = 2;
const GRAZING = -0.1; // a flatter ray would race over a level plane
/** @type {Vector} */
const UP = [0, 0, 1];

/** @typedef {{ pixel: Pixel, camera: Camera, eye: Vector, direction: Vector, point: Vector | null }} Aim */
/** @typedef {{ message: Message, serial: number, step: string, aim?: Aim, guess?(pose: Pose): Pose }} Gesture */

let serial = 0;
/** @type {Gesture[]} */
let unanswered = [];
/** @type {Aim | null} */
let answeredAim = null;
/** @type {{ goal: Pose, from: Pose, offset: Vector, began: number } | null} */
let settling = null;

/** @param {string} say */
const underWay = (say) => unanswered.filter(({ message }) => message.say === say).pop();

/** The piece's id, from the moment at which it is touched. */
export const holding = () => state.hand?.held ?? /** @type {string} */ (underWay("pick_up")?.message.piece) ?? null;

export const isPlacing = () => Boolean(underWay("put_down"));
export const isAimed = () => Boolean(state.hand?.aimed || underWay("aim") || underWay("nudge"));
export const isLeaning = () => Boolean(underWay("lean")?.message.on ?? state.hand?.leaning);

/** Of its longer side, as far as it has one. */
export function angle() {
  const turns = unanswered.map(({ message }) => state.steps?.turns[String(message.how)] ?? 0);
  const known = state.grip?.angle ?? null;
  return known === null ? null : ((Math.round(turns.reduce((sum, each) => sum + each, known)) % 180) + 180) % 180;
}

// Gestures

/** @type {(message: Message, more?: Partial<Gesture>) => void} */
function tell(message, more = {}) {
  const looksBefore = [holding(), isAimed()].join();
  const numbered = { ...message, serial: ++serial };
  unanswered.push({ message, serial, step: stepOfTheGame(), ...more });
  if (message.say === "aim") stream(() => numbered);
  else {
    send(numbered);
    delivered().then((arrived) => setTimeout(giveUp, arrived ? PATIENCE_MS : 0, numbered.serial));
  }
  const goal = guessed();
  if (settling && goal) settling = { ...settling, goal, from: more.guess ? goal : settling.from };
  showHeld();
  drawSoon();
  if (message.say !== "aim" || looksBefore !== [holding(), isAimed()].join()) showAgain();
}

/** @param {number} last the serial up to which no answer is awaited any more */
function giveUp(last) {
  if (!unanswered.some(({ serial }) => serial <= last)) return;
  unanswered = unanswered.filter(({ serial }) => serial > last);
  followHeld();
  showAgain();
}

/** The host drops what was meant for an earlier one. */
const stepOfTheGame = () => String(state.moment?.slice(0, -1));

/** @type {(pixel: Pixel) => Aim} */
const aimAt = (pixel) => ({ pixel, camera, ...rayAt(pixel), point: pick(pixel, false).point });

/** @type {(aim: Aim, snap?: boolean) => Message} */
const pointer = ({ eye, direction }, snap = true) => ({ say: "aim", eye_mm: eye, direction, snap });

/**
 * One from the table is gripped where it was touched.
 * @type {(piece: string, pixel?: Pixel) => void}
 */
export function pickUp(piece, pixel) {
  own.held = piece; // so that the aim goes through it
  answeredAim = pixel ? aimAt(pixel) : null;
  tell({ say: "pick_up", piece, at: answeredAim && pointer(answeredAim) });
}

/** @type {(pixel: Pixel, snap: boolean) => void} */
export function aim(pixel, snap) {
  const at = aimAt(pixel);
  tell(pointer(at, snap), { aim: at });
}

/**
 * Along the table's axes that are nearest to the player's right and away, as in the window.
 * @type {(right_mm: number, away_mm: number) => void}
 */
export function nudge(right_mm, away_mm) {
  const heading_deg = 90 * Math.round(camera.heading / 90);
  const [x, y] = levelWay(heading_deg);
  const guess = (/** @type {Pose} */ pose) =>
    shifted(pose, [right_mm * y + away_mm * x, away_mm * y - right_mm * x, 0]);
  tell({ say: "nudge", right_mm, away_mm, heading_deg }, { guess });
}

/** @param {string} how */
export function turn(how) {
  const away = levelWay(camera.heading);
  tell({ say: "turn", how, heading_deg: camera.heading }, { guess: (pose) => standingOn(pose, how, away) });
}

/** @param {boolean} on */
export const lean = (on) => tell({ say: "lean", on });

/** @type {(steady: boolean, sight: number | undefined) => void} */
export const putDown = (steady, sight) => tell({ say: "put_down", steady, sight });

// Guessing

/** @type {(degrees: number) => Vector} */
const levelWay = (degrees) => [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180), 0];

/** @param {Pose} pose */
function bottomOf(pose) {
  const look = state.looks?.[holding() ?? ""];
  return look ? Math.min(...cornersOf({ ...look, pose }).map((corner) => corner[2])) : pose[2];
}

/** @type {(pose: Pose, how: string, away: Vector) => Pose} */
function turnedAs(pose, how, away) {
  const [rotation, degrees] = [state.grip?.rotations?.[how], state.steps?.turns[how]];
  if (rotation) return [...centreOf(pose), ...rotation];
  if (degrees) return turned(pose, UP, degrees);
  const tilt = how === "tip" ? 90 : (state.steps?.tilts[how] ?? 0);
  const [axis] = axesOf(pose).sort((a, b) => Math.abs(dot(b, away)) - Math.abs(dot(a, away)));
  return turned(pose, axis, tilt * Math.sign(dot(axis, away)));
}

/**
 * Turned, on the same floor.
 * @type {typeof turnedAs}
 */
function standingOn(pose, how, away) {
  const after = turnedAs(pose, how, away);
  return shifted(after, [0, 0, bottomOf(pose) - bottomOf(after)]);
}

/**
 * It keeps what snapping and the grip have added, unless the pointer has gone to another level.
 * @type {(pose: Pose, from: Aim | null, to: Aim) => Pose}
 */
function movedBy(pose, from, to) {
  const [bottom, centre] = [bottomOf(pose), centreOf(pose)];
  const isNear = from && from.camera === to.camera && apart(from.pixel, to.pixel) < NEAR_PIXELS;
  const isLevel = from?.point && to.point && Math.abs(from.point[2] - to.point[2]) < SAME_LEVEL_MM;
  if (to.point && !isNear && !isLevel) return shifted(pose, minus(to.point, [pose[0], pose[1], bottom]));
  if (!from) return pose;
  const height = clamped(from.point?.[2] ?? bottom, bottom, 2 * pose[2] - bottom);
  const isFromAbove = [from, to].every(({ eye, direction }) => direction[2] < GRAZING && eye[2] > height);
  const [start, end] = [from, to].map(({ eye, direction }) =>
    plus(eye, direction, isFromAbove ? (height - eye[2]) / direction[2] : Math.hypot(...minus(centre, eye))),
  );
  return shifted(pose, minus(end, start));
}

/** The aim to which the last known pose belongs, if one does. */
function anchor() {
  if (state.hand?.held) return state.grip?.by_pointer ? answeredAim : null;
  // Only the host knows whether a piece is gripped where it was touched, or comes from the supply.
  return answeredAim && { ...answeredAim, point: null };
}

function guessed() {
  const known = (state.hand?.held && state.grip?.pose) || poses.get(holding() ?? "");
  if (!known) return null;
  const lastAim = underWay("aim");
  return unanswered.reduce((pose, gesture) => {
    if (gesture.aim) return gesture === lastAim ? movedBy(pose, anchor(), gesture.aim) : pose;
    const isOverruled = gesture.message.say === "nudge" && gesture.serial < (lastAim?.serial ?? 0);
    return isOverruled ? pose : (gesture.guess?.(pose) ?? pose);
  }, known);
}

// Showing

/** After any update. */
export function followHeld() {
  const [now, answered, before] = [performance.now(), state.grip?.answered ?? Infinity, looksOfTheTools()];
  answeredAim = unanswered.filter(({ serial, aim }) => aim && serial <= answered).pop()?.aim ?? answeredAim;
  unanswered = unanswered.filter(({ serial, step }) => serial > answered && step === stepOfTheGame());
  const [goal, from] = [guessed(), own.held === holding() && own.poses.get(own.held ?? "")];
  if (!holding()) [answeredAim, unanswered] = [null, []];
  if (!goal || !from) settling = null;
  else if (goal.join() !== settling?.goal.join()) {
    settling = { goal, from, offset: minus(centreOf(from), centreOf(goal)), began: now };
  }
  showHeld();
  drawSoon();
  if (before !== looksOfTheTools()) showAgain();
}

const looksOfTheTools = () => [holding(), isAimed(), isPlacing(), isLeaning()].join();

function showHeld() {
  own.poses.delete(own.held ?? "");
  own.held = holding();
  const goal = settling?.goal ?? guessed();
  if (!own.held || !goal) {
    settling = null;
    return;
  }
  const left = settling ? Math.max(1 - (performance.now() - settling.began) / SETTLE_MS, 0) ** 2 : 0;
  if (!settling || !left) {
    own.poses.set(own.held, goal);
    return;
  }
  const turning = between(goal, settling.from, left);
  own.poses.set(own.held, shifted(turning, minus(plus(centreOf(goal), settling.offset, left), centreOf(turning))));
  drawSoon();
}

beforeFrames.push(showHeld);

/** Where it is shown. */
export const heldPose = () => own.poses.get(own.held ?? "");

/** The pixel from which a drag moves it on: the last aim, or its foot if it or the camera has moved since. */
export function handle() {
  const last = unanswered.filter(({ aim, message }) => aim || message.say === "nudge").pop();
  const [at, pose] = [last ? last.aim : anchor(), heldPose()];
  if (at?.camera === camera) return at.pixel;
  return pose ? pixelOf([pose[0], pose[1], bottomOf(pose)]) : null;
}
