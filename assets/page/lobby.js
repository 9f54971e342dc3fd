// The lobby. During a game, it is the menu: seats, the link and the language.

import { askForName, button, fieldRow, nameForm, offerButton } from "./controls.js";
import { line, make } from "./dom.js";
import { send, takeSeat } from "./link.js";
import { showAgain } from "./state.js";
import { chooseLanguage, LANGUAGES, language, tr } from "./words.js";

let link = "";
fetch("invitation.txt").then(async (answer) => {
  link = await answer.text();
  showAgain();
});

/**
 * @param {Lobby} lobby
 * @param {() => void} goBack to the table
 */
export function lobbyScreen(lobby, goBack) {
  const seated = lobby.seats.some((seat) => seat.own);
  const sit = (/** @type {string} */ name) => send({ say: "sit", name });
  const back = lobby.playing && button(tr("Back to the table"), goBack, { usual: true });
  return [
    make("header", {}, make("h1", {}, lobby.title), languageField(), line("p.about", lobby.about)),
    make(
      "section.seats",
      {},
      make("div", {}, lobby.may_sit && !seated && nameForm(tr("Sit down"), sit)),
      make("h2", {}, tr("Seats")),
      make("ol", {}, lobby.seats.map(seatRow)),
      line("p.quiet", lobby.seats.length ? lobby.watching : tr("Nobody has sat down yet.")),
      lobby.news.map((told) => make("p.quiet", {}, told)),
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

/** @param {LobbySeat} seat */
function seatRow(seat) {
  return make(
    "li.seat",
    { paint: seat.paint, "data-presence": seat.presence },
    make("div", {}, make("b", {}, seat.name), line("span.quiet", seat.note)),
    make("div.row", {}, seat.may_take && takeSeatButton(seat), seat.offers.map(offerButton)),
  );
}

/** @param {LobbySeat} seat */
export function takeSeatButton({ seat, name: former }) {
  const sit = (/** @type {string} */ name) => takeSeat(name, seat);
  const text = tr("Take {name}’s seat", { name: former });
  return button(text, () => askForName(tr("Sit down"), sit), { usual: true, does: `sit ${seat}` });
}
