// Hands the taps, drags and keys on the table to a game, with what is under the pointer.

import { tableIsArmed } from "../arming.js";
import { focusedAt } from "./camera.js";
import { canvas } from "./canvas.js";
import { followGestures, pixelIn } from "./gestures.js";
import { listenToKeys } from "./keyboard.js";
import { pick } from "./picking.js";
import { camera, steer } from "./table.js";

/** @type {((at: Touched | null, isTap: boolean) => boolean)[]} told before the game; true uses a tap up */
export const onlookers = [];

/** @type {(event: PointerEvent) => Touched} */
function touched(event) {
  const [pixel, mouse] = [pixelIn(canvas, event), event.pointerType === "mouse"];
  return {
    pixel,
    mouse,
    time: event.timeStamp,
    shift: event.shiftKey || Boolean(event.buttons & 2),
    ...pick(pixel, !mouse),
  };
}

/** @type {View} */
const view = {
  camera: () => camera,
  steer,
  focusOn(pixel) {
    const { piece, point } = pick(pixel, false);
    if (piece && point) steer(focusedAt(camera, point));
  },
};

/** @param {() => Handling | undefined} handling */
export function listen(handling) {
  /** @type {(event: PointerEvent) => Press} */
  function press(event) {
    const [from, armed] = [touched(event), tableIsArmed()];
    return {
      pixel: from.pixel,
      tap() {
        if (armed && !onlookers.some((onlooker) => onlooker(from, true))) handling()?.tap(from);
      },
      drag() {
        const drag = handling()?.drag(from);
        if (!drag) return null;
        return {
          move: (moved) => drag.move(touched(moved)),
          end: (lifted) => drag.end?.(touched(lifted)),
          cancel: () => drag.cancel?.(),
        };
      },
    };
  }

  /** @type {Handling["hover"]} */
  function hover(at, exit) {
    for (const onlooker of onlookers) onlooker(at, false);
    handling()?.hover(at, exit);
  }

  followGestures(canvas, view, {
    press,
    hover: (event) => hover(touched(event)),
    leave: (event) => hover(null, touched(event)),
    keepsRightButton: () => Boolean(handling()?.keepsRightButton?.()),
    twoFingersTurn: () => Boolean(handling()?.twoFingersTurn),
  });
  listenToKeys(handling, view);
}
