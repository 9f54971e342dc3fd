// Starts the page, or says why it cannot. Old browsers must be able to read this file, so it is no module.

{
  const STUCK_AFTER_MS = 8000;
  const RETRY_MS = 1500;
  const MOST_STARTING_MS = 60000;
  let isFailing = false;

  const storedLanguage = () => {
    try {
      return localStorage.getItem("turmbau language") || "";
    } catch (_refusal) {
      return "";
    }
  };

  /** @param {string} when */
  const tell = (when) => {
    const lines = Array.from(document.querySelectorAll("p")).filter((line) => line.dataset.when);
    const wanted = [storedLanguage(), ...navigator.languages, "en"].map((tag) => tag.slice(0, 2));
    const language = wanted.find((code) => lines.some((line) => line.lang === code));
    for (const line of lines) line.hidden = line.lang !== language || line.dataset.when !== when;
  };

  /** A browser fetches a module only once a visit. Without a host, a reload would end on the browser's error page. */
  const reloadWhenPossible = () => {
    setTimeout(() => fetch("invitation.txt").then(() => location.reload(), reloadWhenPossible), RETRY_MS);
  };

  const fail = () => {
    if (!isFailing) reloadWhenPossible();
    isFailing = true;
    tell("stuck");
  };

  /** @param {Event} failure */
  const fetchStyleAgain = ({ target }) => {
    if (target instanceof HTMLLinkElement) setTimeout(() => target.replaceWith(target.cloneNode()), RETRY_MS);
  };

  const start = () => {
    const main = Object.assign(document.createElement("script"), { type: "module", src: "main.js", onerror: fail });
    document.head.append(main);
    tell("loading");
    setTimeout(() => tell("stuck"), STUCK_AFTER_MS);
    setTimeout(() => document.querySelector("#starting:not([hidden])") && fail(), MOST_STARTING_MS);
  };

  // Of all that the page needs, these came last to Safari, Chrome and Firefox.
  const isNewEnough = "HTMLDialogElement" in window && "structuredClone" in window;
  document.addEventListener("DOMContentLoaded", () => (isNewEnough ? start() : tell("old")));
  document.addEventListener("error", fetchStyleAgain, true);
}
