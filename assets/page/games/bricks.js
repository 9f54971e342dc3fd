// TowerBrix: what a touch of the table does, and the buttons for it.

import { button } from "../controls.js";
import { move } from "../link.js";
import { showAgain, state } from "../state.js";
import { stroke } from "../table/strokes.js";
import { camera, own } from "../table/table.js";
import { tr } from "../words.js";
import { cardGlows, cardPanel } from "./cards.js";
import { aim, carry, KEYS, putBackButton, putDown, take, tools } from "./carrying.js";
import { acceptUsual, footer, withOffers } from "./footer.js";

/** @type {Rgb} */
const POINTED_AT = [255, 255, 255];
/** @type {"point" | "swap" | null} what the next tap does, in place of taking a brick */
let tool = null;
/** @type {string | null} the first brick of a swap */
let marked = null;
/** @type {string | null} */
let hovered = null;

/**
 * @param {string | null} piece
 * @returns {piece is string}
 */
function isBrick(piece) {
  return state.building?.bricks.includes(piece ?? "") ?? false;
}

export const side = cardPanel;

export function follow() {
  if (state.hand?.held || !state.building?.[tool === "swap" ? "may_swap" : "may_point"]) tool = marked = null;
  own.keepsStill = Boolean(state.hand?.held);
}

/** @param {Child[]} waysIn */
export function moves(waysIn) {
  const { hand, building } = state;
  const lit = [marked, !hand?.held && hovered].flatMap((piece) => (piece ? [[piece, POINTED_AT]] : []));
  own.glows = hand?.held ? {} : { ...cardGlows(), ...Object.fromEntries(lit) };
  if (hand?.held) {
    const how = matchMedia("(hover: hover)").matches
      ? tr("Click to place it · Shift: no snapping · right button: look around")
      : tr("Tap or drag to move it, and press Place. Two fingers look around.");
    return footer(tools(hand), { advice: hand.advice || how, kind: "tools" });
  }
  const advice = {
    point: tr("Choose the brick to point at."),
    swap: marked ? tr("Choose the brick to swap it with.") : tr("Choose two bricks to swap."),
    none: hand?.advice || building?.about[hovered ?? ""],
  }[tool ?? "none"];
  const buttons = [
    building?.may_point && button(tr("Point"), () => useTool("point"), { on: tool === "point" }),
    building?.may_swap && button(tr("Swap"), () => useTool("swap"), { on: tool === "swap" }),
    hand && putBackButton(),
    ...waysIn,
  ];
  return footer(withOffers(buttons), { advice });
}

/** @param {typeof tool} chosen */
function useTool(chosen) {
  [tool, marked] = [tool === chosen ? null : chosen, null];
  showAgain();
}

/** @param {string} piece */
function useOn(piece) {
  if (tool === "swap" && !marked) {
    marked = piece;
    showAgain();
    return;
  }
  if (tool === "point") move({ do: "point", piece });
  else if (piece !== marked) move({ do: "swap", first: marked, second: piece });
  useTool(null);
}

/** @type {Handling} */
export const handling = {
  tap({ piece, pixel, mouse, shift }) {
    const step = state.building?.last_step;
    if (step && !step.stroke && piece) {
      move({ do: step.do, piece, heading_deg: (camera.heading + 180) % 360 });
    } else if (state.hand?.held) {
      aim(pixel, !shift);
      if (mouse) putDown();
    } else if (isBrick(piece)) {
      tool ? useOn(piece) : take(piece, pixel);
    }
  },

  drag(from) {
    const step = state.building?.last_step;
    if (step?.stroke) return stroke(from, step.stroke, { deed: step.do });
    if (state.hand?.held) return carry(from);
    if (tool || !isBrick(from.piece)) return null;
    take(from.piece, from.pixel);
    return carry(from);
  },

  hover(at) {
    const piece = at && isBrick(at.piece) ? at.piece : null;
    if (at && state.hand?.held) aim(at.pixel, !at.shift);
    if (piece !== hovered) {
      hovered = piece;
      showAgain();
    }
  },

  key(event) {
    const key = event.key.toLowerCase();
    if (event.type !== "keydown" || event.altKey) return;
    const withControl = event.ctrlKey || event.metaKey;
    const undo = () => move({ do: event.shiftKey ? "redo" : "undo" });
    /** @type {Record<string, () => void>} */
    const idle = {
      " ": acceptUsual,
      escape: () => useTool(null),
      p: () => hovered && move({ do: "point", piece: hovered }),
    };
    const keys = state.hand?.held ? KEYS : idle;
    const work = withControl ? key === "z" && undo : (event.shiftKey && keys[`shift+${key}`]) || keys[key];
    if (work) {
      event.preventDefault();
      if (!event.repeat || key !== " ") work();
    }
  },
};
