// Turns fingers and the mouse into moves of a camera, and into taps and drags for whoever wants them.

import { orbited, panned, zoomed } from "./camera.js";
import { apart } from "./vectors.js";

const DRAG_PIXELS = 7;
const ORBIT_DEG_A_PIXEL = 0.35;
const ZOOM_A_NOTCH = 1.12;
const PIXELS_A_NOTCH = 100;
const [RIGHT_BUTTON, MIDDLE_BUTTON] = [2, 4]; // among `buttons`

/** @type {(canvas: Element, event: MouseEvent) => Pixel} */
export function pixelIn(canvas, event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @type {(fingers: Pixel[]) => Pixel} */
const middleOf = ([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** @type {(fingers: Pixel[]) => number} clockwise */
const degreesOf = ([a, b]) => (Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI;

/**
 * One finger turns the view, unless a player takes its drag. Two move it, zoom it and twist it.
 * @param {HTMLElement} canvas
 * @param {View} view
 * @param {Player} [player]
 */
export function followGestures(canvas, view, player) {
  /** @type {Map<number, Pixel>} */
  const down = new Map();
  /** @type {Press | null} until it has become a tap or a drag */
  let press = null;
  /** @type {ReturnType<Press["drag"]>} */
  let drag = null;

  /** @type {(from: Pixel, to: Pixel) => void} */
  function orbit(from, to) {
    view.steer(orbited(view.camera(), (from[0] - to[0]) * ORBIT_DEG_A_PIXEL, (to[1] - from[1]) * ORBIT_DEG_A_PIXEL));
  }

  /** @type {(from: Pixel, to: Pixel) => void} */
  function pan(from, to) {
    const half = canvas.clientHeight / 2;
    view.steer(panned(view.camera(), (to[0] - from[0]) / half, (from[1] - to[1]) / half));
  }

  /** @type {(at: Pixel, factor: number) => void} */
  function zoom([x, y], factor) {
    const { clientWidth: width, clientHeight: height } = canvas;
    view.steer(zoomed(view.camera(), width / height, [(2 * x) / width - 1, 1 - (2 * y) / height], factor));
  }

  /** @type {(before: Pixel[], after: Pixel[]) => void} */
  function pinch(before, after) {
    (player?.twoFingersTurn() ? orbit : pan)(middleOf(before), middleOf(after));
    zoom(middleOf(after), (apart(after[0], after[1]) + 1) / (apart(before[0], before[1]) + 1));
    view.steer(orbited(view.camera(), degreesOf(after) - degreesOf(before), 0));
  }

  /** It answers whether there was a drag to call off. */
  function cancel() {
    const called = drag;
    press = drag = null;
    called?.cancel();
    return Boolean(called);
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (event.isPrimary) down.clear(); // a browser may not tell of a finger that left while the page was hidden
    down.set(event.pointerId, pixelIn(canvas, event));
    cancel();
    if (down.size === 2) view.focusOn?.(middleOf([...down.values()]));
    if (down.size === 1 && event.button === 0) press = player?.press(event) ?? null;
    if (event.buttons & RIGHT_BUTTON && player?.keepsRightButton()) player.hover(event);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [last, before, pixel] = [down.get(event.pointerId), [...down.values()], pixelIn(canvas, event)];
    if (!last || (event.buttons & RIGHT_BUTTON && player?.keepsRightButton())) {
      // A second button of the mouse comes as a move.
      if (last && event.button === 0 && event.buttons & 1) player?.press(event).tap();
      if (event.pointerType === "mouse") player?.hover(event);
      return;
    }
    if (event.buttons & RIGHT_BUTTON) cancel();
    down.set(event.pointerId, pixel);
    if (press && apart(press.pixel, pixel) < DRAG_PIXELS) return;
    if (press) [drag, press] = [press.drag(), null];
    if (drag) drag.move(event);
    else if (down.size > 1) pinch(before, [...down.values()]);
    else (event.shiftKey || event.buttons & MIDDLE_BUTTON ? pan : orbit)(last, pixel);
  });

  canvas.addEventListener("pointerup", (event) => {
    const [tapped, dragged] = [press, drag];
    down.delete(event.pointerId);
    press = drag = null;
    tapped?.tap();
    dragged?.end(event);
    if (event.button === 2) player?.hover(event);
  });

  canvas.addEventListener("pointercancel", (event) => {
    down.delete(event.pointerId);
    cancel();
  });
  addEventListener("blur", cancel);
  addEventListener("resize", cancel); // a phone that is turned moves the table under the finger
  addEventListener("keydown", (event) => event.key === "Escape" && cancel() && event.stopPropagation(), true);
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && player?.leave(event));
  // Or the browser takes a quick stroke for a fling, and swallows the next tap to stop it.
  canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const notches = event.deltaMode ? Math.sign(event.deltaY) : event.deltaY / PIXELS_A_NOTCH;
      view.focusOn?.(pixelIn(canvas, event));
      zoom(pixelIn(canvas, event), ZOOM_A_NOTCH ** -notches);
    },
    { passive: false },
  );
}
