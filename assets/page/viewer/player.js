// Plays a film at the viewer's own pace, on the guests' page and in an exported file alike.

import { line, make, show } from "../dom.js";
import { pressKey } from "../table/keys.js";
import { cameraKeys } from "../table/looking.js";
import { clamped } from "../table/vectors.js";
import { language, tr } from "../words.js";
import { Reel } from "./film.js";
import { Stage } from "./stage.js";

const SPEEDS = [0.1, 0.25, 0.5, 1];
const MOST_USUAL_S = 12; // it begins at the slowest speed but the first that ends within this
const FIRST_LOOK_MS = 700;
const LONGEST_FRAME_MS = 250; // on a device that cannot keep up, it plays more slowly
const LEAP_S = 0.25;
const ICONS = {
  play: "M8 5l11 7-11 7Z",
  pause: "M8 5v14M16 5v14",
  again: "M5 12a7 7 0 1 0 2.5-5.4M7 3v4h4",
  home: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

/** @type {(name: string, icon: string, click: () => void) => Element} */
function iconButton(name, icon, click) {
  const drawing = make("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, make("path", { d: icon }));
  return make(`button.${name}`, { type: "button", "data-does": name, click }, drawing);
}

/** @type {(element: Element, name: string, value: string) => void} */
function set(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** @type {(number: number, digits?: number) => string} */
const written = (number, digits = 0) => number.toLocaleString(language, { minimumFractionDigits: digits });

export class Player {
  tick = 0;
  playing = false;
  /** @type {Reel | null} */
  #reel = null;
  #requested = false;
  /** It may lie ahead, for a look at the table as it stood. */
  #playedUntil = 0;
  stage = new Stage(() => this.#drawSoon());
  #play = iconButton("play", ICONS.play, () => this.#playOrPause());
  #slider = /** @type {HTMLInputElement} */ (
    make("input", { type: "range", step: "any", input: () => this.seek(this.#slider.valueAsNumber) })
  );
  #speed = /** @type {HTMLSelectElement} */ (make("select", { name: "speed" }));
  #notches = make("div.notches");
  #caption = make("p.caption");
  #note = make("p.instead", { role: "status" });
  #story = make("div.story");

  /**
   * @param {HTMLElement} element which it fills
   * @param {Element} header
   * @param {(sounds: Sound[]) => void} [hear] for the knocks, while it plays
   */
  constructor(element, header, hear) {
    this.hear = hear;
    this.element = element;
    this.home = iconButton("whole", ICONS.home, () => this.#lookAnew());
    this.bar = make("div.bar", {}, this.#play, make("div.timeline", {}, this.#notches, this.#slider), this.#speed);
    this.help = make("p.help.quiet");
    this.stage.element.append(this.#caption, this.#note, this.home);
    element.classList.add("player");
    element.append(header, this.stage.element, this.#story, this.bar, this.help);
    addEventListener("keydown", (event) => this.#reel && this.#press(event));
  }

  /**
   * @param {Film | null} film
   * @param {string} [note] in its place
   */
  load(film, note = "") {
    const reel = film && new Reel(film);
    const ticks = film?.ticks ?? 0;
    this.#reel = reel;
    this.stage.load(reel);
    show(this.#note, note);
    this.#note.toggleAttribute("hidden", !note);
    this.element.classList.toggle("still", !ticks);
    this.#slider.max = String(ticks);
    this.#word(reel);
    this.seek(0);
    if (!film || !ticks) return;
    const usual = SPEEDS.slice(1).find((speed) => (ticks * film.steps[0]) / speed <= MOST_USUAL_S);
    this.#speed.value = String(usual ?? 1);
    this.#playOrPause();
  }

  /** @param {Reel | null} reel */
  #word(reel) {
    const { marks = [], ticks = 0 } = reel?.film ?? {};
    const labels = { slider: tr("Time"), speed: tr("Speed"), home: tr("Show the whole table") };
    this.#slider.setAttribute("aria-label", labels.slider);
    this.#speed.setAttribute("aria-label", labels.speed);
    for (const name of ["aria-label", "title"]) this.home.setAttribute(name, labels.home);
    this.#speed.replaceChildren(...SPEEDS.map((value) => make("option", { value }, `${written(value)}×`)));
    const notches = marks.map(({ tick, paint, felled }) => {
      const notch = /** @type {HTMLElement} */ (make(felled ? "i.guilty" : "i", { paint }));
      notch.style.left = `${(100 * tick) / ticks}%`;
      return notch;
    });
    this.#notches.replaceChildren(...notches);
    const told = marks.filter((mark) => mark.felled);
    this.#story.replaceChildren(
      ...told.map(({ tick, text, paint }) =>
        make("button", { type: "button", paint, click: () => this.seek(tick) }, line("b", this.#clock(tick)), text),
      ),
    );
    const help = ticks
      ? tr("Space: play or pause · ← →: one frame · ↑ ↓: speed · drag or Ctrl + arrows: look around · + −: zoom")
      : tr("Drag or arrows: look around · with Shift: move the view · + −: zoom");
    show(this.help, reel && help);
  }

  /** @param {number} tick */
  #clock(tick) {
    const seconds = Math.round(100 * (this.#reel?.secondsAt(tick) ?? 0)) / 100;
    return `${written(seconds, 2)} s`;
  }

  get #lastTick() {
    return this.#reel?.film.ticks ?? 0;
  }

  /** @param {number} tick */
  seek(tick) {
    [this.tick, this.playing] = [clamped(tick, 0, this.#lastTick), false];
    this.#drawSoon();
  }

  #playOrPause() {
    this.playing = !this.playing;
    if (this.playing && this.tick >= this.#lastTick) this.tick = 0;
    this.#playedUntil = performance.now() + (this.tick ? 0 : FIRST_LOOK_MS);
    this.#drawSoon();
  }

  #lookAnew() {
    this.stage.lookAnew();
    this.#drawSoon();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = event.target instanceof Element ? event.target : null;
    if (target?.closest("dialog:not(.player)")) return;
    const control = target?.closest("button, select");
    const isTheControls = control === this.#speed ? /^( |Enter|Arrow(Up|Down))$/ : /^( |Enter)$/;
    if (control && isTheControls.test(event.key)) return;
    const ticks = this.#lastTick;
    const leap = LEAP_S / (this.#reel?.film.steps[0] ?? 1);
    const step = (/** @type {number} */ by) => () => this.seek(Math.round(this.tick + by));
    const hasten = (/** @type {number} */ by) => () => {
      this.#speed.selectedIndex = clamped(this.#speed.selectedIndex + by, 0, SPEEDS.length - 1);
    };
    const works = { left: step(-1), right: step(1), pageup: step(-leap), pagedown: step(leap) };
    const others = { home: step(-ticks), end: step(ticks), up: hasten(1), down: hasten(-1) };
    const timed = Object.entries({ ...works, ...others }).map(([key, work]) => ({ keys: [key], work, repeats: true }));
    const keys = [
      ...(ticks ? [{ keys: ["space", "enter"], work: () => this.#playOrPause() }, ...timed] : []),
      { keys: ["f"], work: () => this.#lookAnew() },
    ];
    pressKey(event, [...keys.map((key) => ({ ...key, does: "" })), ...cameraKeys(this.stage.view)]);
  }

  #drawSoon() {
    if (!this.#requested) requestAnimationFrame(() => this.#frame());
    this.#requested = true;
  }

  #frame() {
    this.#requested = false;
    if (!this.#reel) return;
    const { steps, ticks, marks } = this.#reel.film;
    const passed = performance.now() - this.#playedUntil;
    if (this.playing && passed > 0) {
      this.#playedUntil += passed;
      const seconds = (Number(this.#speed.value) * Math.min(passed, LONGEST_FRAME_MS)) / 1000;
      const before = this.tick;
      this.tick = Math.min(before + seconds / steps[0], ticks);
      this.hear?.(this.#reel.soundsBetween(before, this.tick));
      this.playing = this.tick < ticks;
    }
    this.stage.draw(this.tick);
    const latest = marks.filter((mark) => mark.tick <= this.tick && (mark.felled || !mark.on)).pop();
    const caption = [this.#clock(this.tick), latest?.tag ?? latest?.text].filter(Boolean).join(" · ");
    set(this.#caption, "data-text", caption);
    set(this.#slider, "aria-valuetext", caption);
    this.#slider.value = String(this.tick);
    set(this.#play, "aria-label", this.playing ? tr("Pause") : tr("Play"));
    const icon = this.playing ? ICONS.pause : this.tick < ticks ? ICONS.play : ICONS.again;
    set(/** @type {Element} */ (this.#play.querySelector("path")), "d", icon);
    if (this.playing) this.#drawSoon();
  }
}
