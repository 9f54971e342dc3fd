// The signs at a seat: who hosts or leads, who is away, and where a bot plays.

import { drawing } from "./controls.js";
import { make } from "./dom.js";

/** @type {Record<SeatMark, string>} */
const ICONS = {
  host: "M4 19h16l1-12-5 5-4-7-4 7-5-5z",
  leads: "M12 3l2.7 5.9 6.3.7-4.7 4.4 1.3 6.4-5.6-3.2-5.6 3.2L7.7 14 3 9.6l6.3-.7z",
  bot: "M4 8h16v12H4zM12 8V3M9 12v3M15 12v3",
  window: "M3 5h18v11H3zM8 20h8M12 16v4",
  away: "M20 14a8.5 8.5 0 1 1-10-10 7 7 0 0 0 10 10z",
  free: "M7 3v18M7 13h10v8",
  blind: "M3 10c4 6 14 6 18 0M6 14l-2 3M12 15v4M18 14l2 3",
  sits_out: "M8 5v14M16 5v14",
};

/**
 * Where there is no room, the words are left to a screen reader, and the menu shows them.
 * @param {LobbySeat | undefined} seat
 */
export function marksOf(seat) {
  const marks = /** @type {[SeatMark, string][]} */ (Object.entries(seat?.marks ?? {}));
  return marks.map(([mark, word]) =>
    make("span.seat-mark", { "data-mark": mark, title: word }, drawing(ICONS[mark]), make("span", {}, word)),
  );
}
