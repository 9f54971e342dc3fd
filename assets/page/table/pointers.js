// Turns fingers, the mouse and the keys into taps and drags for a game, and into moves of the camera.

import { orbited, zoomed } from "./camera.js";
import { canvas } from "./canvas.js";
import { pick } from "./picking.js";
import { aspect, camera, onScreen, steer } from "./table.js";

const DRAG_PIXELS = 7;
const ORBIT_DEG_A_PIXEL = 0.35;

/** @type {(a: Pixel, b: Pixel) => number} */
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(event: MouseEvent) => Pixel} */
function pixelOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @type {(event: PointerEvent) => Touched} */
function touched(event) {
  const [pixel, mouse] = [pixelOf(event), event.pointerType === "mouse"];
  return { pixel, mouse, shift: event.shiftKey || event.buttons === 2, ...pick(pixel, !mouse) };
}

/** @type {(from: Pixel, to: Pixel) => void} */
function orbit(from, to) {
  steer(orbited(camera, (from[0] - to[0]) * ORBIT_DEG_A_PIXEL, (to[1] - from[1]) * ORBIT_DEG_A_PIXEL));
}

/** @type {(before: Pixel[], after: Pixel[]) => void} */
function pinch(before, after) {
  const [from, to] = [before, after].map(([a, b]) => /** @type {Pixel} */ ([(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]));
  orbit(from, to);
  steer(zoomed(camera, aspect(), onScreen(to), (apart(after[0], after[1]) + 1) / (apart(before[0], before[1]) + 1)));
}

/**
 * Two fingers and the right button always move the camera.
 * @param {() => Handling | undefined} handling
 */
export function listen(handling) {
  /** @type {Map<number, Pixel>} */
  const down = new Map();
  /** @type {Touched | null} until it has become a tap or a drag */
  let pressed = null;
  /** @type {Drag | null} */
  let drag = null;

  function cancel() {
    drag?.cancel?.();
    pressed = drag = null;
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pixelOf(event));
    cancel();
    pressed = down.size === 1 && event.button === 0 ? touched(event) : null;
    if (event.button === 2) handling()?.hover(touched(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    const [last, before, pixel] = [down.get(event.pointerId), [...down.values()], pixelOf(event)];
    if (!last || (event.buttons & 2 && handling()?.keepsRightButton?.())) {
      if (event.button === 0 && event.buttons & 1) handling()?.tap(touched(event));
      if (event.pointerType === "mouse")
        handling()?.hover({ ...touched(event), shift: event.shiftKey || Boolean(last) });
      return;
    }
    down.set(event.pointerId, pixel);
    if (pressed && apart(pressed.pixel, pixel) < DRAG_PIXELS) return;
    if (pressed) [drag, pressed] = [handling()?.drag(pressed) ?? null, null];
    if (drag) drag.move(touched(event));
    else if (down.size > 1) pinch(before, [...down.values()]);
    else orbit(last, pixel);
  });

  canvas.addEventListener("pointerup", (event) => {
    down.delete(event.pointerId);
    if (pressed) handling()?.tap(pressed);
    else if (event.button === 2) handling()?.hover(touched(event));
    drag?.end?.(touched(event));
    pressed = drag = null;
  });

  canvas.addEventListener("pointercancel", (event) => {
    down.delete(event.pointerId);
    cancel();
  });
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && handling()?.hover(null));
  // Or the browser takes a quick stroke for a fling, and swallows the next tap to stop it.
  canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const notches = event.deltaMode ? Math.sign(event.deltaY) : event.deltaY / 100;
      steer(zoomed(camera, aspect(), onScreen(pixelOf(event)), 1.12 ** -notches));
    },
    { passive: false },
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const target = event.target instanceof Element ? event.target : null;
    const presses = target?.closest("button:focus-visible") && [" ", "Enter"].includes(event.key);
    if (presses || target?.closest("input, select, dialog")) return;
    if (event.key === "Escape" && drag?.cancel) cancel();
    else handling()?.key(event);
  }
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
}
