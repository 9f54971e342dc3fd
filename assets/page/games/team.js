// The seats: all that everyone may see of them.

import { line, make } from "../dom.js";
import { marksOf } from "../marks.js";
import { state } from "../state.js";
import { tr } from "../words.js";

/** @param {Lobby} lobby */
export function teamPanel(lobby) {
  const { standing, seats = [], outcome } = state;
  const bystander = lobby.seats.find((seat) => seat.seat < 0);
  return [
    make(
      "div.standing",
      {},
      make("h2", {}, outcome?.game ?? standing?.line ?? lobby.title),
      bystander && make("span.bystander", traitsOf(bystander), make("b", {}, bystander.name), marksOf(bystander)),
      line("p.quiet", standing?.about),
    ),
    make(
      "ul",
      { "data-count": seats.length },
      seats.map((mate, index) => mateItem(mate, lobby.seats[index])),
    ),
  ];
}

/** @param {LobbySeat | undefined} seat */
function traitsOf(seat) {
  return { paint: seat?.paint, "data-presence": seat?.presence, "data-own": seat?.own };
}

/**
 * A name may be cut short; what is counted never is.
 * @param {Mate} mate
 * @param {LobbySeat | undefined} seat
 */
function mateItem(mate, seat) {
  const thumb = mate.thumb ? tr("▲ thumb up") : tr("▼ not yet");
  const note = mate.note === seat?.marks.blind ? "" : mate.note;
  const backs = mate.backs?.map((value) => make("i", {}, String(value))) ?? [];
  return make(
    "li.seat",
    { ...traitsOf(seat), paint: mate.paint, "data-turn": mate.turn },
    make("div.who", {}, make("b", { title: mate.name }, mate.name), marksOf(seat)),
    make(
      "div.has",
      {},
      make("span.backs", { paint: state.cards?.paint, hidden: !backs.length }, backs),
      typeof mate.thumb === "boolean" &&
        make("span.thumb", { "data-up": mate.thumb, title: thumb }, thumb[0], make("span.long", {}, thumb.slice(1))),
      mate.remark ? line("span.remark", mate.remark) : line("span.note", note),
    ),
  );
}
