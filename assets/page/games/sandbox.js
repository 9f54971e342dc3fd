// The shared sandbox: free building, or the take-out game for which it has made way.

import { part } from "../dom.js";
import { state } from "../state.js";
import { lookAnew } from "../table/table.js";
import { followHand } from "./carrying.js";
import { outcomePanel } from "./outcome.js";
import * as building from "./sandbox_building.js";
import { palettePanel } from "./sandbox_palette.js";
import * as tower from "./sandbox_tower.js";

let gameShown = 0;
const now = () => (state.sandbox?.game ? tower : building);

export function follow() {
  const game = state.sandbox?.game ?? 0;
  followHand();
  building.follow();
  tower.follow();
  if (game !== gameShown) lookAnew();
  gameShown = game;
}

export function side() {
  const shown = state.result ? "result" : state.sandbox?.builds ? "palette" : "none";
  part("game").dataset.side = shown;
  return state.result ? outcomePanel(state.result) : shown === "palette" ? palettePanel() : [];
}

/** @param {Child[]} waysIn */
export const moves = (waysIn) => now().moves(waysIn);

/** @type {Handling} */
export const handling = {
  tap: (at) => now().handling.tap(at),
  drag: (from) => now().handling.drag(from),
  hover: (at, exit) => now().handling.hover(at, exit),
  keys: () => now().handling.keys?.() ?? [],
};
