// The hand that holds a die, a tick at a time. It must take the same path as `Arm` in play/dice/steadiness.py.

import { clamped } from "../table/vectors.js";

export class Arm {
  ticks = 0;
  breath = 1;
  steadying = false;
  #spent = false;
  #calm = 0;

  /** @param {Sway} sway */
  constructor(sway) {
    this.sway = sway;
    /** @type {Pixel} */
    this.aim = [sway.start_mm[0], sway.start_mm[1]];
    this.followed = this.aim;
  }

  /** @type {(aim: Pixel) => Pixel} */
  withinReach(aim) {
    const { start_mm, reach_mm } = this.sway;
    return /** @type {Pixel} */ (
      aim.map((at, axis) => clamped(at, start_mm[axis] - reach_mm, start_mm[axis] + reach_mm))
    );
  }

  step() {
    const { tick_s, breath_s, recovery_s, calming_s, lag_s } = this.sway;
    this.#spent = this.steadying && (this.#spent || this.breath <= 0);
    const steady = this.steadying && !this.#spent;
    this.breath = clamped(this.breath + tick_s * (steady ? -1 / breath_s : 1 / recovery_s), 0, 1);
    this.#calm += ((Number(steady) - this.#calm) * tick_s) / calming_s;
    this.followed = /** @type {Pixel} */ (
      this.followed.map((at, axis) => at + ((this.aim[axis] - at) * tick_s) / lag_s)
    );
    this.ticks += 1;
  }

  /** @returns {Vector} */
  get position() {
    const { sway, followed } = this;
    const [heldS, swayMm] = [this.ticks * sway.tick_s, sway.sway_mm * (1 - (1 - sway.steadied_share) * this.#calm)];
    const [x, y, z] = sway.waves.map((waves) =>
      waves.reduce(
        (sum, [share, rate, phase]) => sum + Math.SQRT2 * swayMm * share * Math.sin(rate * heldS + phase),
        0,
      ),
    );
    const arriving = sway.arriving_from_mm * Math.exp(-heldS / sway.arriving_s);
    const clearance = sway.least_clearance_mm + 2 * sway.upward_share * swayMm + arriving;
    return [
      followed[0] + sway.error_mm[0] + x,
      followed[1] + sway.error_mm[1] + y,
      sway.start_mm[2] + sway.upward_share * z + clearance,
    ];
  }
}
