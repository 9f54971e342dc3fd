// A camera that orbits a point, as in render/orbit.py. Screen points run from (−1, −1) at the bottom left to (1, 1).

import { kit } from "../kit.js";
import { bounds, clamped, minus, plus, scaled, through } from "./vectors.js";

const RADIANS = Math.PI / 180;
const TAN_HALF_VIEW = Math.tan((kit.field_of_view / 2) * RADIANS);
const LEAST_LOOK_DOWN = Math.sin(8 * RADIANS);
const NEAREST_MM = 60;
const FARTHEST_MM = 12000;

/**
 * From the table's coordinates to the eye's: right, up and back.
 * @param {Camera} camera
 */
export function viewOf({ target, distance, heading, pitch, tilt = [0, 0, 1, 0] }) {
  return new DOMMatrix()
    .translateSelf(0, 0, -distance)
    .rotateAxisAngleSelf(1, 0, 0, pitch - 90)
    .rotateAxisAngleSelf(0, 0, 1, 90 - heading)
    .rotateAxisAngleSelf(...tilt)
    .translateSelf(...scaled(target, -1));
}

/** @type {(camera: Camera, seen: Vector) => Vector} */
const onTable = (camera, seen) => through(viewOf(camera).inverse(), seen);

/** @param {Camera} camera */
export const eyeOf = (camera) => onTable(camera, [0, 0, 0]);

/**
 * From the table's coordinates to clip space.
 * @param {Camera} camera
 * @param {number} aspect
 */
export function matrixOf(camera, aspect) {
  const [near, far] = [camera.distance / 50, camera.distance * 50];
  const depth = { m33: (far + near) / (near - far), m43: (2 * far * near) / (near - far), m34: -1, m44: 0 };
  const lens = DOMMatrix.fromMatrix({ m11: 1 / (TAN_HALF_VIEW * aspect), m22: 1 / TAN_HALF_VIEW, ...depth });
  return lens.multiplySelf(viewOf(camera));
}

/** @type {(camera: Camera, aspect: number, onScreen: Pixel) => Vector} */
export function rayThrough(camera, aspect, [x, y]) {
  const way = minus(onTable(camera, [x * TAN_HALF_VIEW * aspect, y * TAN_HALF_VIEW, -1]), eyeOf(camera));
  return scaled(way, 1 / Math.hypot(...way));
}

/**
 * The heading of a level line that runs from one ray towards another.
 * @param {Vector} from
 * @param {Vector} to
 */
export function headingBetween(from, to) {
  // Near the horizon, all level lines look alike; they are then taken as seen from a little higher.
  const [first, second] = [from, to].map((ray) => minus(ray, [0, 0, Math.max(from[2] + LEAST_LOOK_DOWN, 0)]));
  const [x, y] = minus(scaled(first, second[2]), scaled(second, first[2]));
  return (Math.atan2(y, x) / RADIANS + 360) % 360;
}

/** @type {(camera: Camera, left: number, down: number) => Camera} */
export function orbited(camera, left, down) {
  return { ...camera, heading: (camera.heading + left + 360) % 360, pitch: clamped(camera.pitch + down, 2, 89) };
}

/**
 * The table follows a drag of this much, in halves of the picture's height.
 * @type {(camera: Camera, right: number, up: number) => Camera}
 */
export function panned(camera, right, up) {
  const half = camera.distance * TAN_HALF_VIEW;
  const [x, y, z] = onTable(camera, [-right * half, -up * half, -camera.distance]);
  // A target that would sink into the table slides along it instead.
  const nearer = Math.min(z, 0) / Math.max(Math.tan(camera.pitch * RADIANS), LEAST_LOOK_DOWN);
  const [cos, sin] = [Math.cos(camera.heading * RADIANS), Math.sin(camera.heading * RADIANS)];
  return { ...camera, target: [x + nearer * cos, y + nearer * sin, Math.max(z, 0)] };
}

/**
 * The same picture, but with the target as far away as that point, so that zooming and panning hold on to it.
 * @type {(camera: Camera, point: Vector) => Camera}
 */
export function focusedAt(camera, point) {
  const distance = clamped(-through(viewOf(camera), point)[2], NEAREST_MM, FARTHEST_MM);
  const target = onTable(camera, [0, 0, -distance]);
  return target[2] < 0 ? camera : { ...camera, distance, target };
}

/**
 * What is under that screen point stays there.
 * @type {(camera: Camera, aspect: number, onScreen: Pixel, factor: number) => Camera}
 */
export function zoomed(camera, aspect, [x, y], factor) {
  const distance = clamped(camera.distance / factor, NEAREST_MM, FARTHEST_MM);
  const shift = (camera.distance - distance) * TAN_HALF_VIEW;
  const target = onTable(camera, [shift * x * aspect, shift * y, -camera.distance]);
  return { ...camera, distance, target: [target[0], target[1], Math.max(target[2], 0)] };
}

/**
 * From the same direction, at the distance that shows every point with a margin around it.
 * @type {(camera: Camera, aspect: number, points: Vector[], margin: number) => Camera}
 */
export function framing(camera, aspect, points, margin) {
  const [low, high] = bounds(points);
  const target = scaled(plus(low, high), 0.5);
  const view = viewOf({ ...camera, target, distance: 0 });
  const distances = points.map((point) => {
    const [right, up, back] = through(view, point);
    return Math.max((Math.abs(right) + margin) / aspect, Math.abs(up) + margin) / TAN_HALF_VIEW + back;
  });
  return { ...camera, target, distance: Math.max(...distances, 200) };
}

/** @type {(camera: Camera, goal: Camera, share: number) => Camera} */
export function towards(camera, goal, share) {
  const target = plus(camera.target, minus(goal.target, camera.target), share);
  return { ...camera, target, distance: camera.distance + share * (goal.distance - camera.distance) };
}
