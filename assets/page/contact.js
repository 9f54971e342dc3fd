// What the page says while it has no host. It lies over everything, dialogs too, so that nothing is pressed in vain.

import { button, notify } from "./controls.js";
import { make, part, show } from "./dom.js";
import { connect } from "./link.js";
import { tr } from "./words.js";

const UNDELIVERED_MS = 7000;
const trouble = /** @type {HTMLDialogElement} */ (part("trouble"));
/** @type {import("./link.js").Contact} */
let contact = "open";
let isUndelivered = false;
trouble.addEventListener("cancel", (event) => event.preventDefault());
trouble.addEventListener("close", () => contact !== "open" && showContact(contact));

const undeliveredLine = () => tr("What you did last may not have reached the host. Look, and do it again if need be.");

/** @param {typeof contact} now */
export function showContact(now) {
  contact = now;
  if (contact === "open") {
    trouble.close();
    if (isUndelivered) notify(undeliveredLine(), UNDELIVERED_MS);
    isUndelivered = false;
    return;
  }
  const returns = tr("If the game goes on, this page takes you back to your seat by itself.");
  const lines = {
    lost: [tr("The connection is lost. Trying again…")],
    gone: [tr("The host does not answer. It has stopped, or you are no longer in its Wi-Fi."), returns],
    stopped: [tr("The host has stopped."), returns],
    replaced: [tr("You have joined from another tab or device.")],
    full: [tr("There is no room for another watcher.")],
    invalid: [tr("This link is not valid. Ask the host for the present one.")],
  }[contact];
  const again = ["replaced", "full"].includes(contact) && button(tr("Join here"), connect, { usual: true });
  const told = lines.map((text, index) => make(index ? "p.quiet" : "p", {}, text));
  show(trouble, make("div.sheet", {}, told, again));
  if (!trouble.open) trouble.showModal();
}

/** It is said once the page is back, when something can be done about it. */
export function tellUndelivered() {
  isUndelivered = true;
}
