// Chooses a piece on the table by keys.

import { poses } from "../state.js";
import { pixelOf } from "./table.js";
import { centreOf } from "./vectors.js";

const SIDEWAYS_COST = 2.5; // a piece straight ahead wins over a nearer one that lies to the side

/** @param {string} id */
function seenAt(id) {
  const pose = poses.get(id);
  return pose ? pixelOf(centreOf(pose)) : [Infinity, Infinity];
}

/**
 * The nearest that lies that way on the screen. To begin with, the one that is lowest there.
 * @type {(ids: string[], from: string | null, way: Pixel) => string | null}
 */
export function neighbour(ids, from, [right, up]) {
  if (!from) return [...ids].sort((a, b) => seenAt(b)[1] - seenAt(a)[1])[0] ?? null;
  const [x, y] = seenAt(from);
  const costs = ids.flatMap((id) => {
    const [toX, toY] = seenAt(id);
    const [ahead, aside] = [(toX - x) * right + (y - toY) * up, (toX - x) * up + (toY - y) * right];
    return ahead > 1 ? [{ id, cost: ahead + SIDEWAYS_COST * Math.abs(aside) }] : [];
  });
  return costs.sort((a, b) => a.cost - b.cost)[0]?.id ?? from;
}

/**
 * In turn, so that every piece can be reached, even one that is hidden behind another.
 * @type {(ids: string[], from: string | null, step: number) => string | null}
 */
export function next(ids, from, step) {
  return ids.at(from ? (ids.indexOf(from) + step) % ids.length : Math.min(step, 0)) ?? null;
}
