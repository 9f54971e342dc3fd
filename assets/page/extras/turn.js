// Tells a guest who is looking elsewhere that it has become their turn.

import { recall, remember } from "../memory.js";
import { state } from "../state.js";
import { tr } from "../words.js";
import { isMuted } from "./sound.js";
import { chime } from "./speaker.js";

const BUZZ_MS = [90, 60, 90];
const LAST_TOLD = `turn ${location.pathname}`;

/** It goes before the page's title. */
export const turnMark = () => (state.turn ? `● ${tr("Your turn")} – ` : "");

/** A laptop's browser has the function but no motor, and none lets a page buzz before it has been touched. */
function buzz() {
  const mayBuzz = navigator.maxTouchPoints > 0 && navigator.userActivation?.hasBeenActive !== false;
  return mayBuzz && navigator.vibrate?.(BUZZ_MS);
}

/** Once for each turn, even if the page is reloaded in it. */
export function follow() {
  const turn = `${state.lobby?.games_begun} ${state.turn}`;
  if (!state.turn || turn === recall(LAST_TOLD)) return;
  remember(LAST_TOLD, turn);
  if (!buzz() && !isMuted()) chime();
}

/** @returns {Child[]} */
export const controls = () => [];
