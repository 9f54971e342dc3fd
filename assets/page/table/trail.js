// The way that the mouse has come. When it leaves the table for a button, the last stretch of that was no aim.

import { apart } from "./vectors.js";

const PAUSE_MS = 300;
const PAUSE_STEPS = 4;
const LEAP_MS = 50;
const WOBBLE_PIXELS = 4;
const MOST_STEPS = 400;

export class Trail {
  /** @type {{ came: Pixel, time: number, pixel: Pixel }[]} where and when it came, and where it then wobbled to */
  #steps = [];
  /** @type {Pixel | null} */
  #before = null;

  /** @type {(pixel: Pixel, time: number) => void} */
  add(pixel, time) {
    const last = this.#steps.at(-1);
    if (last && apart(last.came, pixel) < WOBBLE_PIXELS && Math.abs(time - last.time) < PAUSE_MS) last.pixel = pixel;
    else this.#steps = [...this.#steps.slice(-MOST_STEPS), { came: pixel, time, pixel }];
  }

  /** @param {Pixel | null} meant what was meant until now */
  startAt(meant) {
    [this.#steps, this.#before] = [[], meant];
  }

  /**
   * Where it last paused or turned before it set out to leave.
   * @param {number} leftAt
   */
  meant(leftAt) {
    const [steps, last] = [this.#steps, this.#steps.at(-1)];
    if (!last) return this.#before;
    const away = steps.map(({ pixel }) => apart(pixel, last.pixel));
    let turn = steps.length - 1;
    while (turn > 0 && away[turn - 1] >= away[turn]) turn -= 1;
    const stays = steps.map(({ time }, index) => (steps[index + 1]?.time ?? leftAt) - time).slice(turn);
    // A page that stutters hears of the mouse seldom, and that is no pause.
    const usual = [...stays].sort((a, b) => a - b)[(stays.length - 1) >> 1];
    const pause = stays.map((ms) => ms >= Math.max(PAUSE_MS, PAUSE_STEPS * usual)).lastIndexOf(true);
    const start = turn + Math.max(pause, 0);
    // A pen leaps to a place and on to a button, with no way in between.
    if (start >= steps.length - 2 && leftAt - last.time >= LEAP_MS) return last.pixel;
    const onlyCrossed = start === 0 && stays[0] < PAUSE_MS;
    return (onlyCrossed && this.#before) || steps[start].pixel;
  }
}
