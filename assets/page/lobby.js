// The lobby. During a game, it is the menu: seats, the link and the language.

import { askForName, button, cancelButton, fieldRow, nameForm, offerButton, openDialog } from "./controls.js";
import { line, make, part } from "./dom.js";
import { saveTableButton } from "./extras/saving.js";
import { ownNote } from "./games/absence.js";
import { outcomePanel } from "./games/outcome.js";
import { send, takeSeat } from "./link.js";
import { marksOf } from "./marks.js";
import { fetchText, persistently } from "./patience.js";
import { showAgain, state } from "./state.js";
import { chooseLanguage, LANGUAGES, language, tr } from "./words.js";

const GAP_MS = 1500;
const MOST_SEATS_IN_THE_FOOT = 2;
let link = "";
persistently(() => fetchText("invitation.txt")).then((text) => {
  link = text;
  showAgain();
});

/**
 * @param {Lobby} lobby
 * @param {() => void} goBack to the table
 */
export function lobbyScreen(lobby, goBack) {
  const outcome = state.outcome ?? lobby.last_outcome;
  const back = lobby.playing && button(tr("Back to the table"), goBack, { usual: true });
  return [
    make("header", {}, make("h1", {}, lobby.title), languageField(), line("p.about", lobby.about)),
    make(
      "section.seats",
      {},
      make("div", { role: "status", hidden: !lobby.loss }, lobby.loss && ownNote(lobby)),
      make("div", {}, lobby.may_sit && nameForm(tr("Sit down"), sit)),
      make("h2", {}, tr("Seats")),
      make("ol", {}, seatRows(lobby)),
      line("p.quiet", lobby.seats.length ? lobby.watching : tr("Nobody has sat down yet.")),
      lobby.playing && saveTableButton(),
      lobby.news.map((told) => make("p.quiet", {}, told)),
      outcome && [make("h2", {}, tr("The last game: {result}", { result: outcome.game })), outcomePanel(outcome)],
    ),
    make(
      "section.choices",
      { hidden: !lobby.fields.length },
      make("h2", {}, tr("The game")),
      lobby.fields.map((field) => (lobby.leads ? fieldRow(field) : chosenRow(field))),
    ),
    make(
      "section.invitation",
      {},
      make("h2", {}, tr("Invite others")),
      make("img", { src: "invitation.svg", alt: tr("The link as a QR code") }),
      make("p.link", {}, link),
      make(
        "p.quiet",
        {},
        tr(
          "turmbau is unofficial. Würfelturm was invented by Georg Rönnau. TowerBrix was invented by Simon Thomas and is published by Kosmos.",
        ),
      ),
    ),
    make(
      "footer",
      {},
      line("p", lobby.warning || lobby.advice),
      make("div.row", {}, back, lobby.offers.map(offerButton)),
    ),
  ];
}

function languageField() {
  const field = { name: "language", label: tr("Language"), value: language, options: Object.entries(LANGUAGES) };
  return fieldRow(field, async (code) => {
    await chooseLanguage(code);
    send({ say: "speak", language });
    showAgain();
  });
}

/** @param {Field} field */
function chosenRow({ label, value, options }) {
  return make("p.field", {}, make("span", {}, label), options.find(([each]) => each === value)?.[1]);
}

/** @param {string} name */
function sit(name) {
  takeSeat(name);
}

/** @type {LobbySeat[]} */
let listed = [];
/** @type {{ index: number, seat: LobbySeat } | null} */
let gap = null;
let gapTimer = 0;

/**
 * A removed seat leaves a gap for a moment, so that a second tap finds nobody else's button there.
 * @param {Lobby} lobby
 */
function seatRows({ seats, playing }) {
  const index = listed.findIndex((former) => !seats.some((seat) => seat.name === former.name));
  if (!playing && index >= 0 && seats.length === listed.length - 1) {
    gap = { index, seat: listed[index] };
    clearTimeout(gapTimer);
    gapTimer = setTimeout(() => {
      gap = null;
      showAgain();
    }, GAP_MS);
  }
  listed = playing ? [] : seats;
  const rows = seats.map((seat) => seatRow(seat, false));
  if (gap) rows.splice(gap.index, 0, seatRow(gap.seat, true));
  return rows;
}

/**
 * @param {LobbySeat} seat
 * @param {boolean} gone
 */
function seatRow(seat, gone) {
  const isOwn = seat.own && !seat.marks.window;
  const notes = [isOwn && make("span", {}, tr("you")), ...marksOf(seat)];
  return make(
    "li.seat",
    { paint: seat.paint, "data-presence": seat.presence, "data-key": seat.name, "data-gone": gone },
    make("div", {}, make("b", {}, seat.name), make("span.quiet", {}, notes)),
    make(
      "div.row",
      {},
      seat.may_take && takeSeatButton(seat),
      isOwn && seat.seat >= 0 && renameButton(seat),
      seat.offers.map(offerButton),
    ),
  );
}

/**
 * @param {string} text for its button
 * @param {string} name to begin with
 * @param {(name: string) => void} use
 */
function offerName(text, name, use) {
  askForName(text, use);
  const input = part("dialog").querySelector("input");
  if (input && name) input.value = name;
}

/** @param {LobbySeat} seat */
function renameButton(seat) {
  const text = tr("Change my name");
  return button(text, () => offerName(tr("OK"), seat.name, (name) => send({ say: "rename", name })));
}

/**
 * Whoever moves from the big screen to a phone is likely to keep their name.
 * @param {LobbySeat} seat
 */
function takeSeatButton({ seat, name, marks }) {
  const ask = () => offerName(tr("Sit down"), marks.window ? name : "", (given) => takeSeat(given, seat));
  return button(tr("Take {name}’s seat", { name }), ask, { usual: true, does: `sit ${seat} ${name}` });
}

/**
 * What a watcher can do to play.
 * @param {Lobby} lobby
 */
export function waysIn(lobby) {
  const offers = [...lobby.offers, ...lobby.seats.flatMap((seat) => seat.offers)];
  const seatless = !lobby.seats.some((seat) => seat.own && seat.presence !== "bot");
  const free = lobby.seats.filter((seat) => seat.may_take);
  const chooseSeat = () => openDialog(free.map(takeSeatButton), cancelButton());
  const seats =
    free.length > MOST_SEATS_IN_THE_FOOT
      ? [button(tr("Take a seat"), chooseSeat, { usual: true })]
      : free.map(takeSeatButton);
  const ways = [
    ...(lobby.may_sit ? [button(tr("Sit down"), () => askForName(tr("Sit down"), sit), { usual: true })] : seats),
    ...offers.filter((offer) => ["take_back", "stand_by"].includes(offer.send.say)).map(offerButton),
  ];
  return seatless && !ways.length ? [make("p.quiet", {}, tr("You are watching."))] : ways;
}
