// Buttons, fields, questions and notices.

import { momentSeen, tableIsArmed } from "./arming.js";
import { closed, opened } from "./back.js";
import { make, part, show } from "./dom.js";
import { kit } from "./kit.js";
import { delivered, send } from "./link.js";
import { recall, remember } from "./memory.js";
import { tr } from "./words.js";

const NOTICE_MS = 3500;
const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));
dialog.addEventListener("click", (event) => event.target === dialog && tableIsArmed() && closeDialog());
dialog.addEventListener("close", () => dialog.open || closed(closeDialog));

/**
 * @param {string} text
 * @param {() => void} click
 * @param {{ usual?: boolean, on?: boolean, disabled?: boolean, icon?: string, does?: string }} looks
 */
export function button(text, click, { usual, on, disabled, icon, does = text } = {}) {
  const pressed = on === undefined ? null : String(on);
  const traits = { type: "button", click, disabled, "aria-pressed": pressed, "data-does": does };
  return make(usual ? "button.usual" : "button", traits, icon && drawing(icon), make("span", {}, text));
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} icon
 * @param {() => void} click
 */
export function iconButton(name, label, icon, click) {
  return make(`button.${name}`, { type: "button", "aria-label": label, title: label, click }, drawing(icon));
}

/** @param {string} path on a grid of 24 */
export function drawing(path) {
  return make("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, make("path", { d: path }));
}

/** @param {Offer} offer */
export function offerButton(offer) {
  return button(offer.text, () => accept(offer), { ...offer, does: JSON.stringify([offer.send, offer.question]) });
}

/** @param {Offer} offer */
export function accept(offer) {
  if (!offer.question) {
    send(offer.send);
    closeOnceDelivered();
    return;
  }
  const asked = { ...atThisMoment(offer), question: undefined, usual: true };
  openDialog(make("p", {}, offer.question), make("div.row", {}, cancelButton(), offerButton(asked)));
}

/**
 * For a dialog, which does not follow the game: its answer is meant for the moment at which it opened.
 * @param {Offer} offer
 */
export function atThisMoment(offer) {
  return { ...offer, send: { moment: momentSeen(), ...offer.send } };
}

/** A dialog stays until the host has its answer. If that is lost on the way, it can be given again. */
async function closeOnceDelivered() {
  const sheet = dialog.open && dialog.firstElementChild;
  if (!sheet) return;
  const buttons = [...sheet.querySelectorAll("button")].filter((each) => !each.disabled);
  const told = sheet.appendChild(make("p.quiet.waiting", { role: "status" }, tr("Waiting for the host…")));
  for (const each of buttons) each.disabled = true;
  const arrived = await delivered();
  for (const each of buttons) each.disabled = false;
  told.remove();
  if (arrived && sheet.isConnected) closeDialog();
}

export function cancelButton() {
  return button(tr("Cancel"), closeDialog);
}

/** @param {...(Child | Child[])} children */
export function openDialog(...children) {
  dialog.replaceChildren(make("div.sheet", {}, ...children));
  if (dialog.open) /** @type {HTMLElement | null} */ (dialog.querySelector("input, button"))?.focus();
  else dialog.showModal();
  opened(closeDialog);
}

export function closeDialog() {
  closed(closeDialog);
  dialog.close();
}

/**
 * @param {Field} field
 * @param {(value: string) => void} choose
 */
export function fieldRow(field, choose = (value) => send({ say: "choose", field: field.name, value })) {
  const options = field.options.map(([value, text]) =>
    make("option", { value, selected: value === field.value }, text),
  );
  /** @param {Event} event */
  const change = (event) => choose(/** @type {HTMLSelectElement} */ (event.target).value);
  const select = make("select", { name: field.name, "aria-label": field.label, change }, options);
  return make("label.field", {}, make("span", {}, field.label), select);
}

/**
 * @param {string} text for its button
 * @param {(name: string) => void} use
 */
export function nameForm(text, use) {
  const traits = { name: "name", maxlength: kit.longest_name, required: true, autocomplete: "nickname" };
  const input = make("input", { ...traits, placeholder: tr("Your name"), "aria-label": tr("Your name") });
  if (input instanceof HTMLInputElement) input.value = recall("name") ?? "";
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const name = String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get("name")).trim();
    remember("name", name);
    use(name);
    closeOnceDelivered();
  }
  return make("form.row", { submit }, input, make("button.usual", {}, text));
}

/**
 * @param {string} text
 * @param {(name: string) => void} use
 */
export function askForName(text, use) {
  openDialog(nameForm(text, use), cancelButton());
}

/** @type {Map<string, number>} */
const noticeTimers = new Map();

/**
 * Each stays for its own time, so that none can push another away.
 * @param {string} text
 */
export function notify(text, ms = NOTICE_MS) {
  clearTimeout(noticeTimers.get(text));
  const timer = setTimeout(() => {
    noticeTimers.delete(text);
    showNotices();
  }, ms);
  noticeTimers.set(text, timer);
  showNotices();
}

function showNotices() {
  const notice = part("notice");
  show(
    notice,
    [...noticeTimers.keys()].map((text) => make("div", {}, text)),
  );
  notice.hidden = !noticeTimers.size;
}
