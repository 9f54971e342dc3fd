// A press counts only for what its player can have seen. A button that has just appeared, moved or changed its meaning
// takes none, and neither do the table and the keys for the usual move just after the game has moved on.

import { state } from "./state.js";

const ARMING_MS = 400; // longer than a double tap, and than the time it takes to stop a finger
const UNARMED = "aria-disabled";
const MARKS_OF_A_STEP = 3; // of a moment; the last one changes with every brick

/** @typedef {{ meaning: string, box: number[], armed: boolean }} Spot */

/** @type {Map<HTMLButtonElement, Spot>} the buttons within reach */
let spots = new Map();
let table = { meaning: "", armed: false };
/** @type {{ meaning: string, armed: boolean } | null} the button on which a press began, until its click */
let pressed = null;

export const tableIsArmed = () => table.armed;

/** @param {HTMLButtonElement} button */
function meaningOf(button) {
  return button.dataset.does ?? button.getAttribute("aria-label") ?? `${button.dataset.key} ${button.textContent}`;
}

/**
 * Left, top, width and height, as if nothing were scrolled.
 * @param {HTMLElement} element
 */
function boxOf(element) {
  const box = [0, 0, element.offsetWidth, element.offsetHeight];
  for (let each = /** @type {Element | null} */ (element); each instanceof HTMLElement; each = each.offsetParent) {
    box[0] += each.offsetLeft;
    box[1] += each.offsetTop;
  }
  return box;
}

/** @type {(before: number[], now: number[]) => boolean} */
function staysInPlace([left, top, width, height], now) {
  const [x, y] = [now[0] + now[2] / 2, now[1] + now[3] / 2];
  return left <= x && x <= left + width && top <= y && y <= top + height;
}

/**
 * The time counts from when it is drawn.
 * @template {{ armed: boolean }} Fresh
 * @param {Fresh} fresh
 */
function armLater(fresh) {
  const arm = () => {
    fresh.armed = true;
    markButtons();
  };
  requestAnimationFrame(() => setTimeout(arm, ARMING_MS));
  return fresh;
}

function markButtons() {
  for (const [button, spot] of spots) {
    if (spot.armed) button.removeAttribute(UNARMED);
    else button.setAttribute(UNARMED, "true");
  }
}

/** After any change of the screen, or of the moment. */
export function survey() {
  const dialog = [...document.querySelectorAll("dialog[open]")].pop();
  const before = [...spots.values()];
  spots = new Map();
  for (const button of (dialog ?? document).querySelectorAll("button")) {
    if (!button.offsetWidth) continue;
    const [meaning, box] = [meaningOf(button), boxOf(button)];
    const known = before.find((spot) => spot.meaning === meaning && staysInPlace(spot.box, box));
    spots.set(button, known ? Object.assign(known, { box }) : armLater({ meaning, box, armed: false }));
  }
  markButtons();
  const meaning = `${state.moment?.slice(0, MARKS_OF_A_STEP)} ${dialog?.id} ${document.querySelector("main[hidden]")?.id}`;
  if (meaning !== table.meaning) table = armLater({ meaning, armed: false });
}

/** @param {Event} event */
const buttonOf = (event) => (event.target instanceof Element ? event.target.closest("button") : null);

/** @param {Event} event */
function refuse(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Element | null} button */
const isUnarmed = (button) => button instanceof HTMLButtonElement && spots.get(button)?.armed === false;

/** @param {PointerEvent} event */
function guardPress(event) {
  const button = buttonOf(event);
  pressed = button && { meaning: meaningOf(button), armed: !isUnarmed(button) };
  if (isUnarmed(button)) refuse(event);
}

/** @param {MouseEvent} event */
function guardClick(event) {
  const [button, byPointer] = [buttonOf(event), event.detail > 0];
  if (!button || (!byPointer && document.activeElement instanceof HTMLInputElement)) return; // Enter in a form
  const beganAmiss = byPointer && pressed && (!pressed.armed || pressed.meaning !== meaningOf(button));
  pressed = null;
  if (byPointer) button.blur(); // or Space would press it again
  if (beganAmiss || isUnarmed(button)) refuse(event);
}

/** @param {KeyboardEvent} event */
function guardKey(event) {
  const target = event.target instanceof Element ? event.target : null;
  if (![" ", "Enter"].includes(event.key) || target?.closest("input, select, summary")) return;
  const button = buttonOf(event) ?? document.querySelector("#moves .usual");
  if (event.repeat || !table.armed || isUnarmed(button)) refuse(event);
}

/** @type {{ event: Event, moment: Moment | undefined } | null} the end of the last press */
let release = null;

function notePresses() {
  /** @type {Map<number, Moment | undefined>} */
  const began = new Map();
  addEventListener("pointerdown", (event) => began.set(event.pointerId, state.moment), true);
  /** @param {PointerEvent} event */
  const end = (event) => {
    release = { event, moment: began.get(event.pointerId) };
    began.delete(event.pointerId);
  };
  addEventListener("pointerup", end, true);
  addEventListener("pointercancel", end, true);
  addEventListener("click", (event) => release && event.detail && Object.assign(release, { event }), true);
}

/** What was on the screen when the press that is being dealt with began; without a press, what is there now. */
export function momentSeen() {
  return (release?.event.eventPhase && release.moment) || state.moment;
}

export function guardPresses() {
  notePresses();
  addEventListener("pointerdown", guardPress, true);
  addEventListener("click", guardClick, true);
  addEventListener("keydown", guardKey, true);
  const attributeFilter = ["hidden", "open", "data-does", "aria-label"];
  /** @param {MutationRecord} change */
  const mayMoveButtons = ({ target }) => !(target instanceof Element && target.closest("#tags, #stroke"));
  const watcher = new MutationObserver((changes) => changes.some(mayMoveButtons) && survey());
  watcher.observe(document.body, { subtree: true, childList: true, attributeFilter });
  addEventListener("resize", survey);
}
