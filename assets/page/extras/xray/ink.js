// Flat shapes on a 2D canvas, as assets/shaders/ink.frag draws them. A dark rim parts each from what is behind it.

const MOST_PIXEL_RATIO = 2;
const RIM = 1.2;
const RING_WIDTH = 2.6;
const PATTERN_STEP = 6;
const [RISING, FALLING, DOTS] = [1, 2, 4];
const FONT = "11px system-ui, sans-serif";
const LINE_HEIGHT = 13;
const PADDING = [3, 1];

/** @type {(paint: Rgb, opacity?: number) => string} */
const colour = (paint, opacity = 1) => `rgba(${paint}, ${opacity})`;

export class Ink {
  /**
   * It begins by wiping the canvas.
   * @param {HTMLCanvasElement} canvas
   * @param {Pixel} size
   * @param {Rgb} night
   */
  constructor(canvas, [width, height], night) {
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
    this.night = night;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(ratio, ratio);
    Object.assign(this.pen, { font: FONT, textBaseline: "middle", lineJoin: "round" });
  }

  /** @type {(stroke: Omit<InkStroke, "length">, start: Pixel, end: Pixel) => void} */
  draw({ shape, width, paint, opacity = 1 }, start, end) {
    const { pen } = this;
    const span = Math.hypot(end[0] - start[0], end[1] - start[1]);
    pen.save();
    pen.translate(...start);
    pen.rotate(Math.atan2(end[1] - start[1], end[0] - start[0]));
    const outline = outlineOf(shape, span, width / 2);
    pen.globalAlpha = opacity;
    Object.assign(pen, { strokeStyle: colour(this.night, 0.8), lineWidth: 2 * RIM, fillStyle: colour(paint) });
    pen.stroke(outline);
    pen.fill(outline, "evenodd");
    if (shape === "centre") this.#quarter(width / 2 - RIM);
    pen.restore();
  }

  /** @param {number} radius */
  #quarter(radius) {
    const r = radius;
    this.pen.fillStyle = colour(this.night);
    this.pen.fill(new Path2D(`M${r} 0A${r} ${r} 0 0 1 0 ${r}V${-r}A${r} ${r} 0 0 0 ${-r} 0Z`));
  }

  /** @type {(glazing: Glazing, size: Pixel) => void} */
  swatch([paint, pattern], [width, height]) {
    const { pen } = this;
    pen.fillStyle = colour(paint);
    pen.fillRect(0, 0, width, height);
    pen.strokeStyle = pen.fillStyle = "#fff9";
    for (let x = -height; x < width; x += PATTERN_STEP) {
      if (pattern & RISING) pen.stroke(new Path2D(`M${x} ${height}l${height} ${-height}`));
      if (pattern & FALLING) pen.stroke(new Path2D(`M${x} 0l${height} ${height}`));
      for (let y = 2; pattern & DOTS && y < height; y += PATTERN_STEP) pen.fillRect(x, y, 2, 2);
    }
  }

  /** @type {(text: string) => Pixel} */
  sizeOf(text) {
    const lines = text.split("\n");
    const width = Math.max(...lines.map((line) => this.pen.measureText(line).width));
    return [width + 2 * PADDING[0], lines.length * LINE_HEIGHT + 2 * PADDING[1]];
  }

  /** @type {(text: string, box: import("./room.js").Box, paint: Rgb) => void} */
  write(text, [left, top, right, bottom], paint) {
    const { pen } = this;
    pen.fillStyle = colour(this.night, 0.88);
    pen.fillRect(left, top, right - left, bottom - top);
    pen.fillStyle = colour(paint);
    text.split("\n").forEach((line, row) => {
      pen.fillText(line, left + PADDING[0], top + PADDING[1] + (row + 0.55) * LINE_HEIGHT);
    });
  }
}

/**
 * It runs along x, from 0 to `span`.
 * @type {(shape: InkStroke["shape"], span: number, half: number) => Path2D}
 */
function outlineOf(shape, span, half) {
  /** @type {(length: number, r: number) => string} */
  const capsule = (length, r) => `M0 ${r}A${r} ${r} 0 0 1 0 ${-r}H${length}A${r} ${r} 0 0 1 ${length} ${r}Z`;
  if (shape === "ring") return new Path2D(capsule(0, half) + capsule(0, half - RING_WIDTH));
  if (shape === "arrow") {
    const head = Math.min(4.6 * half + 2, 0.7 * span);
    const [neck, barb] = [span - head, head / 2];
    return new Path2D(`M0 ${half}H${neck}V${barb}L${span} 0L${neck} ${-barb}V${-half}H0Z`);
  }
  if (shape !== "dashes") return new Path2D(capsule(span, half));
  const dashes = new Path2D();
  const drawn = Math.min(span, innerWidth + innerHeight); // a point close to the eye is seen very far out
  for (let x = 0; x < drawn; x += 9) dashes.rect(x, -half, Math.min(6, span - x), 2 * half);
  return dashes;
}
