// The way that the mouse has come. When it leaves the table for a button, the last stretch of that was no aim.

import { apart } from "./vectors.js";

const PAUSE_MS = 300;
const WOBBLE_PIXELS = 4;
const MOST_STEPS = 400;

export class Trail {
  /** @type {{ pixel: Pixel, time: number }[]} */
  #steps = [];

  /** @param {Pixel} pixel */
  add(pixel, time = performance.now()) {
    const last = this.#steps.at(-1);
    if (last && apart(last.pixel, pixel) < WOBBLE_PIXELS && time - last.time < PAUSE_MS) last.pixel = pixel;
    else this.#steps = [...this.#steps.slice(-MOST_STEPS), { pixel, time }];
  }

  /** @param {Pixel | null} [rest] the place that is meant until the mouse moves on */
  startAt(rest) {
    this.#steps = rest ? [{ pixel: rest, time: -Infinity }] : [];
  }

  /** Where it last paused or turned before it set out for the place at which it is now. */
  get start() {
    const steps = this.#steps;
    let index = steps.length - 1;
    const away = (/** @type {number} */ step) => apart(steps[step].pixel, steps[steps.length - 1].pixel);
    while (index > 0 && away(index - 1) > away(index) - WOBBLE_PIXELS) {
      index -= 1;
      if (steps[index + 1].time - steps[index].time >= PAUSE_MS) break;
    }
    return steps[index]?.pixel ?? null;
  }
}
