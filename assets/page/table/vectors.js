// Points and poses. Cameras use the browser's DOMMatrix, but with it for each piece too a frame took 1.6 ms, not 0.3.

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => plus(a, b, -1);

/** @type {(a: Vector, factor: number) => Vector} */
export const scaled = (a, factor) => plus([0, 0, 0], a, factor);

/** @type {(a: readonly number[], b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(value: number, low: number, high: number) => number} */
export const clamped = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(a: Pixel, b: Pixel) => number} */
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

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
 * A posed piece's own x, y and z.
 * @param {Pose} pose
 * @returns {Vector[]}
 */
export function axesOf([, , , x, y, z, w]) {
  const s = 2 / (x * x + y * y + z * z + w * w);
  return [
    [1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
    [s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)],
    [s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)],
  ];
}

/**
 * About its centre, counter-clockwise as seen from the axis's tip.
 * @type {(pose: Pose, axis: Vector, degrees: number) => Pose}
 */
export function turned([x, y, z, i, j, k, w], axis, degrees) {
  const half = (degrees * Math.PI) / 360;
  const [turn, cos] = [scaled(axis, Math.sin(half)), Math.cos(half)];
  const parts = plus(plus(cross(turn, [i, j, k]), turn, w), [i, j, k], cos);
  return [x, y, z, ...parts, cos * w - dot(turn, [i, j, k])];
}

/** @type {(pose: Pose, way: Vector) => Pose} */
export const shifted = ([x, y, z, i, j, k, w], way) => [...plus([x, y, z], way), i, j, k, w];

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
