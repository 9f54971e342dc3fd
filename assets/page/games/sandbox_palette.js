// The pieces that a builder can take, each with its picture, and their colour.

import { button, cancelButton, closeDialog, openDialog } from "../controls.js";
import { make, part } from "../dom.js";
import { move } from "../link.js";
import { fetchJson, persistently } from "../patience.js";
import { showAgain, state } from "../state.js";
import { canvas, draw } from "../table/canvas.js";
import { sentMesh, toyMeshes } from "../table/meshes.js";
import { beforeFrames, drawSoon } from "../table/table.js";
import { tr } from "../words.js";

const PICTURE_PIXELS = 56;
const PICTURES_A_FRAME = 3;
let color = 0;
let hasAskedForToys = false;
/** @type {WeakSet<HTMLCanvasElement>} */
const painted = new WeakSet();

const paint = () => state.stock?.colors[color]?.paint ?? null;

/** @param {Sample} sample */
function take({ name }) {
  const hex = paint()?.map((part) => part.toString(16).padStart(2, "0"));
  move({ do: "take_new", name, color: hex ? `#${hex.join("")}` : null });
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur(); // so that Enter places it
}

/** @param {number} chosen */
function useColor(chosen) {
  color = chosen;
  closeDialog();
  showAgain();
}

/** @param {Rgb | null} shown */
const swatch = (shown) => make("i.swatch", { paint: shown });

function askForColor() {
  const choices = state.stock?.colors.map((each, index) => {
    const choice = button(each.text, () => useColor(index), { on: index === color });
    choice.prepend(swatch(each.paint));
    return choice;
  });
  openDialog(
    make("p", {}, tr("The colour of the pieces that you take next")),
    make("div.two-columns.colors", {}, choices),
    cancelButton(),
  );
}

async function fetchToys() {
  hasAskedForToys = true;
  const meshes = await persistently(() => fetchJson("toys.json"));
  for (const name of Object.keys(meshes)) toyMeshes.set(name, meshes[name]);
  drawSoon();
}

export function palettePanel() {
  if (!hasAskedForToys) fetchToys();
  const size = { width: 2 * PICTURE_PIXELS, height: 2 * PICTURE_PIXELS };
  const samples = state.stock?.pieces.map((sample) =>
    make(
      "button",
      { type: "button", click: () => take(sample), "aria-label": sample.text, title: sample.text },
      make("canvas", { ...size, "data-sample": sample.name, "data-paint": sample.takes_paint && String(paint()) }),
    ),
  );
  const colors = make("button.color", { type: "button", click: askForColor }, swatch(paint()), tr("Colour"));
  return [make("h2", {}, tr("Pieces")), make("div.palette", { scroll: drawSoon }, colors, ...(samples ?? []))];
}

/** @returns {Key[]} */
export function paletteKeys() {
  const { pieces = [], colors = [] } = state.stock ?? {};
  const when = Boolean(state.sandbox?.builds);
  return [
    {
      keys: [..."123456789"],
      does: tr("Take one of the first nine pieces"),
      work: (key) => take(pieces[Number(key) - 1]),
      when,
    },
    { keys: ["0"], does: tr("Next colour"), work: () => useColor((color + 1) % colors.length), when },
  ];
}

/** Each is drawn on the table's canvas and copied, once it is nearly in sight, and a few at a time. */
beforeFrames.push(() => {
  const due = [...part("side").querySelectorAll("canvas")].filter(
    (target) => target.dataset.sample && !painted.has(target) && target.getBoundingClientRect().left < 1.5 * innerWidth,
  );
  for (const target of due.slice(0, PICTURES_A_FRAME)) {
    const sample = state.stock?.pieces.find(({ name }) => name === target.dataset.sample);
    const pieces = sample ? [{ ...sample.drawn, paint: (sample.takes_paint && paint()) || sample.drawn.paint }] : [];
    if (!sample || !sentMesh(sample.drawn.mesh)) return;
    if (!draw({ pieces, camera: sample.camera }, PICTURE_PIXELS, PICTURE_PIXELS)) return;
    target.getContext("2d")?.drawImage(canvas, 0, 0, target.width, target.height);
    painted.add(target);
  }
  if (due.length > PICTURES_A_FRAME) drawSoon();
});
