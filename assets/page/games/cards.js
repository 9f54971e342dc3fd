// The cards that this seat may see. Choosing one lights its bricks.

import { line, make, part } from "../dom.js";
import { showAgain, state } from "../state.js";
import { canvas, draw } from "../table/canvas.js";
import { drawSoon } from "../table/table.js";

const PICTURE = { width: 300, height: 174 };
/** @type {string | null} */
let chosen = null;
/** @type {WeakSet<Element>} */
const painted = new WeakSet();

export const cardGlows = () => state.cards?.cards.find((card) => card.id === chosen)?.glows ?? {};

export function cardPanel() {
  const { cards } = state;
  if (!cards) return [];
  const listed = cards.cards.length > 0;
  return [
    make("h2", {}, cards.heading),
    make(
      "div.cards",
      { paint: cards.paint, "data-count": cards.cards.length, "data-judging": cards.judging },
      cards.cards.map(face),
    ),
    line("p.quiet.aside", listed ? cards.note : ""),
    line("p.quiet", listed ? "" : cards.note),
    line("p.quiet.demand", cards.demand),
    line("p.quiet.aside", cards.shape),
  ];
}

/** @param {Card} card */
function face(card) {
  const click = () => {
    chosen = chosen === card.id ? null : card.id;
    showAgain();
  };
  const mark = card.holds === null ? "" : card.holds ? "✓ " : "✗ ";
  return make(
    "button.card",
    {
      type: "button",
      click,
      "data-id": card.id,
      "data-holds": String(card.holds),
      "aria-pressed": String(chosen === card.id),
    },
    make(
      "span.picture",
      {},
      state.pictures?.[card.id] && make("canvas", { ...PICTURE, "data-card": card.id }),
      card.value !== null && make("i", {}, String(card.value)),
    ),
    make("span.told", {}, line("span.owner", card.owner), make("b", {}, card.text)),
    line("span.progress", mark + card.progress),
  );
}

/** Each is drawn on the table's canvas and copied, since a phone has few WebGL contexts to give. */
export function paintPictures() {
  for (const target of part("side").querySelectorAll("canvas")) {
    const picture = state.pictures?.[target.dataset.card ?? ""];
    if (picture && !painted.has(target) && draw(picture, PICTURE.width, PICTURE.height)) {
      target.getContext("2d")?.drawImage(canvas, 0, 0, target.width, target.height);
      painted.add(target);
      drawSoon();
    }
  }
}
