// The held die over the tower, seen from above, and the breath that is left.

import { part } from "../dom.js";
import { state } from "../state.js";
import { viewOf } from "../table/camera.js";
import { verticesOf } from "../table/meshes.js";
import { camera, pieces } from "../table/table.js";
import { axesOf, dot, through } from "../table/vectors.js";

const INSET_PIXELS_A_MM = 8.4;
const OUTLINE_WAYS = 48;
const FLAT_MM = 0.01;
const inset = /** @type {HTMLCanvasElement} */ (part("inset"));

/** @param {{ id: string, pose?: Pose, breath: number }} [held] with a pose in place of the host's */
export function showInset(held) {
  inset.hidden = !held;
  const [paper, all] = [inset.getContext("2d"), pieces()];
  if (!held || !paper) return;
  const dice = [...(state.dice?.tower ?? []), held.id]
    .flatMap((id) => all.filter((piece) => piece.id === id))
    .map((die) => (die.id === held.id && held.pose ? { ...die, pose: held.pose } : die));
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
