// A die in the hand: aiming, steadying and letting go, with a view from above.

import { make, part } from "../dom.js";
import { move, stream } from "../link.js";
import { state } from "../state.js";
import { viewOf } from "../table/camera.js";
import { camera, pieces } from "../table/table.js";
import { cornersOf, through } from "../table/vectors.js";
import { tr } from "../words.js";

const LEAST_HELD_MS = 250; // the second half of a double tap must not drop the die
const INSET_PIXELS_A_MM = 8.4;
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
  dice.forEach((die, level) => {
    const lid = cornersOf(die).filter((corner) => corner[2] > die.pose[2]);
    const bearing = (/** @type {Vector} */ corner) => Math.atan2(corner[0] - die.pose[0], corner[1] - die.pose[1]);
    paper.beginPath();
    for (const corner of lid.sort((a, b) => bearing(a) - bearing(b))) {
      const [right, away] = through(fromAbove, corner);
      paper.lineTo(inset.width / 2 + right * INSET_PIXELS_A_MM, inset.width / 2 - away * INSET_PIXELS_A_MM);
    }
    paper.closePath();
    paper.fillStyle = ["#46e17846", "#f6f1e4"][dice.length - 1 - level] ?? "#6e665e";
    paper.fill();
  });
  Object.assign(paper, { strokeStyle: "#46e178", lineWidth: 4, fillStyle: "#e0a83c" });
  paper.stroke();
  paper.fillRect(20, inset.height - 30, (inset.width - 40) * held.breath, 12);
}
