// A die in the hand: aiming, steadying and letting go, with a view from above.

import { make, part } from "../dom.js";
import { move, stream } from "../link.js";
import { state } from "../state.js";
import { viewOf } from "../table/camera.js";
import { verticesOf } from "../table/meshes.js";
import { camera, pieces } from "../table/table.js";
import { axesOf, dot, through } from "../table/vectors.js";
import { tr } from "../words.js";

const LEAST_HELD_MS = 250; // the second half of a double tap must not drop the die
const INSET_PIXELS_A_MM = 8.4;
const OUTLINE_WAYS = 48;
const FLAT_MM = 0.01;
const inset = /** @type {HTMLCanvasElement} */ (part("inset"));

/** @type {{ id: string, unsent: Pixel, steady: boolean, since: number } | null} */
let hand = null;

export function followHand() {
  const { held, dice } = state;
  if (!held || !dice?.aiming) hand = null;
  else if (held.id !== hand?.id) hand = { id: held.id, unsent: [0, 0], steady: false, since: performance.now() };
  inset.hidden = !held;
  if (held) paintInset(held);
}

/**
 * As the player sees it. The hand follows the pointer's motion, not its place, so the die never jumps.
 * @type {(right: number, away: number) => void}
 */
export function shiftAim(right, away) {
  if (!hand) return;
  hand.unsent = [hand.unsent[0] + right, hand.unsent[1] + away];
  tell();
}

/** @param {boolean} on */
export function steady(on) {
  if (hand && hand.steady !== on) {
    hand.steady = on;
    tell();
  }
}

function tell() {
  const told = hand;
  if (!told) return;
  stream(() => {
    const [right_mm, away_mm] = told.unsent;
    told.unsent = [0, 0];
    return { say: "nudge", right_mm, away_mm, heading_deg: camera.heading, steady: told.steady };
  });
}

export function letGo() {
  if (hand && performance.now() - hand.since > LEAST_HELD_MS) {
    move({ do: "let_go" });
    hand.since = performance.now();
  }
}

/** They act on the press, not the click: a browser gives no click while another finger is down. */
export function aimingButtons() {
  const [calm, loosen] = [() => steady(true), () => steady(false)];
  const holding = { pointerdown: calm, pointerup: loosen, pointercancel: loosen, pointerleave: loosen };
  // Or lifting the finger would press whichever button has taken this one's place.
  const touchstart = (/** @type {Event} */ event) => event.preventDefault();
  return [
    make("button.large", { type: "button", ...holding, touchstart }, tr("Steady")),
    make("button", { type: "button", click: () => move({ do: "withdraw" }) }, tr("Put back")),
    make("button.large.usual", { type: "button", pointerdown: letGo, click: letGo, touchstart }, tr("Let go")),
  ];
}

/** @param {NonNullable<Sections["held"]>} held */
function paintInset(held) {
  const [paper, all] = [inset.getContext("2d"), pieces()];
  const dice = [...(state.dice?.tower ?? []), held.id].flatMap((id) => all.filter((piece) => piece.id === id));
  if (!paper) return;
  const [x, y] = dice.at(-2)?.pose ?? [0, 0];
  const fromAbove = viewOf({ ...camera, target: [x, y, 0], pitch: 90 });
  paper.clearRect(0, 0, inset.width, inset.height);
  /** @type {(points: Vector[], paint: string) => void} */
  const fill = (points, paint) => {
    paper.beginPath();
    for (const corner of outlineOf(points)) {
      const [right, away] = through(fromAbove, corner);
      paper.lineTo(inset.width / 2 + right * INSET_PIXELS_A_MM, inset.width / 2 - away * INSET_PIXELS_A_MM);
    }
    paper.closePath();
    paper.fillStyle = paint;
    paper.fill();
  };
  dice.forEach((die, level) => {
    const [vertices, below] = [verticesOf(die), dice.length - 1 - level];
    fill(vertices, ["#46e17846", "#bab2a4"][below] ?? "#6e665e");
    if (below === 1) fill(topFlat(die, vertices), "#f6f1e4");
  });
  Object.assign(paper, { strokeStyle: "#46e178", lineWidth: 4, fillStyle: "#e0a83c" });
  paper.stroke();
  paper.fillRect(20, inset.height - 30, (inset.width - 40) * held.breath, 12);
}

/**
 * From above.
 * @param {Vector[]} points
 */
function outlineOf(points) {
  return Array.from({ length: OUTLINE_WAYS }, (_, step) => {
    const angle = (2 * Math.PI * step) / OUTLINE_WAYS;
    const way = [Math.cos(angle), Math.sin(angle), 0];
    return points.reduce((farthest, point) => (dot(way, point) > dot(way, farthest) ? point : farthest));
  });
}

/**
 * What the next die can stand on.
 * @type {(die: Drawn, vertices: Vector[]) => Vector[]}
 */
function topFlat(die, vertices) {
  const [upright] = axesOf(die.pose).sort((a, b) => Math.abs(b[2]) - Math.abs(a[2]));
  const heights = vertices.map((vertex) => Math.sign(upright[2]) * dot(upright, vertex));
  const top = Math.max(...heights);
  return vertices.filter((_, index) => heights[index] > top - FLAT_MM);
}
