// A brick in the hand: where the pointer wants it, and the tools that turn it. The host works out its pose.

import { button } from "../controls.js";
import { move, send, stream } from "../link.js";
import { state } from "../state.js";
import { camera, rayAt } from "../table/table.js";
import { tr } from "../words.js";

const ABOVE_FINGER_PIXELS = 36; // or the finger would hide it
/** @type {Pixel | null} */
let aimedAt = null;

/** @param {Pixel} pixel */
export function aim(pixel, snap = true) {
  const { eye, direction } = rayAt(pixel);
  aimedAt = pixel;
  stream(() => ({ say: "aim", eye_mm: eye, direction, snap }));
}

/**
 * A brick from the tower is gripped where it was touched.
 * @param {string} piece
 * @param {Pixel} [pixel]
 */
export function take(piece, pixel) {
  aimedAt = null;
  move({ do: "take", piece });
  if (pixel && state.building?.about[piece]) aim(pixel);
}

/**
 * A finger moves the brick on from where it is, and it stays in the hand. The mouse carries it, and drops it.
 * @param {Touched} from
 * @returns {Drag}
 */
export function carry(from) {
  const [x, y] = from.pixel;
  const [right, down] = from.mouse ? [0, 0] : aimedAt ? [aimedAt[0] - x, aimedAt[1] - y] : [0, -ABOVE_FINGER_PIXELS];
  return {
    move: ({ pixel, shift }) => aim([pixel[0] + right, pixel[1] + down], !shift),
    end: ({ mouse }) => mouse && putDown(),
  };
}

export const putDown = (steady = false) => send({ say: "put_down", steady });
const putBack = () => move({ do: "put_back" });
const lean = () => send({ say: "lean", on: !state.hand?.leaning });
/** @param {string} how */
const turning = (how) => () => send({ say: "turn", how, heading_deg: camera.heading });

/** @type {Record<string, () => void>} the same as in the window */
export const KEYS = {
  u: turning("upright"),
  l: turning("lying"),
  r: turning("quarter"),
  t: turning("tip"),
  q: turning("left"),
  e: turning("right"),
  "shift+q": turning("fine_left"),
  "shift+e": turning("fine_right"),
  z: turning("tilt_left"),
  x: turning("tilt_right"),
  k: lean,
  g: () => putDown(true),
  enter: () => putDown(),
  escape: putBack,
  delete: () => move({ do: "stow" }),
  backspace: () => move({ do: "stow" }),
};

/** @param {NonNullable<Sections["hand"]>} hand */
export function tools(hand) {
  return [
    button(tr("Upright"), KEYS.u, { icon: "M8 3h8v18H8z" }),
    button(tr("Lying"), KEYS.l, { icon: "M3 11h18v8H3z" }),
    button(tr("Turn"), KEYS.r, { icon: "M19 13a7 7 0 1 1-7-7h5M14 3l3 3-3 3" }),
    button(tr("15° left"), KEYS.q, { icon: "M4 10c0 6 16 6 16 0M16 11l4-2 2 4" }),
    button(tr("15° right"), KEYS.e, { icon: "M20 10c0 6-16 6-16 0M8 11L4 9l-2 4" }),
    button(tr("1° left"), KEYS["shift+q"], { icon: "M8 14c3 1 6 0 8-2M12 11l4 1-1 4" }),
    button(tr("1° right"), KEYS["shift+e"], { icon: "M16 14c-3 1-6 0-8-2M12 11l-4 1 1 4" }),
    button(tr("Put back"), putBack, { icon: "M8 5L4 9l4 4M4 9h11a5 5 0 0 1 0 10h-4" }),
    button(tr("Tilt left"), KEYS.z, { icon: "M5 6l7-3 6 15-7 3z" }),
    button(tr("Tilt right"), KEYS.x, { icon: "M19 6l-7-3-6 15 7 3z" }),
    button(tr("Lean"), lean, { on: hand.leaning, icon: "M16 4h5v17h-5zM3 18L12 5l4 3-9 13z" }),
    button(tr("Second hand"), KEYS.g, { disabled: !hand.aimed || hand.steadying, icon: "M5 5h14v7H5zM7 21v-5h10v5" }),
    button(tr("Place"), () => putDown(), { usual: true, disabled: !hand.aimed, icon: "M12 3v12M7 10l5 5 5-5M4 20h16" }),
  ];
}

export const putBackButton = () => button(tr("Put back"), putBack);
