// A file that does not come is asked for again.

const RETRIES_MS = [300, 1000, 3000];
const MOST_WAIT_MS = 4000;

/** @param {number} ms */
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/**
 * Until it succeeds.
 * @template Loaded
 * @param {() => Promise<Loaded>} load
 */
export async function persistently(load, onFailure = () => {}) {
  for (let failures = 0; ; failures++) {
    try {
      return await load();
    } catch {
      if (failures) onFailure();
      await pause(RETRIES_MS[Math.min(failures, RETRIES_MS.length - 1)]);
    }
  }
}

/**
 * For what the page can do without. It waits only for a second failure or a few seconds, and `use` may come later.
 * @template Loaded
 * @param {() => Promise<Loaded>} load
 * @param {(loaded: Loaded) => void} use
 * @returns {Promise<void>}
 */
export function soonerOrLater(load, use) {
  return new Promise((goOn) => {
    persistently(load, goOn).then(use).then(goOn);
    setTimeout(goOn, MOST_WAIT_MS);
  });
}

/** @param {string} path */
export async function fetchText(path) {
  const answer = await fetch(path);
  if (!answer.ok) throw new Error(`${path}: ${answer.status}`);
  return answer.text();
}

/** @param {string} path */
export const fetchJson = async (path) => JSON.parse(await fetchText(path));
