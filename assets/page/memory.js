// What the browser remembers between visits. Some refuse to store anything; then it lasts until the page is closed.

/** @type {Map<string, string>} */
const fallback = new Map();

/** @param {string} name */
export function recall(name) {
  return fallback.get(name) ?? recallFromAnyTab(name);
}

/**
 * As whichever tab wrote it last has left it.
 * @param {string} name
 */
export function recallFromAnyTab(name) {
  try {
    return localStorage.getItem(`turmbau ${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  fallback.set(name, value);
  try {
    localStorage.setItem(`turmbau ${name}`, value);
  } catch {
    // The fallback has it.
  }
}
