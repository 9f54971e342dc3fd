// The browser's Back closes whatever was opened last, such as the menu or a dialog, and does not leave the game.

/** @type {Set<() => void>} */
const closers = new Set();

/** One step of history serves them all. */
function keepAStep() {
  if (closers.size && !history.state) history.pushState("open", "");
}

/** @param {() => void} close */
export function opened(close) {
  closers.add(close);
  keepAStep();
}

/** @param {() => void} close the same as it was opened with */
export function closed(close) {
  closers.delete(close);
}

addEventListener("popstate", () => {
  const close = [...closers].pop();
  if (!close || history.state) return;
  closed(close);
  close();
  keepAStep();
});
