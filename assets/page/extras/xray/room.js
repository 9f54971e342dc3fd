// Finds room for labels, as render/xray/placing.py does: near what they name, and never on each other.

import { clamped } from "../../table/vectors.js";

/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */

const WAYS = Array.from({ length: 12 }, (_, step) => [Math.cos((step * Math.PI) / 6), -Math.sin((step * Math.PI) / 6)]);
const COST_OF_COVERING = 250; // as for a leader that is longer by so many pixels

/** @type {(a: Box, b: Box) => number} */
function overlap(a, b) {
  const along = (/** @type {number} */ axis) => Math.min(a[axis + 2], b[axis + 2]) - Math.max(a[axis], b[axis]);
  return Math.max(along(0), 0) * Math.max(along(1), 0);
}

/** @type {(pixels: Pixel[], margin?: number) => Box} */
export function boxAround(pixels, margin = 0) {
  const [xs, ys] = [0, 1].map((axis) => pixels.map((pixel) => pixel[axis]));
  return [Math.min(...xs) - margin, Math.min(...ys) - margin, Math.max(...xs) + margin, Math.max(...ys) + margin];
}

export class Room {
  /**
   * @param {Pixel} size
   * @param {Box[]} taken
   */
  constructor(size, taken) {
    this.size = size;
    this.taken = taken;
    /** @type {Box[]} better left in sight */
    this.avoided = [];
  }

  /** @param {Pixel} pixel */
  holds([x, y]) {
    return x >= 0 && y >= 0 && x <= this.size[0] && y <= this.size[1];
  }

  /**
   * At one of these distances; null if there is no room.
   * @type {(anchor: Pixel, size: Pixel, style: { gaps: number[], shyness: number }) => Box | null}
   */
  place(anchor, [width, height], { gaps, shyness }) {
    /** @type {Box | null} */
    let best = null;
    let least = Infinity;
    for (const gap of this.holds(anchor) ? gaps : []) {
      for (const [x, y] of gap < least ? WAYS : []) {
        const left = anchor[0] + x * gap + ((clamped(2 * x, -1, 1) - 1) * width) / 2;
        const top = anchor[1] + y * gap + ((clamped(2 * y, -1, 1) - 1) * height) / 2;
        /** @type {Box} */
        const box = [left, top, left + width, top + height];
        if (!this.holds([left, top]) || !this.holds([box[2], box[3]])) continue;
        if (this.taken.some((other) => overlap(box, other))) continue;
        const covered = this.avoided.reduce((sum, other) => sum + overlap(box, other), 0) / (width * height);
        const cost = gap + shyness * COST_OF_COVERING * Math.sqrt(Math.min(covered, 2));
        if (cost < least) [best, least] = [box, cost];
      }
    }
    if (best) this.taken.push(best);
    return best;
  }
}
