// Würfelturm: what a touch of the table or a key does, and the buttons for it.

import { accept, askForName, button, closeDialog, fieldRow, iconButton, offerButton, openDialog } from "../controls.js";
import { make } from "../dom.js";
import { kit } from "../kit.js";
import { move } from "../link.js";
import { showAgain, state } from "../state.js";
import { arrowsWith, wayOf } from "../table/keys.js";
import { stroke } from "../table/strokes.js";
import { camera, own } from "../table/table.js";
import { tr } from "../words.js";
import { aimingButtons, followHand, isSteadiedBy, letGo, pickUp, putBack, shiftAim, steady } from "./aiming.js";
import { footer } from "./footer.js";

const AIM_MM_A_PIXEL = 0.08;
const AIM_MM_A_KEY = 0.5;
const HALF_STRENGTH = 0.5;
const PATCH_LEEWAY_MM = 12; // a finger is blunt
const NEWS_ICON = "M5 7h14M5 12h14M5 17h9";
/** @type {Record<string, string>} */
const MISCHIEF_KEYS = { push: "p", blow: "b", shake: "s" };

/** @type {Mischief | null} one that waits to be told where and how hard */
let readied = null;
let strength = HALF_STRENGTH;
/** @type {number | null} if fewer dice are to be thrown than may be */
let count = null;
let wasOnTurn = false;
/** @type {Pixel | null} while it aims */
let pointer = null;

export function follow() {
  const { dice } = state;
  const turnHasCome = dice?.on_turn && !wasOnTurn; // the next drag is then meant as a throw
  if (turnHasCome || !dice?.mischief.some((each) => each.do === readied?.do && each.allowed)) readied = null;
  if (!dice?.most_to_throw) count = null;
  wasOnTurn = Boolean(dice?.on_turn);
  Object.assign(own, { glows: {}, keepsStill: false });
  followHand();
}

/** @param {number} face */
function dieFace(face) {
  const { outline = [], pips: scale = 1 } = state.die_face ?? {};
  const pips = kit.pips[face].map(([x, y]) => make("circle", { cx: scale * x, cy: scale * y, r: scale * 0.19 }));
  const shapes = [make("polygon", { points: outline.join(" ") }), ...pips];
  return make("svg.die", { viewBox: "-1 -1 2 2", role: "img", "aria-label": face }, shapes);
}

const newsItems = () => (state.news ?? []).map((told) => make("li", {}, told));

function showNews() {
  openDialog(
    make("h2", {}, tr("What has happened")),
    make("ol.news", {}, newsItems()),
    button(tr("Close"), closeDialog),
  );
}

export function side() {
  const { dice } = state;
  if (!dice) return [];
  const thrown = dice.thrown.map(([face, die]) => {
    const traits = { type: "button", disabled: !dice.may_stack || face !== dice.needed, "data-does": `pick up ${die}` };
    return make("button.thrown", { ...traits, click: () => pickUp(die) }, dieFace(face));
  });
  const mischief = dice.mischief.map((each) =>
    button(each.text, () => (each.aimed ? chooseMischief(each) : makeMischief(each)), {
      disabled: !each.allowed,
      on: readied?.do === each.do,
      does: `${readied?.do === each.do ? "make" : "choose"} ${each.do}`,
    }),
  );
  return [
    make("div.faces", {}, make("div.needed", {}, make("span.quiet", {}, tr("Needed")), dieFace(dice.needed)), thrown),
    make("div.row.mischief", {}, mischief, iconButton("all-news", tr("What has happened"), NEWS_ICON, showNews)),
    make("p.kind.quiet.aside", {}, dice.kind),
    make("ol.news.aside", {}, newsItems()),
  ];
}

/** @param {string} deed */
const offerOf = (deed) => state.status?.offers.find(({ send }) => Object(send.command).do === deed);

/**
 * There are three places. All that can be pressed twice without harm is in the middle, so a second tap finds no harm.
 * @param {Child[]} waysIn
 */
export function moves(waysIn) {
  const { dice } = state;
  /** @type {(places: (Child | Child[])[], words?: { title?: string, advice?: string }) => Child[]} */
  const inPlaces = (places, words) =>
    footer(
      places.map((place) => make("div.place", {}, place)),
      { ...words, kind: "dice" },
    );
  /** @param {string[]} deeds */
  const offered = (...deeds) => deeds.flatMap((deed) => offerOf(deed) ?? []).map(offerButton);
  if (readied) return inPlaces([null, button(tr("Cancel"), () => ready(null)), null], wordsFor(readied));
  if (dice?.aiming) return inPlaces(aimingButtons(), { advice: hasMouse() ? `${dice.latest}\n${mouseAdvice()}` : "" });
  const isAsked = dice?.on_turn && (dice.most_to_throw > 0 || dice.may_stack || offerOf("decline"));
  if (!dice || (!isAsked && waysIn.some(Boolean))) return footer([...offered("go_on"), ...waysIn]);
  const join = () => askForName(tr("Join in"), (name) => move({ do: "join", name }));
  const middle = [
    dice.most_to_throw > 0 && countField(dice.most_to_throw),
    dice.may_stack && button(offerOf("pick_up")?.text ?? "", () => pickUp(), { usual: true }),
    dice.may_join && button(tr("Join in"), join, { usual: true }),
    ...offered("go_on"),
  ];
  const last = [
    dice.most_to_throw > 0 && button(tr("Throw"), () => throwAt(null), { usual: true }),
    dice.may_stack && button(tr("Let go"), letGo, { disabled: true }),
  ];
  return inPlaces([offered("straighten", "pass", "decline"), middle, last]);
}

const hasMouse = () => matchMedia("(hover: hover)").matches;
const mouseAdvice = () => tr("Drag or arrows: aim · hold Shift or the right button: steady · click or Space: let go");

/** @param {Mischief} mischief */
function wordsFor({ text, aimed }) {
  const byKeys = tr("1 to 9: strength · Enter: do it · Esc: leave it");
  const byHand = tr("Drag for direction and strength, or choose a die of the tower.");
  const title = tr("{deed} {percent}%", { deed: text, percent: Math.round(100 * strength) });
  return { title, advice: [aimed && byHand, (hasMouse() || !aimed) && byKeys].filter(Boolean).join("\n") };
}

/** @param {number} most */
function countField(most) {
  /** @type {[string, string][]} */
  const options = digits(most).map((digit) => [digit, digit]);
  return fieldRow({ name: "count", label: tr("Dice"), value: String(count ?? most), options }, chooseCount);
}

/** @param {number} most */
const digits = (most) => Array.from({ length: most }, (_, index) => String(index + 1));

/** @param {string} digit */
function chooseCount(digit) {
  count = Math.min(Number(digit), state.dice?.most_to_throw ?? 1);
  showAgain();
}

/** @param {Vector | null} point */
function throwAt(point) {
  move({ do: "throw", count, at_mm: point?.slice(0, 2) });
}

/** @type {(mischief: typeof readied, howHard?: number) => void} */
function ready(mischief, howHard = HALF_STRENGTH) {
  [readied, strength] = [mischief, howHard];
  showAgain();
}

/** @param {Mischief} mischief */
function chooseMischief(mischief) {
  if (readied?.do === mischief.do) makeMischief(mischief);
  else ready(mischief);
}

/**
 * Across the player's view.
 * @type {(mischief: Mischief, die?: string) => void}
 */
function makeMischief(mischief, die) {
  const howHard = readied?.do === mischief.do ? strength : HALF_STRENGTH;
  move({ do: mischief.do, heading_deg: (camera.heading + 90) % 360, strength: howHard, die });
  ready(null);
}

/** @param {Vector | null} point */
function isOnPatch(point) {
  const { patch } = state;
  if (!patch || !point) return false;
  return patch.center_mm.every((at, axis) => Math.abs(point[axis] - at) <= patch.size_mm[axis] / 2 + PATCH_LEEWAY_MM);
}

/** @param {Pixel} pixel */
function aimBy(pixel) {
  if (pointer) shiftAim((pixel[0] - pointer[0]) * AIM_MM_A_PIXEL, (pointer[1] - pixel[1]) * AIM_MM_A_PIXEL);
  pointer = pixel;
}

/** @returns {Key[]} */
function mischiefKeys() {
  const mischief = state.dice?.mischief ?? [];
  if (!mischief.length) return [];
  const [chosen, when] = [readied, Boolean(readied)];
  return [
    ...mischief.map((each) => ({
      keys: [MISCHIEF_KEYS[each.do]],
      does: each.text,
      when: each.allowed,
      work: () => chooseMischief(each),
    })),
    {
      keys: digits(9),
      does: tr("How hard to push, blow or shake"),
      when,
      work: (key) => ready(chosen, Number(key) / 10),
    },
    { keys: ["enter", "space"], does: tr("Push, blow or shake now"), when, work: () => chosen && makeMischief(chosen) },
  ];
}

/** @type {(key: string, deed: string, does: string) => Key} */
function offerKey(key, deed, does) {
  const offer = offerOf(deed);
  return { keys: [key], does, when: Boolean(offer) && !readied, work: () => offer && accept(offer) };
}

/** @type {Handling} */
export const handling = {
  twoFingersTurn: true,
  keepsRightButton: () => Boolean(state.dice?.aiming),

  tap({ piece, point, mouse }) {
    const { dice } = state;
    if (readied) {
      if (readied.aimed && piece && dice?.tower.includes(piece)) makeMischief(readied, piece);
    } else if (dice?.aiming && mouse) letGo();
    else if (dice?.most_to_throw && mouse && point && !piece) throwAt(point);
    else if (dice?.may_stack && piece) pickUp(piece);
  },

  drag(from) {
    if (readied?.aimed) return stroke(from, readied.text, { deed: readied.do }, () => ready(null));
    if (state.dice?.aiming) {
      pointer = from.pixel;
      return { move: ({ pixel }) => aimBy(pixel) };
    }
    return isOnPatch(from.point) ? stroke(from, tr("Throw"), { deed: "throw", count }) : null;
  },

  // The mouse aims only with a button down, so its way to a button of the page leaves the die alone.
  hover(at) {
    const byRightButton = Boolean(at?.shift) && !isSteadiedBy("key");
    steady("mouse", byRightButton);
    if (at && byRightButton) aimBy(at.pixel);
    else pointer = null;
  },

  keys() {
    const [aiming, most] = [Boolean(state.dice?.aiming), state.dice?.most_to_throw ?? 0];
    /** @param {string} key */
    const nudge = (key) => shiftAim(AIM_MM_A_KEY * wayOf(key)[0], AIM_MM_A_KEY * wayOf(key)[1]);
    const arrows = [...arrowsWith(), ...arrowsWith("shift+")]; // Shift steadies the hand meanwhile
    const [calm, loosen] = [() => steady("key", true), () => steady("key", false)];
    return [
      { keys: digits(6), does: tr("How many dice to throw"), when: most > 0 && !readied, work: chooseCount },
      { keys: arrows, does: tr("Aim the die"), when: aiming, repeats: true, work: nudge },
      { keys: ["shift"], does: tr("Steady the hand, while held"), work: calm, release: loosen },
      {
        keys: ["escape"],
        does: tr("Cancel, or put the die back"),
        work: () => (readied ? ready(null) : aiming && putBack()),
      },
      offerKey("n", "pass", tr("Pass")),
      offerKey("g", "straighten", tr("Straighten")),
      ...mischiefKeys(),
    ];
  },
};
