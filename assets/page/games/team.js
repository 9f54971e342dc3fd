// The seats: all that everyone may see of them.

import { line, make } from "../dom.js";
import { state } from "../state.js";
import { tr } from "../words.js";

/** @param {Lobby} lobby */
export function teamPanel(lobby) {
  const { standing, seats = [], cards, outcome } = state;
  const mates = seats.map((mate, index) => {
    const seat = lobby.seats[index];
    const absent = seat?.presence === "away" || seat?.presence === "free";
    const thumb = mate.thumb ? tr("▲ thumb up") : tr("▼ not yet");
    return make(
      "li.seat",
      { paint: mate.paint, "data-presence": seat?.presence, "data-turn": mate.turn, "data-own": seat?.own },
      make("b", {}, mate.name),
      typeof mate.thumb === "boolean" &&
        make("span.thumb", { "data-up": mate.thumb, title: thumb }, thumb[0], make("span.long", {}, thumb.slice(1))),
      make(
        "span.backs",
        { paint: cards?.paint },
        mate.backs?.map((value) => make("i", {}, String(value))),
      ),
      mate.remark ? line("span.remark", mate.remark) : line("span.note", absent ? seat.note : mate.note),
    );
  });
  return [
    make(
      "div.standing",
      {},
      make("h2", {}, outcome?.game ?? standing?.line ?? lobby.title),
      line("p.quiet", standing?.about),
    ),
    make("ul", { "data-count": mates.length }, mates),
  ];
}
