// Points and boxes. The matrices are the browser's own DOMMatrix, which knows neither sums nor quaternions.

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => plus(a, b, -1);

/** @type {(a: Vector, factor: number) => Vector} */
export const scaled = (a, factor) => plus([0, 0, 0], a, factor);

/** @type {(value: number, low: number, high: number) => number} */
export const clamped = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(pose: Pose) => Vector} */
export const centreOf = ([x, y, z]) => [x, y, z];

/** @type {(matrix: DOMMatrix, point: Vector) => Vector} */
export function through(matrix, point) {
  const { x, y, z, w } = matrix.transformPoint(new DOMPoint(...point));
  return [x / w, y / w, z / w];
}

/**
 * The lowest and the highest value along each axis.
 * @param {Vector[]} points
 */
export function bounds(points) {
  /** @type {(most: typeof Math.min) => Vector} */
  const extreme = (most) => /** @type {Vector} */ ([0, 1, 2].map((axis) => most(...points.map((each) => each[axis]))));
  return [extreme(Math.min), extreme(Math.max)];
}

/**
 * From a piece's own coordinates to the table's.
 * @param {Pose} pose
 */
export function placeOf([atX, atY, atZ, x, y, z, w]) {
  const degrees = (360 / Math.PI) * Math.atan2(Math.hypot(x, y, z), w);
  return new DOMMatrix().translateSelf(atX, atY, atZ).rotateAxisAngleSelf(x, y, z, degrees);
}

/** @param {{ pose: Pose, size: Vector }} box */
export function cornersOf({ pose, size }) {
  const [place, sides] = [placeOf(pose).scaleSelf(...size), [-0.5, 0.5]];
  return sides.flatMap((x) => sides.flatMap((y) => sides.map((z) => through(place, [x, y, z]))));
}

/**
 * That share of the way, turning the shorter way round.
 * @type {(from: Pose, to: Pose, share: number) => Pose}
 */
export function between(from, to, share) {
  const way = Math.sign(from.slice(3).reduce((sum, value, index) => sum + value * to[index + 3], 0)) || 1;
  return /** @type {Pose} */ (
    to.map((value, index) => share * value + (1 - share) * from[index] * (index < 3 ? 1 : way))
  );
}
