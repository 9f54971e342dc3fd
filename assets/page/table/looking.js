// The keys that move a camera.

import { tr } from "../words.js";
import { orbited, panned, zoomed } from "./camera.js";
import { arrowsWith, wayOf } from "./keys.js";

const TURN_DEG = 15;
const PITCH_DEG = 8;
const PAN_SHARE = 0.15; // of half the picture's height
const ZOOM = 1.2;

/**
 * With Ctrl they are the window's. Without it, they come after any that a game has.
 * @param {View} view
 * @returns {Key[]}
 */
export function cameraKeys(view) {
  /** @param {string} name */
  function turn(name) {
    const [right, up] = wayOf(name);
    view.steer(orbited(view.camera(), -right * TURN_DEG, up * PITCH_DEG));
  }
  /** @param {string} name */
  function pan(name) {
    const [right, up] = wayOf(name);
    view.steer(panned(view.camera(), -right * PAN_SHARE, -up * PAN_SHARE));
  }
  const zoom = (/** @type {string} */ name) =>
    view.steer(zoomed(view.camera(), 1, [0, 0], name === "-" ? 1 / ZOOM : ZOOM));
  return [
    { keys: [...arrowsWith("ctrl+"), ...arrowsWith()], does: tr("Look around"), repeats: true, work: turn },
    {
      keys: [...arrowsWith("ctrl+shift+"), ...arrowsWith("shift+")],
      does: tr("Move the view"),
      repeats: true,
      work: pan,
    },
    { keys: ["+", "=", "-"], does: tr("Zoom in and out"), repeats: true, work: zoom },
  ];
}
