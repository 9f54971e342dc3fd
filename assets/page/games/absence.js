// What the table says of absence: whom it waits for, and what a guest has lost or missed meanwhile.

import { button, closeDialog, iconButton, offerButton, openDialog } from "../controls.js";
import { make } from "../dom.js";
import { send } from "../link.js";
import { showAgain, state } from "../state.js";
import { tr } from "../words.js";
import { outcomePanel } from "./outcome.js";

const FOLD_ICON = "M6 15l6-6 6 6";
/** @type {boolean | null} whether this guest has folded the wait away, or opened it */
let isFolded = null;
let waitedFor = "";

/** @param {Lobby} lobby */
export function tableNotes(lobby) {
  const line = lobby.waiting?.line ?? "";
  if (line !== waitedFor || (state.hand && !isFolded)) [waitedFor, isFolded] = [line, null];
  const note = ownNote(lobby) ?? (lobby.waiting && waitingNote(lobby.waiting, lobby.seats[lobby.waiting.seat].name));
  return make("div.table-notes", { role: "status" }, note);
}

/**
 * It stays until it has been read.
 * @param {Lobby} lobby
 */
export function ownNote({ loss, missed_outcome, last_outcome }) {
  const noted = () => send({ say: "noted" });
  const ok = button(tr("OK"), noted);
  if (loss) return make("div.table-note.own", {}, make("p", {}, loss), ok);
  if (!(missed_outcome && last_outcome)) return null;
  const showResult = () => {
    noted();
    openDialog(outcomePanel(last_outcome), button(tr("Back to the table"), closeDialog));
  };
  const told = tr("The last game: {result}", { result: last_outcome.title });
  return make("div.table-note.own", {}, make("p", {}, told), button(tr("Result"), showResult), ok);
}

/**
 * @param {Waiting} waiting
 * @param {string} name
 */
function waitingNote({ line, offers }, name) {
  if (isFolded ?? canBuildOn()) return button(tr("Waiting for {name}", { name }), () => fold(false));
  return make(
    "div.table-note",
    {},
    make("p", {}, line),
    iconButton("fold", tr("Keep waiting"), FOLD_ICON, () => fold(true)),
    make("div.row", { hidden: !offers.length }, offers.map(offerButton)),
  );
}

/** Whoever has bricks left to place needs to see the tower, and to tap it. */
function canBuildOn() {
  const { building, hand } = state;
  return Boolean(hand || (building && building.bricks.length > building.placed.length));
}

/** @param {boolean} away */
function fold(away) {
  isFolded = away;
  showAgain();
}
