// Which pieces cast shadows, and the view from the light that holds them, as in render/light.py.

import { kit } from "../kit.js";
import { viewOf } from "./camera.js";
import { cornersOf, meshOf } from "./meshes.js";
import { bounds, centreOf, dot, minus, plus, scaled } from "./vectors.js";

const LIT_SIGHTS = 3;
const LIT_SIGHTS_IF_ROLLING = 0.8;
const STEP_MM = 64;
const MARGIN_MM = 13;
const BLUR_MM = 4;

/**
 * A parallel view that just holds the pieces near the camera's target. Others that it holds cast their shadows too.
 * @param {Drawn[]} pieces
 * @param {Camera} camera
 */
export function lightOn(pieces, camera) {
  const [x, y, z] = scaled(kit.to_light, -1);
  const [heading, pitch] = [Math.atan2(y, x), Math.asin(-z)].map((radians) => (radians * 180) / Math.PI);
  const turned = new DOMMatrix()
    .scaleSelf(1, 1, -1)
    .multiplySelf(viewOf({ target: [0, 0, 0], distance: 0, heading, pitch }));
  const columns = turned.toFloat64Array();
  const axes = [0, 1, 2].map((row) => [columns[row], columns[4 + row], columns[8 + row]]);
  const seen = (/** @type {Vector} */ point) => /** @type {Vector} */ (axes.map((axis) => dot(axis, point)));
  const near = new Set(pieces.filter((piece) => isNear(piece, camera)));
  const [least, most] = bounds([camera.target, ...[...near].flatMap(cornersOf)].map(seen));
  const low = least.map((value) => Math.floor((value - MARGIN_MM) / STEP_MM) * STEP_MM);
  const high = most.map((value) => Math.ceil((value + MARGIN_MM) / STEP_MM) * STEP_MM);
  const wide = Math.max(high[0] - low[0], high[1] - low[1]) / 2;
  const [middle, half] = [low.map((value, axis) => (value + high[axis]) / 2), [wide, wide, (high[2] - low[2]) / 2]];
  const view = new DOMMatrix()
    .scaleSelf(...half.map((value) => 1 / value))
    .translateSelf(...middle.map((value) => -value))
    .multiplySelf(turned);
  const holds = (/** @type {Vector} */ point) =>
    seen(point).every((value, axis) => Math.abs(value - middle[axis]) < half[axis] - BLUR_MM);
  return { view, width: 2 * wide, casters: pieces.filter((piece) => near.has(piece) || cornersOf(piece).every(holds)) };
}

/** @type {(piece: Drawn, camera: Camera) => boolean} */
function isNear(piece, { target, distance }) {
  const [away, radius] = [Math.hypot(...minus(centreOf(piece.pose), target)), Math.hypot(...piece.size) / 2];
  const rolling = meshOf(piece).rolls && piece.pose[2] < radius + MARGIN_MM;
  return away < LIT_SIGHTS * distance && (!rolling || away - radius < LIT_SIGHTS_IF_ROLLING * distance);
}

/**
 * The rectangle on which their shadows fall.
 * @param {Drawn[]} casters
 */
export function under(casters) {
  const cast = casters.flatMap(cornersOf).map((corner) => plus(corner, kit.to_light, -corner[2] / kit.to_light[2]));
  const [low, high] = bounds(cast);
  const [[x, y], [length, width]] = [plus(low, high), minus(high, low)];
  return [x / 2, y / 2, length / 2 + BLUR_MM, width / 2 + BLUR_MM];
}
