// What the page draws with: the shaders, which it must have, and the textures, which it can do without for a while.

import { fetchJson, persistently, soonerOrLater } from "./patience.js";

/** @type {HTMLImageElement | null} */
export let wood = null;
/** @type {HTMLImageElement | null} */
export let markings = null;
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener for a texture that comes after the page has started */
export function onLatePicture(listener) {
  listeners.push(listener);
}

/** @type {(name: string, keep: (image: HTMLImageElement) => void) => Promise<void>} */
function picture(name, keep) {
  /** @returns {Promise<HTMLImageElement>} */
  const load = () =>
    new Promise((loaded, onerror) => {
      const image = new Image();
      Object.assign(image, { onload: () => loaded(image), onerror, src: name });
    });
  return soonerOrLater(load, (image) => {
    keep(image);
    for (const listener of listeners) listener();
  });
}

/** @type {[Kit, unknown, unknown]} */
export const [kit] = await Promise.all([
  persistently(() => fetchJson("kit.json")),
  picture("wood.jpg", (image) => {
    wood = image;
  }),
  picture("markings.png", (image) => {
    markings = image;
  }),
]);
