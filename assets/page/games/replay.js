// A slow replay of a fall, from the poses that this page was sent.

import { poses, showAgain, state } from "../state.js";
import { drawSoon, own } from "../table/table.js";
import { between } from "../table/vectors.js";

const MOST_FRAMES = 800;
const SPEED = 0.25;
const LEAD_IN_MS = 700;
const RUN_OUT_MS = 1100;
const LONGEST_GAP_MS = 120; // between two frames of one motion

/** @type {{ at: number, poses: Map<string, Pose> }[]} */
let film = [];

export function record() {
  if (!state.dice?.fallen) {
    own.film = null;
    film = [...film.slice(1 - MOST_FRAMES), { at: performance.now(), poses }];
  }
}

/** When the fallen dice were last near their height; a page that came late has no such moment. */
function beginOfFall() {
  const fallen = Object.keys(state.glows ?? {});
  const height = (/** @type {Map<string, Pose>} */ at) => Math.max(0, ...fallen.map((id) => at.get(id)?.[2] ?? 0));
  const [highest, now] = [Math.max(...film.map((frame) => height(frame.poses))), height(poses)];
  return highest - now > 4
    ? film.findLast((frame) => height(frame.poses) > now + 0.8 * (highest - now))?.at
    : undefined;
}

export const canReplay = () => Boolean(state.dice?.fallen) && beginOfFall() !== undefined;

export function replay() {
  const [fellAt = 0, began] = [beginOfFall(), performance.now()];
  own.film = (now) => {
    const at = fellAt - LEAD_IN_MS + SPEED * (now - began);
    const next = film.findIndex((frame) => frame.at > at);
    if (next < 0 || at > fellAt + RUN_OUT_MS) {
      own.film = null;
      showAgain();
      return null;
    }
    const [from, to] = [film[Math.max(next - 1, 0)], film[next]];
    const share = Math.max(1 - (to.at - at) / Math.min(to.at - from.at || 1, LONGEST_GAP_MS), 0);
    return new Map([...from.poses].map(([id, pose]) => [id, between(pose, to.poses.get(id) ?? pose, share)]));
  };
  drawSoon();
  showAgain();
}
