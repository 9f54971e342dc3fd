// A drag that stands for a move of the hand: where it starts, which way it goes, and how hard.

import { make, part, show } from "../dom.js";
import { send } from "../link.js";
import { tr } from "../words.js";
import { headingBetween } from "./camera.js";
import { canvas } from "./canvas.js";
import { rayAt } from "./table.js";
import { apart, clamped } from "./vectors.js";

const CANCEL_PIXELS = 14; // a drag that ends this near to its start does nothing
const FULL_SHARE = 0.5; // of the table's shorter side: a drag this long has full strength

/**
 * @param {Touched} from
 * @param {string} text for its caption
 * @param {{ deed: string, count?: number | null }} what it does
 * @param {() => void} [then]
 * @returns {Drag}
 */
export function stroke(from, text, what, then) {
  const full = FULL_SHARE * Math.min(canvas.clientWidth, canvas.clientHeight);
  /** @param {Touched} at */
  const percent = (at) =>
    clamped(Math.ceil((100 * (apart(from.pixel, at.pixel) - CANCEL_PIXELS)) / (full - CANCEL_PIXELS)), 0, 100);
  const cancel = () => show(part("stroke"));
  return {
    cancel,
    move(at) {
      const [[x, y], [toX, toY]] = [from.pixel, at.pixel];
      const [length, shaft] = [Math.min(apart(from.pixel, at.pixel), full), 3 + percent(at) / 20];
      const neck = Math.max(length - 4 * shaft, 0);
      const outline = `M0 ${shaft / 2}L${neck} ${shaft}V${2.4 * shaft}L${length} 0L${neck} ${-2.4 * shaft}V${-shaft}L0 ${-shaft / 2}z`;
      const along = `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
      const caption = percent(at)
        ? tr("{deed} {percent}%", { deed: text, percent: percent(at) })
        : tr("Let go here to cancel");
      show(
        part("stroke"),
        make("circle", { cx: x, cy: y, r: CANCEL_PIXELS }),
        make("text", { x: "50%", y: 30 }, caption),
        percent(at) > 0 &&
          make("path", { d: outline, transform: along, fill: `hsl(${46 - 0.4 * percent(at)} 100% 62%)` }),
      );
    },
    end(at) {
      cancel();
      if (!percent(at)) return;
      const [first, second] = [from, at].map(({ pixel }) => rayAt(pixel).direction);
      const way = { heading_deg: headingBetween(first, second), strength: percent(at) / 100 };
      send({ say: "stroke", ...what, from_mm: from.point ?? [0, 0, 0], piece: from.piece, ...way });
      then?.();
    },
  };
}
