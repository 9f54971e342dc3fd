// TowerBrix: what choosing a brick does, and the buttons and keys for it.

import { button, closeDialog } from "../controls.js";
import { move } from "../link.js";
import { showAgain, state } from "../state.js";
import { own } from "../table/table.js";
import { tr } from "../words.js";
import { cardGlows, cardKeys, cardPanel, followCards } from "./cards.js";
import { builder, followHand, handFooter, holding, pointedAt, putBackButton } from "./carrying.js";
import { footer, withOffers } from "./footer.js";
import { brickToPull, followLastStep, lastStepFooter, lastStepKeys, lastStroke, ready } from "./last_step.js";
import { planButton } from "./plan.js";

/** @typedef {"point" | "swap" | "examine"} Tool */

/** @type {Rgb} */
const MARKED = [255, 210, 90];
/** @type {Tool | null} what choosing a brick does, in place of taking it */
let tool = null;
/** @type {string | null} the first brick of a swap, or the one that is examined */
let marked = null;

export const side = cardPanel;

/** @param {Tool} wanted */
const offers = (wanted) => !holding() && Boolean(state.building?.tools.includes(wanted));

export function follow() {
  followHand();
  followCards();
  followLastStep();
  if (tool && !offers(tool)) tool = null;
  if (!tool || !choices().includes(marked ?? "")) marked = null;
}

function choices() {
  const { bricks = [], placed = [], last_step: step } = state.building ?? {};
  if (step) return step.stroke ? [] : placed;
  return tool === "swap" || tool === "examine" ? placed : bricks;
}

/** @param {Child[]} waysIn */
export function moves(waysIn) {
  const { hand, building, cards } = state;
  const described = (tool === "examine" && marked) || pointedAt() || "";
  const lit = brickToPull() ?? marked;
  own.glows = holding() ? {} : { ...building?.touching[described], ...cardGlows(), ...(lit && { [lit]: MARKED }) };
  const advice = {
    point: tr("Choose the brick to point at."),
    swap: marked ? tr("Choose the brick to swap it with.") : tr("Choose two bricks of the tower to swap."),
    examine: building?.about[described] ?? [tr("Choose a brick to see what it touches."), cards?.shape].join(" "),
    none: hand?.advice || building?.about[described],
  }[tool ?? "none"];
  const examine = toolButton("examine", tr("Examine"));
  const buttons = [
    toolButton("point", tr("Point")),
    toolButton("swap", tr("Swap")),
    tool === "examine" && examine,
    hand && putBackButton(),
    ...waysIn,
  ];
  return handFooter() ?? lastStepFooter() ?? footer(withOffers(buttons, [examine, planButton()]), { advice });
}

/** @type {(which: Tool, text: string) => Child} */
const toolButton = (which, text) => offers(which) && button(text, () => useTool(which), { on: tool === which });

/** @param {Tool | null} chosen */
function useTool(chosen) {
  closeDialog();
  [tool, marked] = [tool === chosen ? null : chosen, null];
  showAgain();
}

/**
 * Whether a tool has dealt with it.
 * @param {string} piece
 */
function use(piece) {
  if (state.building?.last_step) {
    ready(piece);
  } else if (!tool) {
    return false;
  } else if (tool === "examine" || (tool === "swap" && !marked)) {
    marked = piece;
    showAgain();
  } else {
    if (tool === "point") move({ do: "point", piece });
    else if (piece !== marked) move({ do: "swap", first: marked, second: piece });
    useTool(null);
  }
  return true;
}

/**
 * At once on the brick that is pointed at; or else on the one that is chosen next.
 * @param {Tool} which
 */
function useByKey(which) {
  const piece = pointedAt();
  if (tool !== which || !piece) useTool(which);
  if (piece && choices().includes(piece)) use(piece);
}

const hand = builder({ choices, use, hasTool: () => Boolean(tool || state.building?.last_step) });

/** @type {Handling} */
export const handling = {
  ...hand,
  drag: (from) => lastStroke(from) ?? hand.drag(from),
  keys: () => [
    ...lastStepKeys(pointedAt()),
    { keys: ["c"], does: tr("Swap: once on each of two bricks"), when: offers("swap"), work: () => useByKey("swap") },
    { keys: ["p"], does: tr("Point at the brick"), when: offers("point"), work: () => useByKey("point") },
    { keys: ["escape"], does: tr("Put the tool away"), when: tool !== null, work: () => useTool(null) },
    { keys: ["h"], does: tr("Hint"), work: () => move({ do: "ask_hint" }) },
    ...cardKeys(),
    ...hand.keys(),
  ],
};
