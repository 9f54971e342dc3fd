// The way that the mouse has come. When it leaves the table for a button, the last stretch of that was no aim.

import { apart } from "./vectors.js";

const PAUSE_MS = 300;
const WOBBLE_PIXELS = 4;
const MOST_STEPS = 400;

export class Trail {
  /** @type {{ came: Pixel, time: number, pixel: Pixel }[]} where and when it came, and where it then wobbled to */
  #steps = [];
  /** @type {Pixel | null} */
  #before = null;

  /** @param {Pixel} pixel */
  add(pixel) {
    const [last, time] = [this.#steps.at(-1), performance.now()];
    if (last && apart(last.came, pixel) < WOBBLE_PIXELS && time - last.time < PAUSE_MS) last.pixel = pixel;
    else this.#steps = [...this.#steps.slice(-MOST_STEPS), { came: pixel, time, pixel }];
  }

  /** @param {Pixel | null} meant what was meant until now */
  startAt(meant) {
    [this.#steps, this.#before] = [[], meant];
  }

  /** Where it last paused or turned before it set out for the place at which it is now. */
  get start() {
    const steps = this.#steps;
    const away = steps.map(({ pixel }) => apart(pixel, steps[steps.length - 1].pixel));
    for (let index = steps.length - 2; index >= 0; index--) {
      const paused = steps[index + 1].time - steps[index].time >= PAUSE_MS;
      const turned = index > 0 && away[index - 1] < away[index];
      if (paused || turned) return steps[index].pixel;
    }
    return this.#before ?? steps[0]?.pixel ?? null;
  }
}
