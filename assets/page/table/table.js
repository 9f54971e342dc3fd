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

/** @type {Camera} */
export let camera = { target: [0, 0, 50], distance: 520, heading: 112, pitch: 24 };
/** What a game adds on this page alone. */
export const own = {
  /** @type {Record<string, Rgb>} */
  glows: {},
  /** @type {((now: number) => Map<string, Pose> | null) | null} poses in place of the host's, until it gives none */
  film: null,
  /** @type {Map<string, Pose>} of the piece in the hand, which does not wait for the host */
  poses: new Map(),
  /** While set, the camera stays where it is. */
  keepsStill: false,
};
/** @type {Camera | null} */
let goal = null;
/** @type {Focus | undefined} */
let focused;
let anew = true;
let glide = { from: poses, to: poses, began: 0 };
let shown = poses;
let requested = false;
let drawnAt = 0;

/** @type {(() => void)[]} for what is laid over the table, and must follow the camera */
export const afterFrames = [];

export const aspect = () => canvas.clientWidth / canvas.clientHeight;

export const trouble = () => (cannotDraw() ? tr("This browser cannot draw the table. It needs WebGL2.") : "");

/** @type {(pixel: Pixel) => Pixel} */
export const onScreen = ([x, y]) => [(2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight];

/** @type {(point: Vector) => Pixel} */
export function pixelOf(point) {
  const [x, y] = through(matrixOf(camera, aspect()), point);
  return [((x + 1) / 2) * canvas.clientWidth, ((1 - y) / 2) * canvas.clientHeight];
}

/** @param {Pixel} pixel */
export function rayAt(pixel) {
  return { eye: eyeOf(camera), direction: rayThrough(camera, aspect(), onScreen(pixel)) };
}

/** @param {Camera} steered */
export function steer(steered) {
  [camera, goal] = [steered, null];
  drawSoon();
}

export function lookAnew() {
  anew = true;
  follow();
}

/** After any update. */
export function follow() {
  if (poses !== glide.to) glide = { from: shown, to: poses, began: performance.now() };
  const { focus } = state;
  if (focus && canvas.clientHeight && (anew || (focus !== focused && !own.keepsStill))) {
    const { heading, pitch } = anew ? focus : camera;
    goal = { ...framing({ ...camera, heading, pitch }, aspect(), focus.points, focus.margin), ...focus.close_up };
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
  return [...at].flatMap(([id, pose]) =>
    looks[id] ? [{ id, pose, ...looks[id], glow: own.glows[id] ?? glows[id], ghost: ghosts.includes(id) }] : [],
  );
}

export function drawSoon() {
  if (!requested) requestAnimationFrame(frame);
  requested = true;
}

function frame() {
  const now = performance.now();
  requested = false;
  if (goal) {
    const left = Math.hypot(...minus(goal.target, camera.target), goal.distance - camera.distance);
    const arrived = left < 0.003 * goal.distance;
    camera = towards(camera, goal, arrived ? 1 : 1 - Math.exp(-Math.min(now - drawnAt, 100) / CAMERA_LAG_MS));
    goal = arrived ? null : goal;
  }
  const [share, filmed] = [Math.min((now - glide.began) / GLIDE_MS, 1), own.film?.(now)];
  shown = new Map([...glide.to].map(([id, pose]) => [id, glided(glide.from.get(id), pose, share)]));
  const drawn = pieces(filmed ?? new Map([...shown, ...own.poses]));
  draw({ pieces: drawn, camera, sheets: state.sheets, offset: state.offset }, canvas.clientWidth, canvas.clientHeight);
  showTags(drawn);
  for (const listener of afterFrames) listener();
  drawnAt = now;
  if (goal || share < 1 || filmed) drawSoon();
}

/** @type {(from: Pose | undefined, to: Pose, share: number) => Pose} */
function glided(from, to, share) {
  const glides = from && share < 1 && Math.hypot(...minus(centreOf(from), centreOf(to))) < MOST_GLIDE_MM;
  return glides ? between(from, to, share) : to;
}

/** @param {ReturnType<typeof pieces>} drawn */
function showTags(drawn) {
  const tags = (state.tags ?? []).flatMap(({ on, text, paint }) => {
    const piece = drawn.find(({ id }) => id === on);
    if (!piece) return [];
    const [x, y] = pixelOf([piece.pose[0], piece.pose[1], Math.max(...cornersOf(piece).map((corner) => corner[2]))]);
    const tag = make("span.tag", { paint }, text);
    tag.style.translate = `calc(${Math.round(x)}px - 50%) calc(${Math.round(y)}px - 140%)`;
    return [tag];
  });
  show(part("tags"), tags);
}
