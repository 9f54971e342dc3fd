// The take-out game: tapping blocks, drawing one out with a hand of limited force, and laying it on top.

import { button } from "../controls.js";
import { make, part, show } from "../dom.js";
import { move, send, stream } from "../link.js";
import { poses, showAgain, state } from "../state.js";
import { eyeOf } from "../table/camera.js";
import { neighbour, next } from "../table/choosing.js";
import { arrowsWith, wayOf } from "../table/keys.js";
import { afterFrames, camera, drawSoon, own, pixelOf, rayAt } from "../table/table.js";
import { apart, axesOf, centreOf, dot, minus, plus } from "../table/vectors.js";
import { tr } from "../words.js";
import { footer, withOffers } from "./footer.js";

/** @type {Rgb} */
const CHOSEN = [255, 255, 255];
const FINGER_PIXELS = 12;
const PLACE_PIXELS = 90; // a tap that is farther from every free place means none
/** @type {string | null} the block that the buttons and the keys act on */
let chosen = null;
/** @type {{ from: Pixel, at: Pixel } | null} the pointer that draws a block; it is shown before the host has heard of it */
let finger = null;
let showsTug = false;

const blocks = () => state.sandbox?.blocks ?? [];
const places = () => state.sandbox?.places ?? [];

export function follow() {
  if (!blocks().includes(chosen ?? "")) chosen = finger = null;
  if (state.sandbox?.game) own.keepsStill = Boolean(finger);
  light();
}

/** What a tap has shown of it comes first. */
function light() {
  own.glows = chosen && !state.glows?.[chosen] ? { [chosen]: CHOSEN } : {};
}

/** @param {string | null} block */
function choose(block) {
  chosen = block;
  light();
  showAgain();
}

const feel = () => send({ say: "feel", piece: chosen, heading_deg: camera.heading });
const pushAway = () => send({ say: "slide", piece: chosen, heading_deg: camera.heading });
const pull = () => send({ say: "slide", piece: chosen, heading_deg: (camera.heading + 180) % 360 });

/** @param {string | null | undefined} place */
const hoverOver = (place) => place && move({ do: "hover", place: places().indexOf(place) });
const nextPlace = (step = 1) => hoverOver(next(places(), places()[state.sandbox?.place ?? 0], step));

/** @param {Pixel} pixel */
function placeNear(pixel) {
  const misses = places().flatMap((place) => {
    const pose = poses.get(place);
    return pose ? [{ place, by: apart(pixelOf(centreOf(pose)), pixel) }] : [];
  });
  return misses.filter(({ by }) => by < PLACE_PIXELS).sort((a, b) => a.by - b.by)[0]?.place;
}

/** @param {Pixel} pixel */
function aimAt(pixel) {
  const { eye, direction } = rayAt(pixel);
  return { say: "aim", eye_mm: eye, direction };
}

/**
 * It ends by itself once the block is out.
 * @type {(block: string, from: Pixel) => Drag}
 */
function draw(block, from) {
  const drawing = { from, at: from };
  finger = drawing;
  choose(block);
  send({ say: "grab", piece: block, pointer: aimAt(from) });
  function letGo() {
    if (finger === drawing) send({ say: "release" });
    finger = null;
    showAgain();
  }
  return {
    move({ pixel }) {
      drawing.at = pixel;
      if (finger === drawing) stream(() => aimAt(pixel));
      drawSoon();
    },
    end: letGo,
    cancel: letGo,
  };
}

/** A line from the gripped point to the hand, which is the redder the harder that pulls. */
afterFrames.push(() => {
  const { tug } = state;
  const [from, to] = [tug ? pixelOf(tug.point) : finger?.from, finger?.at ?? (tug && pixelOf(tug.hand))];
  const pose = poses.get(chosen ?? "");
  if (from && to) {
    const stroke = `hsl(${120 * (1 - (tug?.share ?? 0))} 90% 58%)`;
    const line = make("line.tug", { x1: from[0], y1: from[1], x2: to[0], y2: to[1], stroke });
    const hand = make("circle", { cx: to[0], cy: to[1], r: FINGER_PIXELS });
    show(
      part("stroke"),
      finger || apart(from, to) > FINGER_PIXELS ? [line, hand] : [],
      make("text", { x: "50%", y: "96%" }, tug?.text),
    );
  } else if (pose) {
    const [cx, cy] = pixelOf(endTowardsThePlayer(pose));
    show(part("stroke"), make("circle", { cx, cy, r: FINGER_PIXELS / 2 }));
  } else if (showsTug) {
    show(part("stroke"));
  }
  showsTug = Boolean((from && to) || pose);
});

/** @param {Pose} pose of the chosen block, whose middle may be hidden */
function endTowardsThePlayer(pose) {
  const [[along], centre] = [axesOf(pose), centreOf(pose)];
  const half = (state.looks?.[chosen ?? ""]?.size[0] ?? 0) / 2;
  return plus(centre, along, Math.sign(dot(along, minus(eyeOf(camera), centre))) * half);
}

/** @param {Child[]} waysIn */
export function moves(waysIn) {
  const disabled = !chosen;
  const drawing = [
    button(tr("Tap"), feel, { disabled }),
    button(tr("Pull"), pull, { disabled }),
    button(tr("Push"), pushAway, { disabled }),
  ];
  const laying = [places().length > 1 && button(tr("Another place"), () => nextPlace())];
  return footer(withOffers([...(blocks().length ? drawing : laying), ...waysIn]));
}

/** @type {Handling} */
export const handling = {
  tap({ piece, pixel }) {
    if (places().length) {
      hoverOver(placeNear(pixel));
    } else if (piece && state.sandbox?.draws) {
      choose(blocks().includes(piece) ? piece : null);
      send({ say: "feel", piece, heading_deg: camera.heading }); // a refusal says why not that one
    }
  },

  drag: ({ piece, pixel }) => (piece && blocks().includes(piece) ? draw(piece, pixel) : null),

  hover() {},

  keys() {
    const [choosing, onBlock] = [{ when: blocks().length > 0, repeats: true }, { when: Boolean(chosen) }];
    const place = places()[state.sandbox?.place ?? 0];
    return [
      {
        keys: arrowsWith(),
        does: tr("Go from block to block"),
        work: (key) => choose(neighbour(blocks(), chosen, wayOf(key))),
        ...choosing,
      },
      {
        keys: ["n", "shift+n"],
        does: tr("Next or previous block"),
        work: (key) => choose(next(blocks(), chosen, key === "n" ? 1 : -1)),
        ...choosing,
      },
      { keys: ["space", "enter"], does: tr("Tap it"), work: feel, ...onBlock },
      { keys: ["s"], does: tr("Pull it a step towards you"), work: pull, ...onBlock, repeats: true },
      { keys: ["w"], does: tr("Push it a step away"), work: pushAway, ...onBlock, repeats: true },
      {
        keys: ["left", "right"],
        does: tr("Another place on top"),
        work: (key) => hoverOver(neighbour(places(), place, wayOf(key))),
        when: places().length > 1,
      },
    ];
  },
};
