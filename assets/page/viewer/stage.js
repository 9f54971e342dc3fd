// A film's picture, on a canvas and with a camera of its own: the pieces, and the tags and arrows of its causes.

import { make } from "../dom.js";
import { framing, matrixOf } from "../table/camera.js";
import { followGestures } from "../table/gestures.js";
import { filmMeshes } from "../table/meshes.js";
import { Renderer } from "../table/renderer.js";
import { centreOf, clamped, minus, plus, through } from "../table/vectors.js";
import { tr } from "../words.js";
import { isDue } from "./film.js";

const MOST_PIXEL_RATIO = 2;
const MOST_TAGS = 7;
const TAG_LIFT = 26; // pixels from a piece's centre
const MIDDLE = 0.6; // of the width; not a half, where a tower stands, and its tag would leap to and fro
const ARROW = "M-58 -4H-30V-11L-12 0L-30 11V4H-58Z"; // it points along x, at the origin
const ARROW_TICKS = 18; // for which it stays after its deed

/** @typedef {import("./film.js").Reel} Reel */
/** @typedef {{ mark: FilmMark, tag: HTMLElement, line: Element, arrow: Element }} Label */

export class Stage {
  /** @type {Camera} */
  camera = { target: [0, 0, 0], distance: 500, heading: 0, pitch: 0 };
  /** @type {Reel | null} */
  #reel = null;
  /** @type {Renderer | null} */
  #renderer = null;
  /** @type {Label[]} */
  #labels = [];
  #isSteered = false;
  #canvas = /** @type {HTMLCanvasElement} */ (make("canvas"));
  #lines = make("svg", { "aria-hidden": "true" });
  #tags = make("div.tags");
  #trouble = make("p.instead", { hidden: true }, tr("This browser cannot draw the table. It needs WebGL2."));
  element = make("div.stage", {}, this.#canvas, this.#lines, this.#tags, this.#trouble);

  /** @param {() => void} drawSoon */
  constructor(drawSoon) {
    /** @type {View} */
    this.view = {
      camera: () => this.camera,
      steer: (camera) => {
        [this.camera, this.#isSteered] = [camera, true];
        drawSoon();
      },
    };
    followGestures(this.#canvas, this.view);
    new ResizeObserver(drawSoon).observe(this.#canvas);
    this.#begin();
    this.#canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // or it would never come back
      this.#renderer = null;
    });
    this.#canvas.addEventListener("webglcontextrestored", () => {
      this.#begin();
      drawSoon();
    });
  }

  #begin() {
    try {
      const gl = this.#canvas.getContext("webgl2", { alpha: false });
      this.#renderer = gl && new Renderer(gl);
    } catch (error) {
      console.error(error);
    }
    this.#trouble.toggleAttribute("hidden", Boolean(this.#renderer));
  }

  /** @param {Reel | null} reel */
  load(reel) {
    this.#reel = reel;
    filmMeshes.clear();
    for (const [name, mesh] of Object.entries(reel?.film.meshes ?? {})) filmMeshes.set(name, mesh);
    const tagged = reel?.film.marks.filter((mark) => mark.on || mark.at) ?? [];
    this.#labels = tagged.slice(0, MOST_TAGS).map((mark) => ({
      mark,
      tag: /** @type {HTMLElement} */ (make("span", { paint: mark.paint }, mark.tag)),
      line: make("line", { paint: mark.paint }),
      arrow: make("path", { paint: mark.paint, d: ARROW }),
    }));
    this.#tags.replaceChildren(...this.#labels.map(({ tag }) => tag));
    this.#lines.replaceChildren(...this.#labels.flatMap(({ line, arrow }) => [line, arrow]));
    this.element.classList.toggle("empty", !reel);
    this.lookAnew();
  }

  lookAnew() {
    this.#isSteered = false;
  }

  /** @param {number} tick */
  draw(tick) {
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!this.#reel || !width || !height) return;
    if (!this.#isSteered) {
      const { points, margin, heading, pitch, tilt } = this.#reel.film.focus;
      this.camera = framing({ ...this.camera, heading, pitch, tilt }, width / height, points, margin);
    }
    const [wide, high] = [width, height].map((side) => Math.round(side * Math.min(devicePixelRatio, MOST_PIXEL_RATIO)));
    if (canvas.width !== wide || canvas.height !== high) Object.assign(canvas, { width: wide, height: high });
    const { pieces, sheets, offset } = this.#reel.at(tick);
    this.#renderer?.draw({ pieces: pieces.filter((piece) => piece !== null), camera: this.camera, sheets, offset });
    const matrix = matrixOf({ ...this.camera, target: minus(this.camera.target, offset) }, width / height);
    this.#label(tick, pieces, (point) => {
      const [x, y, depth] = through(matrix, point);
      return Math.abs(depth) > 1 ? null : [((x + 1) / 2) * width, ((1 - y) / 2) * height];
    });
  }

  /** @type {(tick: number, pieces: (Drawn | null)[], pixelOf: (point: Vector) => Pixel | null) => void} */
  #label(tick, pieces, pixelOf) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    /** @type {DOMRect[]} */
    const taken = [];
    for (const { mark, tag, line, arrow } of this.#labels) {
      const [piece, way] = [mark.on && pieces[mark.on[0]], mark.arrow];
      const point = piece ? centreOf(piece.pose) : mark.at;
      const at = point && isDue(mark, tick) && pixelOf(point);
      const isInSight = at && at[0] >= 0 && at[0] <= width && at[1] >= 0 && at[1] <= height;
      const ahead = isInSight && way && tick < mark.tick + ARROW_TICKS && pixelOf(plus(point, way));
      for (const each of [tag, line]) each.classList.toggle("shown", Boolean(isInSight));
      arrow.classList.toggle("shown", Boolean(ahead));
      if (!isInSight) continue;
      const [x, y] = at;
      if (ahead) arrow.setAttribute("transform", `translate(${x} ${y}) rotate(${degreesFrom(at, ahead)})`);
      const box = freeBox(at, tag, width, taken);
      taken.push(box);
      tag.style.transform = `translate(${Math.round(box.x)}px, ${Math.round(box.y)}px)`;
      const ends = { x1: x, y1: y, x2: clamped(x, box.left, box.right), y2: clamped(y, box.top, box.bottom) };
      for (const [name, value] of Object.entries(ends)) line.setAttribute(name, String(value));
    }
  }
}

/** @type {(from: Pixel, to: Pixel) => number} */
const degreesFrom = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;

/**
 * Above that pixel and to the side that has more room, so that it hides no tower; and below any tag that is in the way.
 * @type {(at: Pixel, tag: HTMLElement, width: number, taken: DOMRect[]) => DOMRect}
 */
function freeBox([x, y], { offsetWidth: wide, offsetHeight: high }, width, taken) {
  const left = x < MIDDLE * width ? x + TAG_LIFT : x - TAG_LIFT - wide;
  const box = new DOMRect(clamped(left, 0, width - wide), Math.max(y - TAG_LIFT - high, 0), wide, high);
  for (const other of [...taken].sort((a, b) => a.top - b.top)) {
    const meets = box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
    if (meets) box.y = other.bottom + 2;
  }
  return box;
}
