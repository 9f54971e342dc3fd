// The 3D table: its camera, and its pieces as they glide from one update to the next. It draws only on a change.

import { make, part, show } from "../dom.js";
import { poses, state } from "../state.js";
import { tr } from "../words.js";
import { eyeOf, framing, matrixOf, rayThrough, towards } from "./camera.js";
import { cannotDraw, canvas, draw } from "./canvas.js";
import { cornersOf } from "./meshes.js";
import { between, centreOf, minus, through } from "./vectors.js";

const GLIDE_MS = 35; // a little more than between two updates
const MOST_GLIDE_MM = 40; // a piece that has come further has been put there
const CAMERA_LAG_MS = 160;
const TAG_GAP_PIXELS = 22;
const VIEW_TOOLS_PIXELS = 52;
const WELL_IN_VIEW = 0.85; // of the way from the middle to the edge
/** @type {Rgb} */
const POINTED_AT = [255, 255, 255];

/** @type {Camera} */
export let camera = { target: [0, 0, 50], distance: 520, heading: 112, pitch: 24 };
/** What a game adds on this page alone. */
export const own = {
  /** @type {Record<string, Rgb>} */
  glows: {},
  /** @type {Map<string, Pose>} of the piece in the hand, which does not wait for the host */
  poses: new Map(),
  /** While set, the camera stays where it is. */
  keepsStill: false,
  /** While set, a view that the player has moved or zoomed stays, however the build grows. */
  keepsView: false,
  /** @type {string | null} the piece in the hand, which is a ghost */
  held: null,
  /** @type {string | null} the piece under the mouse or the keys' cursor */
  pointed: null,
  /** @type {Tag | null} on one of those two */
  tag: null,
  /** @type {Glass | null} */
  glass: null,
};
/** @type {Camera | null} */
let goal = null;
/** @type {Focus | undefined} */
let focused;
let anew = true;
let movedByHand = false;
let glide = { from: poses, to: poses, began: 0 };
let shown = poses;
let requested = false;
let drawnAt = 0;

/** @type {(() => void)[]} for what is laid over the table, and must follow the camera */
export const afterFrames = [];
/** @type {((now: number) => void)[]} for what moves by this page's own clock */
export const beforeFrames = [];

export const aspect = () => canvas.clientWidth / canvas.clientHeight;

export const trouble = () => (cannotDraw() ? tr("This browser cannot draw the table. It needs WebGL2.") : "");

/** @type {(pixel: Pixel) => Pixel} */
export const onScreen = ([x, y]) => [(2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight];

/**
 * For many points at once.
 * @returns {(point: Vector) => Pixel}
 */
export function projection() {
  const [matrix, { clientWidth, clientHeight }] = [matrixOf(camera, aspect()), canvas];
  return (point) => {
    const [x, y] = through(matrix, point);
    return [((x + 1) / 2) * clientWidth, ((1 - y) / 2) * clientHeight];
  };
}

/** @type {(point: Vector) => Pixel} */
export const pixelOf = (point) => projection()(point);

/** @param {Pixel} pixel */
export function rayAt(pixel) {
  return { eye: eyeOf(camera), direction: rayThrough(camera, aspect(), onScreen(pixel)) };
}

/** @param {Camera} steered */
export function steer(steered) {
  movedByHand ||= steered.target !== camera.target;
  [camera, goal] = [steered, null];
  drawSoon();
}

/** @param {Vector} point */
export function bringIntoView(point) {
  const [x, y, depth] = through(matrixOf(goal ?? camera, aspect()), point);
  if (Math.max(Math.abs(x), Math.abs(y)) < WELL_IN_VIEW && Math.abs(depth) < 1) return;
  goal = { ...camera, target: point };
  drawSoon();
}

export function lookAnew() {
  [anew, movedByHand, own.keepsView] = [true, false, false];
  follow();
}

/** After any update. */
export function follow() {
  if (poses !== glide.to) glide = { from: shown, to: poses, began: performance.now() };
  const { focus } = state;
  const stays = !state.outcome && ((own.keepsStill && focused) || (own.keepsView && movedByHand));
  if (focus && canvas.clientHeight && (anew || (focus !== focused && !stays))) {
    const { heading, pitch } = anew ? focus : camera;
    const turned = { ...camera, heading, pitch, tilt: focus.tilt };
    goal = { ...framing(turned, aspect(), focus.points, focus.margin), ...focus.close_up };
    camera = anew ? goal : camera;
    [focused, anew] = [focus, false];
  }
  drawSoon();
}

new ResizeObserver(() => {
  focused = undefined;
  follow();
}).observe(canvas);

/** @returns {(Drawn & { id: string })[]} */
export function pieces(at = poses) {
  const { looks = {}, glows = {}, ghosts = [] } = state;
  return [...at].flatMap(([id, pose]) => {
    const glow =
      id === own.pointed ? POINTED_AT : (own.glows[id] ?? glows[id] ?? (id === own.held ? POINTED_AT : null));
    return looks[id] ? [{ id, pose, ...looks[id], glow, ghost: id === own.held || ghosts.includes(id) }] : [];
  });
}

export function drawSoon() {
  if (!requested) requestAnimationFrame(frame);
  requested = true;
}

function frame() {
  const now = performance.now();
  requested = false;
  for (const listener of beforeFrames) listener(now);
  if (goal) {
    const left = Math.hypot(...minus(goal.target, camera.target), goal.distance - camera.distance);
    const arrived = left < 0.003 * goal.distance;
    camera = towards(camera, goal, arrived ? 1 : 1 - Math.exp(-Math.min(now - drawnAt, 100) / CAMERA_LAG_MS));
    goal = arrived ? null : goal;
  }
  const share = Math.min((now - glide.began) / GLIDE_MS, 1);
  shown = new Map([...glide.to].map(([id, pose]) => [id, glided(glide.from.get(id), pose, share)]));
  shown = new Map([...shown, ...own.poses]);
  const drawn = pieces(shown);
  draw(
    { pieces: drawn, camera, sheets: state.sheets, offset: state.offset, glass: own.glass },
    canvas.clientWidth,
    canvas.clientHeight,
  );
  showTags(drawn);
  for (const listener of afterFrames) listener();
  drawnAt = now;
  if (goal || share < 1) drawSoon();
}

/** @type {(from: Pose | undefined, to: Pose, share: number) => Pose} */
function glided(from, to, share) {
  const glides = from && share < 1 && Math.hypot(...minus(centreOf(from), centreOf(to))) < MOST_GLIDE_MM;
  return glides ? between(from, to, share) : to;
}

/** @param {ReturnType<typeof pieces>} drawn */
function showTags(drawn) {
  const tags = [...(state.tags ?? []), ...(own.tag ? [own.tag] : [])].flatMap(({ on, text, paint }) => {
    const piece = drawn.find(({ id }) => id === on);
    if (!piece) return [];
    const [x, y] = pixelOf([piece.pose[0], piece.pose[1], Math.max(...cornersOf(piece).map((corner) => corner[2]))]);
    if (on !== own.tag?.on) return [tagAt(make("span.tag", { paint }, text), `${x}px - 50%`, `${y}px - 140%`)];
    // One's own stays in the picture.
    const tag = make("span.tag.own", { paint: piece.glow }, text);
    const left = `clamp(0px, ${x}px - 50%, ${canvas.clientWidth - VIEW_TOOLS_PIXELS}px - 100%)`;
    return [tagAt(tag, left, `clamp(0px, ${y - TAG_GAP_PIXELS}px - 100%, ${canvas.clientHeight}px - 100%)`)];
  });
  show(part("tags"), tags);
}

/** @type {(tag: HTMLElement | SVGElement, left: string, top: string) => Element} */
function tagAt(tag, left, top) {
  tag.style.transform = `translate(calc(${left}), calc(${top}))`;
  return tag;
}
