// Free building: taking and carrying pieces, and knocking them down.

import { button, cancelButton, offerButton, openDialog } from "../controls.js";
import { make } from "../dom.js";
import { move } from "../link.js";
import { poses, showAgain, state } from "../state.js";
import { stroke } from "../table/strokes.js";
import { camera } from "../table/table.js";
import { centreOf } from "../table/vectors.js";
import { tr } from "../words.js";
import { builder, handFooter, holding, putBackButton } from "./carrying.js";
import { footer } from "./footer.js";
import { paletteKeys } from "./sandbox_palette.js";

const USUAL_STRENGTH = 0.45;
/** @type {"push" | "roll" | null} what the next tap or drag does, in place of taking a piece */
let tool = null;

export function follow() {
  if (holding() || !state.sandbox?.builds) tool = null;
}

/** @param {typeof tool} chosen */
function useTool(chosen) {
  tool = tool === chosen ? null : chosen;
  showAgain();
}

/** @type {(piece: string | null, point: Vector | null) => void} away from the player */
function knock(piece, point) {
  const way = { heading_deg: camera.heading, strength: USUAL_STRENGTH };
  if (tool === "push" && piece) move({ do: "push", piece, ...way });
  else if (tool === "roll" && point) move({ do: "roll", point_mm: point, run_up: true, ...way });
  else return;
  useTool(null);
}

const hand = builder({
  choices: () => state.sandbox?.pieces ?? [],
  hasTool: () => Boolean(tool),
  use(piece) {
    const pose = poses.get(piece);
    if (!tool) return false;
    knock(piece, pose ? centreOf(pose) : null);
    return true;
  },
});

function askForTower() {
  const { rules, towers = [] } = state.stock ?? {};
  const waits = tr("It begins for everyone. The build waits, and comes back afterwards.");
  const sizes = make("div.two-columns", {}, towers.map(offerButton));
  openDialog(make("p", {}, rules), make("p.quiet", {}, waits), sizes, cancelButton());
}

function askForBuilding() {
  const buildings = make("div.two-columns", {}, state.stock?.buildings.map(offerButton));
  openDialog(make("p", {}, tr("It is set up beside what is on the table.")), buildings, cancelButton());
}

/** They stay in their places, so that no partner's move shifts a button under a finger. */
function rewindButtons() {
  const named = { undo: tr("Undo"), redo: tr("Redo"), clear: tr("Clear") };
  return Object.entries(named).map(([deed, text]) => {
    const offer = state.status?.offers.find(({ send }) => Object(send.command).do === deed);
    return offer ? offerButton(offer) : button(text, () => {}, { disabled: true });
  });
}

/** @param {Child[]} waysIn */
export function moves(waysIn) {
  if (!state.sandbox?.builds) return footer(waysIn);
  const advice = {
    push: tr("Tap a piece to push it. Or drag from it: the farther, the harder."),
    roll: tr("Tap where the ball should go. Or drag its way: the farther, the faster."),
    none: state.hand?.advice,
  }[tool ?? "none"];
  const buttons = [
    button(tr("Push"), () => useTool("push"), { on: tool === "push" }),
    button(tr("Ball"), () => useTool("roll"), { on: tool === "roll" }),
    ...rewindButtons(),
    button(tr("Buildings…"), askForBuilding),
    button(tr("Take-out game…"), askForTower),
    state.hand && putBackButton(),
  ];
  return handFooter() ?? footer(buttons, { advice });
}

/** @type {Handling} */
export const handling = {
  ...hand,
  tap: (at) => (tool ? knock(at.piece, at.point) : hand.tap(at)),
  drag(from) {
    if (!tool) return hand.drag(from);
    if (!(tool === "push" ? from.piece : from.point)) return null;
    return stroke(from, tool === "push" ? tr("Push") : tr("Ball"), { deed: tool }, () => useTool(null));
  },
  keys() {
    const when = Boolean(state.sandbox?.builds) && !holding();
    return [
      { keys: ["p"], does: tr("Push the piece that you choose next"), work: () => useTool("push"), when },
      { keys: ["b"], does: tr("Roll a ball at the piece that you choose next"), work: () => useTool("roll"), when },
      { keys: ["escape"], does: tr("Cancel"), work: () => useTool(null), when: Boolean(tool) },
      ...paletteKeys(),
      ...hand.keys(),
    ];
  },
};
