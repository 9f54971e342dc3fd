// The canvas and its WebGL context, which a phone takes away whenever it likes.

import { part } from "../dom.js";
import { onLatePicture } from "../kit.js";
import { showAgain } from "../state.js";
import { Renderer } from "./renderer.js";

const MOST_PIXEL_RATIO = 2;
export const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
const gl = canvas.getContext("webgl2", { alpha: false });
/** @type {Renderer | null} */
let renderer = null;

function begin() {
  try {
    renderer = gl && !gl.isContextLost() ? new Renderer(gl) : null;
  } catch (error) {
    console.error(error);
  }
}

function beginAgain() {
  begin();
  showAgain();
}

begin();
canvas.addEventListener("webglcontextlost", (event) => {
  event.preventDefault(); // or it would never come back
  renderer = null;
});
canvas.addEventListener("webglcontextrestored", beginAgain);
onLatePicture(beginAgain);

export const cannotDraw = () => !renderer && !gl?.isContextLost();

/**
 * It answers whether it could.
 * @param {import("./renderer.js").Picture} picture
 * @param {number} width in the page's pixels
 * @param {number} height
 */
export function draw(picture, width, height) {
  if (!renderer || !width || !height) return false;
  const [wide, high] = [width, height].map((side) => Math.round(side * Math.min(devicePixelRatio, MOST_PIXEL_RATIO)));
  if (canvas.width !== wide || canvas.height !== high) Object.assign(canvas, { width: wide, height: high });
  renderer.draw(picture);
  return true;
}
