// What fingers, the mouse and the keys do at a table where pieces are built: choose one, take it, carry it, place it.

import { accept, button } from "../controls.js";
import { onChange, poses, showAgain, state } from "../state.js";
import { canvas } from "../table/canvas.js";
import { neighbour, next } from "../table/choosing.js";
import { arrowsWith, wayOf } from "../table/keys.js";
import { beforeFrames, bringIntoView, own, pixelOf } from "../table/table.js";
import { Trail } from "../table/trail.js";
import { apart, centreOf, clamped } from "../table/vectors.js";
import { tr } from "../words.js";
import { chosen, forgetChoices, nudgeBy, place, putAway, putBack, toolKeys } from "./hand_tools.js";
import { aim, angle, followHeld, handle, heldPose, holding, isAimed, isPlacing, pickUp } from "./held.js";

export { handFooter } from "./hand_tools.js";
export { holding } from "./held.js";

const ABOVE_FINGER_PIXELS = 36; // or the finger would hide it
const RISES_FROM_PIXELS = 40; // of a drag, so that a short one stays exact
const SECOND_FINGER_MS = 100;
const REACH_PIXELS = 80; // a drag from farther off looks around
const RIM_PIXELS = 100; // a mouse that first shows farther inside has leapt there, and is not just crossing

/** @typedef {{ choices(): string[], use?(piece: string): boolean, hasTool?(): boolean }} Builder */

/** @type {Builder} */
let game = { choices: () => [] };
/** @type {{ piece: string, byKeys: boolean } | null} */
let cursor = null;
/** @type {Pixel | null} */
let mouseAt = null;
/** @type {string | null} */
let heldBefore = null;
/** Whether Shift is held. */
let loose = false;
const trail = new Trail();

/** The choice under the mouse or the keys' cursor. */
export const pointedAt = () => (cursor && !holding() && game.choices().includes(cursor.piece) ? cursor.piece : null);

/** @type {(piece: string | null | undefined, byKeys?: boolean) => void} */
function pointAt(piece, byKeys = false) {
  const [before, pose] = [cursor, poses.get(piece ?? "")];
  cursor = piece && game.choices().includes(piece) ? { piece, byKeys } : null;
  if (byKeys && pose) bringIntoView(centreOf(pose));
  if (before?.piece !== cursor?.piece || before?.byKeys !== cursor?.byKeys) showAgain();
}

/** After any update. */
export function followHand() {
  own.keepsView = true;
  followHeld();
  showCursor();
}

function showCursor() {
  const [held, pointed] = [holding(), state.outcome ? null : pointedAt()];
  if (held !== heldBefore) {
    if (heldBefore) forgetChoices();
    trail.startAt(null);
    cursor = null;
    own.keepsStill = Boolean(held);
    heldBefore = held;
  }
  const onCursor = pointed && cursor?.byKeys ? { on: pointed, text: tr("Enter: choose it") } : null;
  Object.assign(own, { pointed, tag: held && caption() ? { on: held, text: caption() } : onCursor });
}
onChange(showCursor);
beforeFrames.push(showCursor);

function caption() {
  const { outlook, measures = [] } = state.grip ?? {};
  const degrees = angle();
  const first = [outlook, degrees === null ? "" : `${degrees}°`].filter(Boolean).join(" · ");
  return (chosen.pinned || chosen.more ? [outlook, ...measures] : [first]).filter(Boolean).join("\n") || first;
}

/** @type {(piece: string, pixel?: Pixel) => void} */
function choose(piece, pixel) {
  if (game.use?.(piece)) return;
  pickUp(piece, pixel);
  if (!pixel) nudgeBy([0, 0], 0); // which gives it a place to start from
}

/** @type {(pixel: Pixel, shift: boolean) => void} */
function aimAt(pixel, shift) {
  if (chosen.pinned) {
    chosen.pinned = false;
    showAgain();
  }
  aim(pixel, chosen.snaps && !shift);
}

/** @param {Pixel} pixel */
const depthInTheTable = ([x, y]) => Math.min(x, y, canvas.clientWidth - x, canvas.clientHeight - y);

/**
 * A finger moves the piece on from where it is, and it stays in the hand. The mouse carries it, and drops it.
 * @type {(from: Touched, start: Pixel | null, cancel: () => void) => Drag}
 */
function carry(from, start, cancel) {
  const piece = holding();
  const holdsIt = () => holding() === piece && !isPlacing();
  return {
    move({ pixel, shift }) {
      const [x, y] = pixel;
      const rise = from.mouse ? 0 : clamped(apart(from.pixel, pixel) - RISES_FROM_PIXELS, 0, ABOVE_FINGER_PIXELS);
      const [right, down] = start && !from.mouse ? [start[0] - from.pixel[0], start[1] - from.pixel[1]] : [0, -rise];
      if (holdsIt()) aimAt([x + right, y + down], shift);
    },
    end({ mouse, pixel }) {
      if (mouse && holdsIt()) depthInTheTable(pixel) >= 0 ? place(false, state.grip?.sight) : cancel();
    },
    cancel: () => holdsIt() && cancel(),
  };
}

/** @param {Touched} from */
function dragOfTheHeld(from) {
  const [start, pose] = [isAimed() ? handle() : null, heldPose()];
  const places = start && pose ? [start, pixelOf(centreOf(pose))] : [from.pixel];
  if (isPlacing() || places.every((pixel) => apart(pixel, from.pixel) > REACH_PIXELS)) return null;
  return carry(from, start, () => start && aimAt(start, false));
}

/** @type {Handling["hover"]} */
function hover(at, exit) {
  const [entered, stirred] = [at && !mouseAt, !at || !mouseAt || apart(at.pixel, mouseAt) > 0];
  mouseAt = at?.pixel ?? null;
  if (!holding()) {
    if (stirred && (at || !cursor?.byKeys)) pointAt(at?.piece);
    return;
  }
  if (chosen.pinned || isPlacing()) return;
  if (at) {
    if (entered) trail.startAt(isAimed() && depthInTheTable(at.pixel) < RIM_PIXELS ? handle() : null);
    trail.add(at.pixel, at.time);
    loose = at.shift;
  }
  const meant = at?.pixel ?? (exit && trail.meant(exit.pixel, exit.time));
  if (!at) trail.startAt(null);
  if (meant) aim(meant, chosen.snaps && !loose);
}

/** @param {boolean} on */
function loosen(on) {
  loose = on;
  if (mouseAt && holding() && !chosen.pinned && !isPlacing()) aim(mouseAt, chosen.snaps && !on);
}

/**
 * By its button, which asks first if it would take a partner's work away.
 * @param {string} deed
 */
function rewind(deed) {
  const offer = state.status?.offers.find(({ send }) => Object(send.command).do === deed);
  if (offer) accept(offer);
}

/** @returns {Key[]} */
function keys() {
  const [ids, pointed] = [holding() ? [] : game.choices(), pointedAt()];
  const choosing = { when: ids.length > 0, repeats: true };
  const onCursor = { when: Boolean(pointed && cursor?.byKeys) };
  const among = tr("A piece in the hand");
  function removePointed() {
    if (pointed) pickUp(pointed);
    putAway();
  }
  return [
    {
      keys: arrowsWith(),
      does: tr("Go from piece to piece"),
      work: (name) => pointAt(neighbour(ids, pointed, wayOf(name)), true),
      ...choosing,
    },
    {
      keys: ["n", "shift+n"],
      does: tr("Next or previous piece"),
      work: (name) => pointAt(next(ids, pointed, name === "n" ? 1 : -1), true),
      ...choosing,
    },
    { keys: ["enter", "space"], does: tr("Choose that piece"), work: () => pointed && choose(pointed), ...onCursor },
    { keys: ["escape"], does: tr("Choose none"), work: () => pointAt(null), ...onCursor },
    {
      keys: ["delete", "backspace"],
      does: tr("Put away"),
      when: Boolean(pointed) && !game.hasTool?.(),
      work: removePointed,
    },
    ...toolKeys().map((key) => ({ ...key, among, work: (/** @type {string} */ name) => pressedAt(key, name) })),
    { keys: ["shift"], does: tr("No snapping"), among, work: () => loosen(true), release: () => loosen(false) },
    { keys: ["escape"], does: tr("Put back"), among, when: Boolean(state.hand), work: putBack },
    { keys: ["ctrl+z"], does: tr("Undo"), work: () => rewind("undo") },
    { keys: ["ctrl+shift+z"], does: tr("Redo"), work: () => rewind("redo") },
  ];
}

/**
 * Whoever turns a piece by a key has the mouse where the piece is meant to be.
 * @type {(key: Key, name: string) => void}
 */
function pressedAt(key, name) {
  if (mouseAt) trail.confirm(mouseAt);
  key.work(name);
}

/**
 * @param {Builder} ownPart which pieces can be chosen, and whether a tool of the game's deals with them
 * @returns {Required<Pick<Handling, "tap" | "drag" | "hover" | "keys">>}
 */
export function builder(ownPart) {
  /** @type {<Given extends unknown[], Result>(work: (...given: Given) => Result) => (...given: Given) => Result} */
  const inThisGame =
    (work) =>
    (...given) => {
      game = ownPart;
      return work(...given);
    };
  return { tap: inThisGame(tap), drag: inThisGame(drag), hover: inThisGame(hover), keys: inThisGame(keys) };
}

/** @param {Touched} at */
function tap({ piece, pixel, mouse, shift }) {
  if (isPlacing()) return;
  if (holding()) {
    const places = mouse && !chosen.pinned;
    aimAt(pixel, shift);
    if (places) place();
  } else if (piece && game.choices().includes(piece)) {
    choose(piece, pixel);
  }
}

/** @param {Touched} from */
function drag(from) {
  if (holding()) return dragOfTheHeld(from);
  if (game.hasTool?.() || !from.piece || !game.choices().includes(from.piece)) return null;
  return takingDrag(from.piece, from);
}

/**
 * It waits a moment for a second finger, so that one who means to zoom lifts nothing out of the tower.
 * @type {(piece: string, from: Touched) => Drag}
 */
function takingDrag(piece, from) {
  /** @type {Drag | null} */
  let carrying = null;
  let latest = from;
  const dueIn = () => (from.mouse ? 0 : from.time + SECOND_FINGER_MS - performance.now());
  const timer = setTimeout(() => carrying ?? begin().move(latest), dueIn());
  function begin() {
    pickUp(piece, from.pixel);
    carrying = carry(from, null, putBack);
    return carrying;
  }
  return {
    move(at) {
      latest = at;
      if (carrying || dueIn() <= 0) (carrying ?? begin()).move(at);
    },
    end(at) {
      if (!carrying) begin().move(latest);
      carrying?.end?.(at);
    },
    cancel() {
      clearTimeout(timer);
      carrying?.cancel?.();
    },
  };
}

export const putBackButton = () => button(tr("Put back"), putBack);
