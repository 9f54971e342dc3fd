// Würfelturm: what a touch of the table does, and the buttons for it.

import { askForName, button, fieldRow } from "../controls.js";
import { make } from "../dom.js";
import { kit } from "../kit.js";
import { move } from "../link.js";
import { showAgain, state } from "../state.js";
import { stroke } from "../table/strokes.js";
import { camera, own } from "../table/table.js";
import { tr } from "../words.js";
import { aimingButtons, followHand, letGo, shiftAim, steady } from "./aiming.js";
import { acceptUsual, footer, withOffers } from "./footer.js";
import { canReplay, record, replay } from "./replay.js";

const AIM_MM_A_PIXEL = 0.08;
const AIM_MM_A_KEY = 0.5;
/** @type {Record<string, Pixel>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {Dice["mischief"][number] | null} a push or a puff that waits for its stroke */
let readied = null;
/** @type {number | null} if fewer dice are to be thrown than may be */
let count = null;
/** @type {Pixel | null} */
let pointer = null;

export function follow() {
  if (!state.dice?.mischief.some((each) => each.do === readied?.do && each.allowed)) readied = null;
  if (!state.dice?.most_to_throw) count = null;
  Object.assign(own, { glows: {}, keepsStill: false });
  followHand();
  record();
}

/** @param {number} face */
function dieFace(face) {
  const { outline = [], pips: scale = 1 } = state.die_face ?? {};
  const pips = kit.pips[face].map(([x, y]) => make("circle", { cx: scale * x, cy: scale * y, r: scale * 0.19 }));
  const shapes = [make("polygon", { points: outline.join(" ") }), ...pips];
  return make("svg.die", { viewBox: "-1 -1 2 2", role: "img", "aria-label": face }, shapes);
}

export function side() {
  const { dice, news = [] } = state;
  if (!dice) return [];
  const thrown = dice.thrown.map(([face, die]) => {
    const fits = dice.may_stack && face === dice.needed;
    const click = () => move({ do: "pick_up", die });
    return make("button.thrown", { type: "button", click, disabled: !fits, "data-die": die }, dieFace(face));
  });
  const mischief = dice.mischief.map((each) =>
    button(each.text, () => chooseMischief(each), { disabled: !each.allowed, on: readied?.do === each.do }),
  );
  return [
    make("div.faces", {}, make("div.needed", {}, make("span.quiet", {}, tr("Needed")), dieFace(dice.needed)), thrown),
    make("div.row.mischief", {}, mischief),
    make("p.kind.quiet.aside", {}, dice.kind),
    make(
      "ol.news.aside",
      {},
      news.map((told) => make("li", {}, told)),
    ),
  ];
}

/** @param {Child[]} waysIn */
export function moves(waysIn) {
  const { dice } = state;
  if (readied) {
    const advice = tr("Drag over the table for direction and strength, or press the button again for half strength.");
    return footer([button(tr("Cancel"), () => ready(null))], { title: readied.text, advice });
  }
  if (dice?.aiming) {
    const advice = tr("Mouse or arrows: aim · hold Shift or the right button: steady · click or Space: let go");
    return footer(aimingButtons(), { kind: "aiming", advice: matchMedia("(hover: hover)").matches ? advice : "" });
  }
  const join = () => askForName(tr("Join in"), (name) => move({ do: "join", name }));
  const first = [
    ...(dice?.most_to_throw
      ? [button(tr("Throw"), () => throwAt(null), { usual: true }), countField(dice.most_to_throw)]
      : []),
    dice?.may_join && button(tr("Join in"), join, { usual: true }),
  ];
  const again = canReplay() && button(tr("Slow replay"), replay, { on: Boolean(own.film) });
  return footer([...first, ...withOffers([again, ...waysIn])]);
}

/** @param {number} most */
function countField(most) {
  /** @type {[string, string][]} */
  const options = Array.from({ length: most }, (_, index) => [String(index + 1), String(index + 1)]);
  return fieldRow({ name: "count", label: tr("Dice"), value: String(count ?? most), options }, (value) => {
    count = Number(value);
    showAgain();
  });
}

/** @param {Vector | null} point */
function throwAt(point) {
  move({ do: "throw", count, at_mm: point?.slice(0, 2) });
}

/** @param {typeof readied} mischief */
function ready(mischief) {
  readied = mischief;
  showAgain();
}

/** @param {NonNullable<typeof readied>} mischief */
function chooseMischief(mischief) {
  const waits = mischief.aimed && readied?.do !== mischief.do;
  if (!waits) move({ do: mischief.do, heading_deg: (camera.heading + 90) % 360 });
  ready(waits ? mischief : null);
}

/** @param {Pixel} pixel */
function aimBy(pixel) {
  if (pointer) shiftAim((pixel[0] - pointer[0]) * AIM_MM_A_PIXEL, (pointer[1] - pixel[1]) * AIM_MM_A_PIXEL);
  pointer = pixel;
}

/** @type {Handling} */
export const handling = {
  keepsRightButton: () => Boolean(state.dice?.aiming),

  tap({ piece, point, mouse }) {
    const { dice } = state;
    if (dice?.aiming && mouse) letGo();
    else if (dice?.most_to_throw && mouse && point) throwAt(point);
    else if (dice?.may_stack && piece) move({ do: "pick_up", die: piece });
  },

  drag(from) {
    const { dice } = state;
    if (readied) return stroke(from, readied.text, { deed: readied.do }, () => ready(null));
    if (dice?.aiming) {
      pointer = from.pixel;
      return { move: ({ pixel }) => aimBy(pixel), end: ({ mouse }) => mouse && letGo() };
    }
    return dice?.most_to_throw && from.point ? stroke(from, tr("Throw"), { deed: "throw", count }) : null;
  },

  hover(at) {
    if (at && !readied) aimBy(at.pixel);
    else pointer = null;
    steady(Boolean(at?.shift));
  },

  key(event) {
    const { dice } = state;
    steady(event.shiftKey);
    if (event.type !== "keydown") return;
    if (event.key === "Escape") dice?.aiming && !readied ? move({ do: "withdraw" }) : ready(null);
    if (event.key in ARROWS) shiftAim(AIM_MM_A_KEY * ARROWS[event.key][0], AIM_MM_A_KEY * ARROWS[event.key][1]);
    if (event.key !== " ") return;
    event.preventDefault();
    if (event.repeat) return;
    if (dice?.aiming) letGo();
    else if (dice?.most_to_throw) throwAt(null);
    else if (canReplay()) replay();
    else if (!dice?.fallen) acceptUsual();
  },
};
