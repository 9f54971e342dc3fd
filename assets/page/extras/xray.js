// The X-ray: its switch, its words, and its marks over the table. The host works out all that it shows.

import { iconButton } from "../controls.js";
import { make, part, show } from "../dom.js";
import { holding, pointedAt } from "../games/carrying.js";
import { send } from "../link.js";
import { showAgain, state } from "../state.js";
import { canvas } from "../table/canvas.js";
import { addKeys } from "../table/keyboard.js";
import { onlookers } from "../table/pointers.js";
import { afterFrames, drawSoon, own } from "../table/table.js";
import { tr } from "../words.js";
import { Ink } from "./xray/ink.js";
import { Room } from "./xray/room.js";
import { Sketch } from "./xray/sketch.js";

const EYE_ICON = "M2 12Q12 -0.5 22 12Q12 24.5 2 12zM9 12a3 3 0 1 0 6 0a3 3 0 1 0 -6 0";
/** @type {Pixel} */
const SYMBOL = [22, 16];
const sheet = /** @type {HTMLCanvasElement} */ (make("canvas.xray-ink", { hidden: true, "aria-hidden": "true" }));
const words = /** @type {HTMLElement} */ (make("div.xray-words", { hidden: true }));
let on = false;
/** @type {Xray | undefined} */
let worded;
let legendIsOpen = false;
let isThinned = false;
/** @type {string | null} by a tap, or by the mouse over it */
let touched = null;

const shownXray = () => (on ? state.xray : undefined);
const chosenPiece = () => holding() ?? touched ?? pointedAt() ?? null;

function toggle() {
  [on, touched] = [!on, null];
  send({ say: "show", what: "xray", on });
  follow();
  showAgain();
}

function toggleLegend() {
  legendIsOpen = !legendIsOpen;
  showWords();
  drawSoon();
}

/**
 * A finger's first tap on a piece only asks for its forces, since to take it might bring the tower down.
 * @type {(at: Touched | null, isTap: boolean) => boolean}
 */
function choose(at, isTap) {
  const [before, piece] = [touched, holding() ? null : at?.piece];
  touched = piece && shownXray()?.forces.some((force) => force.between.includes(piece)) ? piece : null;
  if (touched !== before) drawSoon();
  return isTap && !at?.mouse && touched !== null && touched !== before;
}

export function follow() {
  const xray = shownXray();
  own.glass = xray ? { ...xray.glass, ...state.may_xray } : null;
  if (holding()) touched = null;
  if (xray !== worded || !xray) showWords();
  worded = xray;
}

/** @returns {Child[]} */
export function controls() {
  const eye = iconButton("xray", tr("X-ray"), EYE_ICON, toggle);
  eye.setAttribute("aria-pressed", String(on));
  return [state.may_xray && eye];
}

function paint() {
  const xray = shownXray();
  sheet.hidden = !xray;
  if (!xray || !canvas.clientWidth) return;
  /** @type {Pixel} */
  const size = [canvas.clientWidth, canvas.clientHeight];
  const covering = [...part("table").querySelectorAll(".banner, .tag, button"), ...words.querySelectorAll("ul")];
  const sketch = new Sketch(new Ink(sheet, size, xray.glass.night), new Room(size, covering.map(boxOf)));
  sketch.draw(xray, chosenPiece());
  if (sketch.isThinned === isThinned) return;
  isThinned = sketch.isThinned;
  showWords();
}

/** @type {(element: Element) => import("./xray/room.js").Box} */
function boxOf(element) {
  const [{ left, top, right, bottom }, { x, y }] = [element.getBoundingClientRect(), canvas.getBoundingClientRect()];
  return [left - x, top - y, right - x, bottom - y];
}

/** They have a strip of their own below the table, whose height never changes. */
function showWords() {
  words.hidden = !(on && state.may_xray);
  part("table").classList.toggle("above-xray", !words.hidden);
  const xray = shownXray();
  if (!xray) return;
  const entries = xray.legend.map((entry) => make("li", {}, symbolOf(entry, xray.glass.night), textOf(entry)));
  const hint = xray.forces.length > 0 && make("li.hint", {}, tr("Tap a piece for its forces."));
  show(
    words,
    make("b", {}, xray.headline),
    make("button", { type: "button", click: toggleLegend, "aria-expanded": String(legendIsOpen) }, tr("Legend")),
    make("ul", { "data-open": legendIsOpen && entries.length > 0 }, entries, hint),
  );
}

/** @param {Xray["legend"][number]} entry */
function textOf({ stroke, text }) {
  return isThinned && stroke?.shape === "arrow" ? tr("{forces} (the greatest only)", { forces: text }) : text;
}

/** @type {(entry: Xray["legend"][number], night: Rgb) => Element} */
function symbolOf({ stroke, glazing }, night) {
  const symbol = /** @type {HTMLCanvasElement} */ (
    make("canvas", { "data-shows": JSON.stringify(stroke ?? glazing), "aria-hidden": "true" })
  );
  const [ink, [x, y]] = [new Ink(symbol, SYMBOL, night), SYMBOL.map((side) => side / 2)];
  if (glazing) ink.swatch(glazing, SYMBOL);
  if (stroke) {
    const half = stroke.shape === "centre" ? 0 : stroke.length / 2 || x - stroke.width;
    ink.draw(stroke, [x - half, y], [x + half, y]);
  }
  return symbol;
}

part("tags").before(sheet);
part("table").after(words);
afterFrames.push(paint);
onlookers.push(choose);
addKeys(() => [{ keys: ["i"], does: tr("X-ray"), when: Boolean(state.may_xray), work: toggle }]);
