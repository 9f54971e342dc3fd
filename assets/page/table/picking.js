// What is under a pointer.

import { boxOf, meshOf, placeOf } from "./meshes.js";
import { pieces, projection, rayAt } from "./table.js";
import { apart, centreOf, cross, dot, minus, plus } from "./vectors.js";

const FINGER_PIXELS = 24; // a finger that misses a piece's middle by less still means it
const SEAM = 1e-6; // triangles overlap by this share, so that no ray slips between two

/**
 * How far along the ray it enters the piece; infinite if it does not.
 * @type {(piece: Drawn, eye: Vector, direction: Vector) => number}
 */
export function entry(piece, eye, direction) {
  const [{ axes, middle }, mesh] = [boxOf(piece), meshOf(piece)];
  const [start, rate] = [minus(eye, middle), direction].map(
    (way) => /** @type {Vector} */ (axes.map((axis, index) => (2 * dot(axis, way)) / piece.size[index])),
  );
  const spans = start.map((from, index) => [-1, 1].map((side) => (side - from) / rate[index]));
  if (Math.max(...spans.map((span) => Math.min(...span))) > Math.min(...spans.map((span) => Math.max(...span))))
    return Infinity;
  let nearest = Infinity;
  for (let first = 0; first < mesh.triangles.length; first += 3) {
    const corners = [0, 1, 2].map((corner) => placeOf(mesh, mesh.triangles[first + corner]));
    nearest = Math.min(nearest, meeting(corners, start, rate));
  }
  return nearest;
}

/**
 * With a triangle's outer side, by Möller and Trumbore.
 * @type {(corners: Vector[], start: Vector, rate: Vector) => number}
 */
function meeting([a, b, c], start, rate) {
  const [one, other, arm] = [minus(b, a), minus(c, a), minus(start, a)];
  const [across, lever] = [cross(rate, other), cross(arm, one)];
  const facing = dot(one, across);
  const [u, v, along] = [dot(arm, across) / facing, dot(rate, lever) / facing, dot(other, lever) / facing];
  return facing > 0 && along > 0 && Math.min(u, v, 1 - u - v) > -SEAM ? along : Infinity;
}

/** @type {(pixel: Pixel, byFinger: boolean) => Pick<Touched, "piece" | "point">} */
export function pick(pixel, byFinger) {
  const { eye, direction } = rayAt(pixel);
  const solid = pieces().filter((piece) => !piece.ghost);
  const passesNear = (/** @type {Drawn} */ { pose, size }) =>
    Math.hypot(...cross(minus(centreOf(pose), eye), direction)) < Math.hypot(...size);
  const [hit] = solid
    .filter(passesNear)
    .map((piece) => ({ piece, at: entry(piece, eye, direction) }))
    .sort((a, b) => a.at - b.at);
  if (hit && hit.at < Infinity) return { piece: hit.piece.id, point: plus(eye, direction, hit.at) };
  const pixelOf = projection();
  const misses = byFinger ? solid.map(({ id, pose }) => ({ id, by: apart(pixelOf(centreOf(pose)), pixel) })) : [];
  const [near] = misses.filter(({ by }) => by < FINGER_PIXELS).sort((a, b) => a.by - b.by);
  return { piece: near?.id ?? null, point: direction[2] < -0.05 ? plus(eye, direction, -eye[2] / direction[2]) : null };
}
