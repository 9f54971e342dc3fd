// What the table says of absence: whom it waits for, and what a guest has lost or missed meanwhile.

import { button, closeDialog, iconButton, offerButton, openDialog } from "../controls.js";
import { make } from "../dom.js";
import { send } from "../link.js";
import { showAgain, state } from "../state.js";
import { tr } from "../words.js";
import { outcomePanel } from "./outcome.js";

const FOLD_ICON = "M6 15l6-6 6 6";
/** The line of the wait that this guest has folded away, to see the table. */
let folded = "";

/** @param {Lobby} lobby */
export function tableNotes(lobby) {
  if (!lobby.waiting) folded = "";
  else if (state.hand) folded = lobby.waiting.line; // whoever builds on needs to see the table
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
  if (folded === line) return button(tr("Waiting for {name}", { name }), () => fold(""));
  return make(
    "div.table-note",
    {},
    make("p", {}, line),
    iconButton("fold", tr("Keep waiting"), FOLD_ICON, () => fold(line)),
    make("div.row", { hidden: !offers.length }, offers.map(offerButton)),
  );
}

/** @param {string} line */
function fold(line) {
  folded = line;
  showAgain();
}
