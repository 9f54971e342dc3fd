// The table's knocks, and the switch that mutes the page.

import { iconButton } from "../controls.js";
import { send } from "../link.js";
import { recall, remember } from "../memory.js";
import { showAgain, state } from "../state.js";
import { addKeys } from "../table/keyboard.js";
import { tr } from "../words.js";
import { learn, play } from "./speaker.js";

const SPEAKER = "M4 9.5v5h3.5L12 18.5v-13L7.5 9.5z";
const WAVES = "M15.5 9a4.2 4.2 0 0 1 0 6M18.2 6.3a8 8 0 0 1 0 11.4";
const CROSS = "M16 9.5l5 5M21 9.5l-5 5";
const PAUSE_MS = 45; // each knock has its moment, as in the window
let muted = recall("muted") === "yes";
let playedAt = -Infinity;
/** @type {number | undefined} the serial of the last knocks that have come */
let heard;

export const isMuted = () => muted;

function askForKnocks() {
  send({ say: "show", what: "knocks", on: !muted });
}

function toggle() {
  muted = !muted;
  remember("muted", muted ? "yes" : "no");
  askForKnocks();
  showAgain();
}

/** @param {Sound[]} sounds */
export function playKnocks(sounds) {
  if (muted || document.hidden || !sounds.length || performance.now() - playedAt < PAUSE_MS) return;
  playedAt = performance.now();
  for (const [kind, loudness] of sounds) play(kind, loudness);
}

export function follow() {
  if (state.sounds) learn(state.sounds);
  const [serial, sounds = []] = state.knocks ?? [];
  if (heard !== undefined && serial !== heard) playKnocks(sounds);
  heard = serial;
}

/** @returns {Child[]} */
export function controls() {
  const mute = iconButton("mute", tr("Mute"), SPEAKER + (muted ? CROSS : WAVES), toggle);
  mute.setAttribute("aria-pressed", String(muted));
  return [!state.blind && mute];
}

askForKnocks();
addKeys(() => [{ keys: ["m"], does: tr("Mute"), work: toggle }]);
