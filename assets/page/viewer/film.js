// Reads a film: what is to be drawn at any tick, also between two.

import { between, centreOf, clamped } from "../table/vectors.js";

const KEY_NUMBERS = 8;

/** @typedef {{ ticks: number[], poses: Pose[] }} Keys */

/** @type {(track: Track, steps: Film["steps"]) => Keys} */
function keysOf(track, [, mm, turn]) {
  /** @type {Keys} */
  const keys = { ticks: [], poses: [] };
  const sums = new Array(KEY_NUMBERS).fill(0);
  for (let at = 0; at < track.length; at += KEY_NUMBERS) {
    for (let part = 0; part < KEY_NUMBERS; part++) sums[part] += track[at + part];
    keys.ticks.push(sums[0]);
    keys.poses.push(/** @type {Pose} */ (sums.slice(1).map((sum, part) => sum * (part < 3 ? mm : turn))));
  }
  return keys;
}

/**
 * Before its first key and after its last, the nearer of those.
 * @type {(keys: Keys, tick: number) => Pose}
 */
function poseAt({ ticks, poses }, tick) {
  let [early, late] = [0, ticks.length - 1];
  if (!late) return poses[0];
  while (late - early > 1) {
    const middle = (early + late) >> 1;
    if (ticks[middle] <= tick) early = middle;
    else late = middle;
  }
  return between(poses[early], poses[late], clamped((tick - ticks[early]) / (ticks[late] - ticks[early]), 0, 1));
}

/** @type {(keys: Keys, tick: number) => boolean} */
const isThere = ({ ticks }, tick) => ticks[0] <= tick && Math.floor(tick) <= ticks[ticks.length - 1];

/**
 * A cause is marked from the start, so that one knows where to look.
 * @type {(mark: FilmMark, tick: number) => boolean}
 */
export const isDue = (mark, tick) => Boolean(mark.felled) || mark.tick <= tick;

export class Reel {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.pieces = film.pieces.map(([, track]) => keysOf(track, film.steps));
    this.table = keysOf(film.table, film.steps);
    this.paper = film.paper && keysOf(film.paper, film.steps);
    const blamed = film.marks.filter((mark) => mark.felled);
    /** @type {Map<number, Rgb>} with several causes, what each has felled */
    this.glows = new Map();
    for (const { felled = [], paint } of blamed.length > 1 ? blamed : [])
      for (const place of felled) this.glows.set(place, paint);
    this.outlined = film.marks.filter((mark) => mark.on);
    /** A cause is a ghost before it comes, and after it has been taken away. */
    this.haunting = new Set(blamed.flatMap((mark) => mark.on ?? []));
  }

  /** @param {number} tick */
  secondsAt(tick) {
    return this.film.cuts.reduce((sum, [at, cut]) => (at <= tick ? sum + cut : sum), tick) * this.film.steps[0];
  }

  /**
   * Of the knocks after one tick and up to another, the loudest.
   * @type {(after: number, upTo: number) => Sound[]}
   */
  soundsBetween(after, upTo) {
    const due = this.film.knocks.filter(([tick]) => after < tick && tick <= upTo).map(([, sounds]) => sounds);
    return due.sort((a, b) => b[0][1] - a[0][1])[0] ?? [];
  }

  /**
   * With null for a piece that is not on the table then.
   * @type {(tick: number) => { pieces: (Drawn | null)[], sheets: Sheet[], offset: Vector }}
   */
  at(tick) {
    const { film, paper } = this;
    const glows = new Map(this.glows);
    for (const mark of this.outlined)
      for (const place of isDue(mark, tick) ? (mark.on ?? []) : []) glows.set(place, mark.paint);
    const pieces = this.pieces.map((keys, place) => {
      const ghost = !isThere(keys, tick);
      if (ghost && !this.haunting.has(place)) return null;
      return { ...film.looks[film.pieces[place][0]], pose: poseAt(keys, tick), glow: glows.get(place), ghost };
    });
    const sheets = film.sheets.slice(paper ? 1 : 0);
    if (paper && isThere(paper, tick)) {
      const [[[, , length, width], paint], [x, y]] = [film.sheets[0], poseAt(paper, tick)];
      sheets.unshift([[x, y, length, width], paint]);
    }
    return { pieces, sheets, offset: centreOf(poseAt(this.table, tick)) };
  }
}
