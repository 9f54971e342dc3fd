// The last collapse, watched again. The film is this page's own, so nothing that others do ends it.

import { closed, opened } from "../back.js";
import { button, drawing } from "../controls.js";
import { make, show } from "../dom.js";
import { send } from "../link.js";
import { showAgain, state } from "../state.js";
import { addKeys } from "../table/keyboard.js";
import { camera } from "../table/table.js";
import { Player } from "../viewer/player.js";
import { language, tr } from "../words.js";
import { saveAsPage, unsavedLine } from "./saving.js";
import { playKnocks } from "./sound.js";

const AGAIN_ICON = "M4 12a8 8 0 1 0 2.7-6M6 2.5V7h4.5M10.5 9l4.5 3-4.5 3Z";
const SAVE_ICON = "M12 4v11M7 11l5 5 5-5M5 20h14";
const BACK_ICON = "M6 6l12 12M18 6L6 18";
const ASKING_MS = 2000; // a new connection knows nothing of the last one's wish
const FRESH_MS = 20_000; // for which the button of a new collapse has its words

const dialog = /** @type {HTMLDialogElement} */ (make("dialog", { id: "replay", tabindex: -1 }));
const header = make("header");
/** @type {Player | null} made when it is first needed, with a WebGL context of its own */
let player = null;
/** @type {{ fall: string, language: string, film: Film } | null} */
let kept = null;
/** @type {number | null} while the film is awaited */
let askedAt = null;
/** @type {{ fall?: string, isFresh: boolean }} */
let latest = { isFresh: false };
let trouble = "";

document.body.append(dialog);
dialog.addEventListener("close", () => dialog.open || leave());
addKeys(() => [{ keys: ["v"], does: tr("Watch again"), when: Boolean(state.fall), work: watch }]);

function watch() {
  player ??= new Player(dialog, header, playKnocks);
  [latest.isFresh, trouble] = [false, ""];
  if (kept && kept.fall === state.fall && kept.language === language) play(kept.film);
  else {
    kept = null;
    player.load(null, tr("Running it again…"));
    ask(true);
  }
  showHeader();
  if (!dialog.open) dialog.showModal();
  dialog.focus(); // or Space would press the first button
  opened(leave);
  showAgain();
}

/** @param {boolean} on */
function ask(on) {
  askedAt = on ? performance.now() : null;
  send({ say: "show", what: "replay", on });
}

/** @param {Film} film */
function play(film) {
  player?.load({ ...film, focus: { ...film.focus, heading: camera.heading } });
}

function leave() {
  if (askedAt !== null) ask(false);
  closed(leave);
  dialog.close();
  player?.load(null);
}

export function follow() {
  const { fall, replay, blind } = state;
  if (fall !== latest.fall) announce(fall);
  if (blind) kept = null;
  if (!dialog.open) return;
  if (blind || (askedAt !== null && !fall)) leave();
  else if (askedAt !== null && replay && replay.fall === fall && (replay.film || replay.trouble)) {
    ask(false);
    kept = replay.film && { fall, language, film: replay.film };
    if (replay.film) play(replay.film);
    else player?.load(null, replay.trouble);
  } else if (askedAt !== null && !replay && performance.now() - askedAt > ASKING_MS) ask(true);
  showHeader();
}

/** @param {string | undefined} fall */
function announce(fall) {
  const own = { fall, isFresh: Boolean(fall) };
  latest = own;
  setTimeout(() => {
    own.isFresh = false;
    showAgain();
  }, FRESH_MS);
}

/** It says what goes on at the table meanwhile. */
function showHeader() {
  const { status, outcome, turn } = state;
  const now = trouble || (turn ? tr("Your turn") : (outcome?.title ?? status?.title));
  async function save() {
    const film = kept && { ...kept.film, title: `${state.lobby?.title ?? ""}: ${kept.film.title}` };
    trouble = !film || (await saveAsPage(film, "collapse")) ? "" : unsavedLine();
    showHeader();
  }
  const words = [make("span.quiet", {}, tr("At the table now")), make("span", { role: "status" }, now)];
  show(
    header,
    make("h2", { "data-awaited": Boolean(turn) }, words),
    kept && button(tr("Save as a page"), save, { icon: SAVE_ICON }),
    button(tr("Back to the table"), leave, { icon: BACK_ICON, usual: Boolean(turn) }),
  );
}

/** @returns {Child[]} */
export function controls() {
  if (!state.fall) return [];
  const label = tr("Watch again");
  const traits = { type: "button", "aria-label": label, title: label, click: watch, "data-fresh": latest.isFresh };
  return [make("button.again", traits, drawing(AGAIN_ICON), latest.isFresh && make("span", {}, label))];
}
