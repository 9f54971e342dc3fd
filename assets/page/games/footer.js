// The foot of both games: what is going on, and the buttons for it.

import { atThisMoment, button, cancelButton, fieldRow, offerButton, openDialog } from "../controls.js";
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
 * @param {Child[]} ownRare for the dialog behind More; they close it themselves
 */
export function withOffers(own, ownRare = []) {
  const { offers = [], fields = [] } = state.status ?? {};
  const common = offers.filter((offer) => !offer.rare).map(offerButton);
  const rare = offers.filter((offer) => offer.rare);
  const showRare = () => openDialog(rare.map(atThisMoment).map(offerButton), ownRare, cancelButton());
  return [
    ...fields.map((field) => fieldRow(field)),
    ...common,
    ...own,
    [...rare, ...ownRare].some(Boolean) && button(tr("More…"), showRare),
  ];
}
