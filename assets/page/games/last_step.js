// A challenge's last step. There is only one try, so it is readied first: until then, a drag looks around.

import { button, fieldRow } from "../controls.js";
import { move } from "../link.js";
import { showAgain, state } from "../state.js";
import { stroke } from "../table/strokes.js";
import { camera } from "../table/table.js";
import { clamped } from "../table/vectors.js";
import { tr } from "../words.js";
import { footer, withOffers } from "./footer.js";

const PERCENT_STEP = 10;
const PERCENTS = Array.from({ length: 100 / PERCENT_STEP }, (_, index) => (index + 1) * PERCENT_STEP);
let readied = false;
/** @type {string | null} the brick to pull out */
let chosen = null;
let percent = 100;

const step = () => state.building?.last_step;
export const brickToPull = () => chosen;

export function followLastStep() {
  if (!step()) [readied, chosen] = [false, null];
}

/** @param {string | null} brick none for a slap or the paper, and to call it off */
export function ready(brick, on = true) {
  [readied, chosen] = [on, brick];
  showAgain();
}

const callOff = () => ready(null, false);

/** Towards the player. */
function perform() {
  const how = chosen ? { piece: chosen } : { strength: percent / 100 };
  move({ do: step()?.do ?? "", ...how, heading_deg: (camera.heading + 180) % 360 });
  callOff();
}

/** @param {number} wanted */
function setStrength(wanted) {
  percent = clamped(wanted, PERCENT_STEP, 100);
  showAgain();
}

/** @param {Touched} from */
export function lastStroke(from) {
  const due = step();
  return readied && due?.stroke ? stroke(from, due.stroke, { deed: due.do }, callOff) : null;
}

/** Null unless the last step is due. */
export function lastStepFooter() {
  const due = step();
  if (!due) return null;
  const cancel = button(tr("Not yet"), callOff);
  if (!due.stroke) {
    const pull = button(tr("Pull it out"), perform, { usual: true, disabled: !chosen, does: `pull ${chosen}` });
    const advice = chosen ? tr("It comes out towards you, so look around first. You have one try.") : "";
    return footer([pull, ...(chosen ? [cancel] : withOffers([]))], { advice });
  }
  if (!readied) {
    const advice = tr("Look around as long as you like, and then get ready. You have one try.");
    const getReady = button(tr("Get ready: {deed}", { deed: due.stroke }), () => ready(null), { usual: true });
    return footer([getReady, ...withOffers([])], { advice });
  }
  /** @type {Field} */
  const strength = {
    name: "strength",
    label: tr("Or with this strength"),
    value: String(percent),
    options: PERCENTS.map((each) => [String(each), tr("{percent}%", { percent: each })]),
  };
  // Not the usual button, or Enter pressed once too often would use the try up.
  const now = button(tr("Now: {deed}", { deed: due.stroke }), perform);
  return footer([cancel, fieldRow(strength, (value) => setStrength(Number(value))), now]);
}

/**
 * @param {string | null} pointedAt
 * @returns {Key[]}
 */
export function lastStepKeys(pointedAt) {
  const due = step();
  if (!due) return [];
  const cancel = { keys: ["escape"], does: tr("Not yet"), when: readied, work: callOff };
  if (!due.stroke) {
    const when = readied && [null, chosen].includes(pointedAt);
    return [cancel, { keys: ["enter"], does: tr("Pull it out"), when, work: perform }];
  }
  /** @param {string} key */
  const adjust = (key) => setStrength(percent + (key === "up" ? PERCENT_STEP : -PERCENT_STEP));
  return [
    cancel,
    { keys: ["up", "down"], does: tr("Harder or softer"), when: readied, repeats: true, work: adjust },
    { keys: ["s"], does: tr("Now: {deed}", { deed: due.stroke }), when: readied, work: perform },
  ];
}
