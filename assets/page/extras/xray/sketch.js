// The X-ray's marks as this page's camera sees them, as render/xray/sketch.py draws them for the window.

import { eyeOf, matrixOf } from "../../table/camera.js";
import { cornersOf } from "../../table/meshes.js";
import { camera, pieces } from "../../table/table.js";
import { centreOf, clamped, dot, minus, plus } from "../../table/vectors.js";
import { boxAround } from "./room.js";

const END_ON_COSINE = 0.97; // a force within 14° of the line of sight is a dot
const MOST_UNTHINNED = 60;
const CELL = 20; // in a crowd, each such square has one arrow
const MOST_AVOIDED = 80;
const [FULL_SIZE, LEAST_SCALE] = [450, 0.7]; // on a smaller table, the symbols would hide the pieces
const APART = { gaps: [14, 28, 48, 76, 110], shyness: 1 };
const BESIDE = { gaps: [6, 18, 36, 60], shyness: 0.3 };
const NUMBER = { gaps: [7, 16, 30, 50], shyness: 0.08 };

/** @type {(from: Pixel, way: Pixel, length: number) => Pixel} */
const along = ([x, y], way, length) => [x + length * way[0], y + length * way[1]];

export class Sketch {
  /** @type {{ text: string, box: import("./room.js").Box, paint: Rgb }[]} */
  #tags = [];
  /** Whether only the greatest forces of a crowd have been drawn. */
  isThinned = false;

  /**
   * @param {import("./ink.js").Ink} ink
   * @param {import("./room.js").Room} room
   */
  constructor(ink, room) {
    this.ink = ink;
    this.room = room;
    this.matrix = matrixOf(camera, room.size[0] / room.size[1]);
    this.eye = eyeOf(camera);
    this.scale = clamped(Math.min(...room.size) / FULL_SIZE, LEAST_SCALE, 1);
  }

  /** @type {(xray: Xray, chosen: string | null) => void} */
  draw(xray, chosen) {
    const { forces, most_numbered: most } = xray;
    const own = chosen ? forces.filter((force) => force.between.includes(chosen)).slice(0, most) : [];
    const numbered = own.length || forces.length > most ? own : forces;
    /** @type {[string, Pixel, Rgb, typeof APART][]} the most important first */
    const labels = [];
    for (const mark of xray.under) this.#mark(mark);
    for (const force of [...this.#thinned(forces).filter((each) => !own.includes(each)), ...own]) {
      const paint = own.includes(force) ? xray.chosen_paint : force.paint;
      const middle = this.#force({ ...force, paint });
      if (numbered.includes(force)) labels.push([force.text, middle, paint, NUMBER]);
    }
    for (const mark of xray.over) this.#mark(mark);
    for (const { text, at, paint } of xray.labels) labels.push([text, this.#seen(at), paint, APART]);
    if (xray.way) labels.push([xray.way.text, this.#way(xray.way), xray.way.paint, BESIDE]);
    const piece = pieces().find(({ id }) => id === chosen);
    if (piece && Object.hasOwn(xray.remarks, piece.id)) {
      labels.push([xray.remarks[piece.id], this.#seen(centreOf(piece.pose)), xray.chosen_paint, APART]);
    }
    this.#avoidPieces();
    for (const label of labels) this.#label(...label);
    for (const { text, box, paint } of this.#tags) this.ink.write(text, box, paint);
  }

  /**
   * Not a number for what is behind the eye, which a canvas then leaves out.
   * @type {(point: Vector) => Pixel}
   */
  #seen(point) {
    const { x, y, w } = this.matrix.transformPoint(new DOMPoint(...point));
    const [width, height] = this.room.size;
    return w > 1 ? [((x / w + 1) * width) / 2, ((1 - y / w) * height) / 2] : [Number.NaN, Number.NaN];
  }

  /**
   * How an arrow's direction looks, as a unit vector.
   * @type {(arrow: XrayArrow) => Pixel}
   */
  #heading({ at, way }) {
    const [from, to] = [this.#seen(at), this.#seen(plus(at, way))];
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    return [Math.cos(angle), Math.sin(angle)];
  }

  /** @param {Xray["forces"]} forces */
  #thinned(forces) {
    const inSight = forces.filter(({ at }) => this.room.holds(this.#seen(at)));
    const cells = new Set();
    const isFirstInCell = (/** @type {XrayArrow} */ { at }) =>
      cells.size < cells.add(String(this.#seen(at).map((part) => Math.floor(part / CELL)))).size;
    const drawn = inSight.length > MOST_UNTHINNED ? inSight.filter(isFirstInCell) : inSight;
    this.isThinned = drawn.length < inSight.length;
    return drawn;
  }

  /** @type {(stroke: Omit<InkStroke, "length">, start: Pixel, end: Pixel) => void} */
  #stroke(stroke, start, end) {
    if ([...start, ...end].every(Number.isFinite)) this.ink.draw(stroke, start, end);
  }

  /** @param {XrayMark} mark */
  #mark(mark) {
    const [start, end] = [this.#seen(mark.start), this.#seen(mark.end)];
    const isEndOn = Math.hypot(end[0] - start[0], end[1] - start[1]) <= mark.width;
    const width = this.scale * Math.max(mark.width, isEndOn ? mark.least_dot : 0);
    this.#stroke({ ...mark, width }, start, end);
    if (isEndOn) this.room.taken.push(boxAround([start], width / 2));
  }

  /**
   * It answers where its middle is.
   * @param {XrayArrow} force
   */
  #force(force) {
    const [tip, way, sight] = [this.#seen(force.at), this.#heading(force), minus(force.at, this.eye)];
    const isEndOn = Math.abs(dot(sight, force.way)) > END_ON_COSINE * Math.hypot(...sight);
    if (isEndOn) this.#stroke({ ...force, shape: "line", width: 3 * force.width }, tip, tip);
    else this.#stroke(force, along(tip, way, -force.length), tip);
    return isEndOn ? tip : along(tip, way, -force.length / 2);
  }

  /**
   * It answers where its tip is.
   * @param {NonNullable<Xray["way"]>} arrow
   */
  #way(arrow) {
    const [start, way] = [this.#seen(arrow.at), this.#heading(arrow)];
    const tip = along(start, way, this.scale * arrow.length);
    this.#stroke({ ...arrow, width: this.scale * arrow.width }, along(start, way, this.scale * arrow.gap), tip);
    this.room.avoided.push(boxAround([start, tip], arrow.width));
    return tip;
  }

  #avoidPieces() {
    const outlines = pieces().map((piece) => cornersOf(piece).map((corner) => this.#seen(corner)));
    const boxes = (outlines.length > MOST_AVOIDED ? [outlines.flat()] : outlines).map((each) => boxAround(each));
    this.room.avoided.push(...boxes.filter((box) => box.every(Number.isFinite)));
  }

  /** @type {(text: string, anchor: Pixel, paint: Rgb, style: typeof APART) => void} */
  #label(text, anchor, paint, style) {
    const box = this.room.place(anchor, this.ink.sizeOf(text), style);
    if (!box) return;
    /** @type {Pixel} */
    const end = [clamped(anchor[0], box[0], box[2]), clamped(anchor[1], box[1], box[3])];
    this.#stroke({ shape: "line", width: 1, paint, opacity: 0.7 }, anchor, end);
    this.#tags.push({ text, box, paint });
  }
}
