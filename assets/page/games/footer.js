// The foot of both games: what is going on, and the buttons for it.

import { accept, button, cancelButton, fieldRow, offerButton, openDialog } from "../controls.js";
import { line, make } from "../dom.js";
import { state } from "../state.js";
import { tr } from "../words.js";

/**
 * @param {Child[]} buttons
 * @param {{ title?: string, advice?: string, kind?: string }} instead of what the host says
 */
export function footer(buttons, { title, advice, kind } = {}) {
  const words = [make("h2", {}, title || state.status?.title), line("p", advice || state.status?.advice)];
  return [make("div.words", { "aria-live": "polite" }, words), make("div.buttons", { "data-kind": kind }, buttons)];
}

/**
 * The host's, around a game's own.
 * @param {Child[]} own
 */
export function withOffers(own) {
  const { offers = [], fields = [] } = state.status ?? {};
  const common = offers.filter((offer) => !offer.rare).map(offerButton);
  return [
    ...fields.map((field) => fieldRow(field)),
    ...common,
    ...own,
    offers.some((offer) => offer.rare) && button(tr("More…"), showRare),
  ];
}

function showRare() {
  openDialog(state.status?.offers.filter((offer) => offer.rare).map(offerButton), cancelButton());
}

export function acceptUsual() {
  const usual = state.status?.offers.find((offer) => offer.usual);
  if (usual) accept(usual);
}
