// The cards that this seat may see. All are in view at once. Choosing one opens it in full, and lights its bricks.

import { iconButton } from "../controls.js";
import { line, make, part } from "../dom.js";
import { showAgain, state } from "../state.js";
import { canvas, draw } from "../table/canvas.js";
import { drawSoon } from "../table/table.js";
import { tr } from "../words.js";

const PICTURE = { width: 300, height: 174 };
const CLOSE_ICON = "M7 7l10 10M17 7L7 17";
const MOST_IN_ONE_COLUMN = 5;
const MOST_IN_TWO_COLUMNS = 10;
const NUMBER_KEYS = [..."123456789"];
/** @type {string | null} */
let chosen = null;
/** @type {string | null} under the mouse */
let hovered = null;
let listedIds = "";
/** @type {WeakSet<Element>} */
const painted = new WeakSet();

const listed = () => state.cards?.cards ?? [];
/** @param {string | null} id */
const cardCalled = (id) => listed().find((card) => card.id === id);
/** The judging shows the card that it has just read out. */
const opened = () => cardCalled(chosen) ?? (state.cards?.judging ? listed()[listed().length - 1] : undefined);

export const cardGlows = () => (cardCalled(hovered) ?? cardCalled(chosen))?.glows ?? {};

export function followCards() {
  const ids = JSON.stringify(listed().map((card) => card.id));
  if (ids !== listedIds) [listedIds, chosen, hovered] = [ids, null, null];
}

/** @param {string | null} id */
function choose(id) {
  chosen = id === chosen ? null : id;
  showAgain();
}

/** @returns {Key[]} */
export function cardKeys() {
  /** @param {number} step */
  const next = (step) => listed()[listed().findIndex((card) => card.id === chosen) + step]?.id ?? null;
  return [
    {
      keys: NUMBER_KEYS,
      does: tr("Open or close that card"),
      work: (key) => choose(listed()[NUMBER_KEYS.indexOf(key)]?.id ?? null),
    },
    { keys: ["0"], does: tr("Open the next card"), work: () => choose(next(1)) },
    { keys: ["escape"], does: tr("Close the card"), when: chosen !== null, work: () => choose(null) },
  ];
}

export function cardPanel() {
  const { cards } = state;
  if (!cards) return [];
  const [count, open] = [cards.cards.length, opened()];
  const columns = count <= MOST_IN_ONE_COLUMN ? 1 : count <= MOST_IN_TWO_COLUMNS ? 2 : 3;
  const layout = {
    "data-columns": columns,
    "data-rows": Math.ceil(count / columns),
    "data-open": Boolean(open) || cards.judging,
  };
  return [
    make("h2", {}, cards.heading),
    make(
      "div.deck",
      { paint: cards.paint, hidden: !count && !cards.judging, ...layout },
      make(
        "div.cards",
        {},
        cards.cards.map((card) => face(card, card === open)),
      ),
      open && inFull(open),
    ),
    line("p.quiet.aside", count ? cards.note : ""),
    line("p.quiet", count ? "" : cards.note),
    line("p.quiet.demand", open ? "" : cards.demand),
    line("p.quiet.aside", cards.shape),
  ];
}

/** @param {Card} card */
const markOf = (card) => (card.holds === null ? "" : card.holds ? "✓" : "✗");

/**
 * @param {Card} card
 * @param {boolean} isOpen
 */
function face(card, isOpen) {
  /** @param {Event} event */
  function hover(event) {
    if (/** @type {PointerEvent} */ (event).pointerType !== "mouse") return;
    hovered = event.type === "pointerenter" ? card.id : null;
    showAgain();
  }
  const verdict = card.holds === null ? "" : card.holds ? tr("met") : tr("not met");
  return make(
    "button.card",
    {
      type: "button",
      click: () => choose(card.id),
      pointerenter: hover,
      pointerleave: hover,
      "data-key": `card ${card.id}`,
      "data-does": `card ${card.id}`,
      "data-holds": String(card.holds),
      "aria-label": [card.owner, card.text, verdict].filter(Boolean).join(" · "),
      "aria-expanded": String(isOpen),
    },
    card.owner && card.paint && make("span.stripe", { paint: card.paint }),
    picture(card),
    make(
      "span.told",
      {},
      make("span.sentence", {}, line("span.owner", card.owner), make("b", {}, card.text)),
      line("span.progress", card.progress),
    ),
    line("span.mark", markOf(card)),
  );
}

/** @param {Card} card */
function inFull(card) {
  return make(
    "div.opened",
    { click: () => choose(null), "data-key": `opened ${card.id}`, "data-holds": String(card.holds), role: "status" },
    chosen !== null && iconButton("close", tr("Close the card"), CLOSE_ICON, () => choose(null)),
    picture(card),
    line("p.owner", card.owner),
    make("p", {}, make("strong", {}, card.text)),
    line("p.progress", card.progress && `${markOf(card)} ${card.progress}`),
    line("p.reason", card.reason),
  );
}

/** @param {Card} card */
function picture(card) {
  return make(
    "span.picture",
    {},
    state.pictures?.[card.id] && make("canvas", { ...PICTURE, "data-card": card.id }),
    card.value !== null && make("i", {}, String(card.value)),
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
