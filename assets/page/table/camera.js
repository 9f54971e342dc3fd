// A camera that orbits a point, as in render/camera.py. Screen points run from (−1, −1) at the bottom left to (1, 1).

import { kit } from "../kit.js";
import { bounds, clamped, dot, minus, plus, scaled, unit } from "./vectors.js";

const RADIANS = Math.PI / 180;
const TAN_HALF_VIEW = Math.tan((kit.field_of_view / 2) * RADIANS);
const LEAST_LOOK_DOWN = Math.sin(8 * RADIANS);

/**
 * Right, up and forward.
 * @param {Camera} camera
 * @returns {Vector[]}
 */
export function basisOf({ heading, pitch }) {
  const [x, y] = [Math.cos(heading * RADIANS), Math.sin(heading * RADIANS)];
  const [sin, cos] = [Math.sin(pitch * RADIANS), Math.cos(pitch * RADIANS)];
  return [
    [y, -x, 0],
    [x * sin, y * sin, cos],
    [x * cos, y * cos, -sin],
  ];
}

/** @param {Camera} camera */
export function eyeOf(camera) {
  return plus(camera.target, basisOf(camera)[2], -camera.distance);
}

/**
 * From the table's coordinates to clip space.
 * @param {Camera} camera
 * @param {number} aspect
 */
export function matrixOf(camera, aspect) {
  const [right, up, forward] = basisOf(camera).map((axis) => [...axis, -dot(axis, eyeOf(camera))]);
  const [near, far] = [camera.distance / 50, camera.distance * 50];
  const depth = forward.map(
    (value, index) => (value * (far + near) - (index === 3 ? 2 * far * near : 0)) / (far - near),
  );
  return [
    right.map((value) => value / (TAN_HALF_VIEW * aspect)),
    up.map((value) => value / TAN_HALF_VIEW),
    depth,
    forward,
  ];
}

/** @type {(camera: Camera, aspect: number, point: Vector) => Pixel} */
export function project(camera, aspect, point) {
  const [x, y, , w] = matrixOf(camera, aspect).map((row) => dot(row, point) + row[3]);
  return [x / w, y / w];
}

/** @type {(camera: Camera, aspect: number, onScreen: Pixel) => Vector} */
export function rayThrough(camera, aspect, [x, y]) {
  const [right, up, forward] = basisOf(camera);
  return unit(plus(plus(forward, right, x * TAN_HALF_VIEW * aspect), up, y * TAN_HALF_VIEW));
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
 * What is under that screen point stays there.
 * @type {(camera: Camera, aspect: number, onScreen: Pixel, factor: number) => Camera}
 */
export function zoomed(camera, aspect, [x, y], factor) {
  const [right, up] = basisOf(camera);
  const distance = clamped(camera.distance / factor, 90, 4000);
  const shift = (camera.distance - distance) * TAN_HALF_VIEW;
  const target = plus(plus(camera.target, right, shift * x * aspect), up, shift * y);
  return { ...camera, distance, target: [target[0], target[1], Math.max(target[2], 0)] };
}

/**
 * From the same direction, at the distance that shows every point with a margin around it.
 * @type {(camera: Camera, aspect: number, points: Vector[], margin: number) => Camera}
 */
export function framing(camera, aspect, points, margin) {
  const [low, high] = bounds(points);
  const [target, basis] = [scaled(plus(low, high), 0.5), basisOf(camera)];
  const distances = points.map((point) => {
    const [right, up, forward] = basis.map((axis) => dot(axis, minus(point, target)));
    return Math.max((Math.abs(right) + margin) / aspect, Math.abs(up) + margin) / TAN_HALF_VIEW - forward;
  });
  return { ...camera, target, distance: Math.max(...distances, 200) };
}

/** @type {(camera: Camera, goal: Camera, share: number) => Camera} */
export function towards(camera, goal, share) {
  const target = plus(camera.target, minus(goal.target, camera.target), share);
  return { ...camera, target, distance: camera.distance + share * (goal.distance - camera.distance) };
}
