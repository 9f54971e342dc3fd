// What is under a pointer.

import { pieces, pixelOf, rayAt } from "./table.js";
import { axesOf, centreOf, dot, minus, plus } from "./vectors.js";

const FINGER_PIXELS = 24; // a finger that misses a piece's middle by less still means it

/**
 * How far along the ray it enters the box; infinite if it does not.
 * @type {(box: Drawn, eye: Vector, direction: Vector) => number}
 */
function entry({ pose, size }, eye, direction) {
  const spans = axesOf(pose).map((axis, index) => {
    const [start, rate] = [dot(axis, minus(eye, centreOf(pose))), dot(axis, direction)];
    return [-0.5, 0.5].map((side) => (side * size[index] - start) / rate);
  });
  const enters = Math.max(...spans.map((span) => Math.min(...span)));
  return enters > 0 && enters <= Math.min(...spans.map((span) => Math.max(...span))) ? enters : Infinity;
}

/** @type {(pixel: Pixel, byFinger: boolean) => Pick<Touched, "piece" | "point">} */
export function pick(pixel, byFinger) {
  const { eye, direction } = rayAt(pixel);
  const solid = pieces().filter((piece) => !piece.ghost);
  const [hit] = solid.map((piece) => ({ piece, at: entry(piece, eye, direction) })).sort((a, b) => a.at - b.at);
  if (hit && hit.at < Infinity) return { piece: hit.piece.id, point: plus(eye, direction, hit.at) };
  const misses = solid.map(({ id, pose }) => {
    const [x, y] = pixelOf(centreOf(pose));
    return { id, by: Math.hypot(x - pixel[0], y - pixel[1]) };
  });
  const [near] = misses.filter(({ by }) => byFinger && by < FINGER_PIXELS).sort((a, b) => a.by - b.by);
  return { piece: near?.id ?? null, point: direction[2] < -0.05 ? plus(eye, direction, -eye[2] / direction[2]) : null };
}
