// The way that the mouse has come. When it leaves the table for a button, the last stretch of that was no aim.

import { apart } from "./vectors.js";

const PAUSE_MS = 100;
const PAUSE_STEPS = 4; // a page that stutters hears of the mouse seldom, and that is no pause
const LOOK_MS = 700; // a pause that long is an aim wherever it is
const WOBBLE_PIXELS = 4;
const NEAR_PIXELS = 40;
const LEAP_STEPS = 4;
const STRAIGHT = 1.015; // as the length of a way by some point, against that of the shortest
const CORNER = 1.08;
const MOST_STEPS = 600;

/** @typedef {{ pixel: Pixel, ms: number }} Stay */

/** @type {(from: Pixel, by: Pixel, to: Pixel) => number} */
const detour = (from, by, to) => (apart(from, by) + apart(by, to) + 1) / (apart(from, to) + 1);

export class Trail {
  /** @type {{ came: Pixel, time: number, pixel: Pixel }[]} where and when it came, and where it then last lay still */
  #steps = [];
  /** @type {{ pixel: Pixel, time: number } | null} */
  #heard = null;
  /** @type {Pixel | null} */
  #before = null;

  /** @type {(pixel: Pixel, time: number) => void} */
  add(pixel, time) {
    const last = this.#steps.at(-1);
    this.#noteRest(time);
    this.#heard = { pixel, time };
    if (last && apart(last.came, pixel) < WOBBLE_PIXELS) return;
    this.#steps = [...this.#steps.slice(-MOST_STEPS), { came: pixel, time, pixel }];
  }

  /** @param {number} until */
  #noteRest(until) {
    const last = this.#steps.at(-1);
    if (last && this.#heard && until - this.#heard.time >= PAUSE_MS) last.pixel = this.#heard.pixel;
  }

  /** @param {Pixel | null} meant what was meant until now */
  startAt(meant) {
    [this.#steps, this.#heard, this.#before] = [[], null, meant];
  }

  /** @param {Pixel} pixel meant for certain, as if it had always lain there */
  confirm(pixel) {
    this.startAt(null);
    this.add(pixel, -Infinity);
  }

  /**
   * Where it last paused or turned before it set out for the exit.
   * @type {(exit: Pixel, leftAt: number) => Pixel | null}
   */
  meant(exit, leftAt) {
    this.#noteRest(leftAt);
    const stays = this.#steps.map(({ pixel, time }, at) => ({
      pixel,
      ms: (this.#steps[at + 1]?.time ?? leftAt) - time,
    }));
    let turn = stays.length - 1;
    while (turn > 0 && apart(stays[turn - 1].pixel, exit) >= apart(stays[turn].pixel, exit)) turn -= 1;
    if (turn < 0) return this.#before;
    const way = stays.slice(turn);
    const earlier = turn === 0 && way[0].ms < LOOK_MS ? this.#before : null;
    const stops = stopsOn(way, exit);
    if (!stops.length) return earlier ?? cornerOf(way, exit);
    const start = earlier ? { ...way[0], ms: Infinity } : way[0];
    const aim = stops.reduce((aim, stop) => (stop === way[0] || isOnTheWay(stop, aim, exit) ? aim : stop), start);
    return (aim === start && earlier) || aim.pixel;
  }
}

/**
 * Its pauses; and its end, if a pen has leapt from there to the exit.
 * @type {(way: Stay[], exit: Pixel) => Stay[]}
 */
function stopsOn(way, exit) {
  const usual = way.map(({ ms }) => ms).sort((a, b) => a - b)[(way.length - 1) >> 1];
  const last = way[way.length - 1];
  const stride = way.length > 2 ? apart(way[way.length - 2].pixel, last.pixel) : 0;
  const leapt = apart(last.pixel, exit) > Math.max(LEAP_STEPS * stride, NEAR_PIXELS);
  return way.filter((stay) => stay.ms >= Math.max(PAUSE_MS, PAUSE_STEPS * usual) || (leapt && stay === last));
}

/**
 * As when a finger is set down anew on a touchpad.
 * @type {(stop: Stay, aim: Stay, exit: Pixel) => boolean}
 */
function isOnTheWay(stop, aim, exit) {
  const isBrief = stop.ms < Math.min(aim.ms, LOOK_MS) && aim.ms >= PAUSE_MS;
  return isBrief && apart(aim.pixel, stop.pixel) > NEAR_PIXELS && detour(aim.pixel, stop.pixel, exit) < STRAIGHT;
}

/**
 * Of a straight way, that is its start.
 * @type {(way: Stay[], exit: Pixel) => Pixel}
 */
function cornerOf(way, exit) {
  const detours = way.map(({ pixel }) => detour(way[0].pixel, pixel, exit));
  const widest = Math.max(...detours);
  return way[widest > CORNER ? detours.indexOf(widest) : 0].pixel;
}
