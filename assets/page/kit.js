// What the page draws with: the shaders and markings, which it must have, and the wood's grain, which can wait.

import { fetchJson, persistently, soonerOrLater } from "./patience.js";

/** @type {HTMLImageElement | null} */
export let wood = null;
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener for a texture that comes after the page has started */
export function onLatePicture(listener) {
  listeners.push(listener);
}

/** @type {(src: string) => Promise<HTMLImageElement>} */
function picture(src) {
  return new Promise((loaded, onerror) => {
    const image = new Image();
    Object.assign(image, { onload: () => loaded(image), onerror, src });
  });
}

const grain = soonerOrLater(
  () => picture("wood.jpg"),
  (image) => {
    wood = image;
    for (const listener of listeners) listener();
  },
);

/** @type {Kit} */
export const kit = await persistently(() => fetchJson("kit.json"));
export const markings = await picture(`data:image/png;base64,${kit.markings_png}`).catch(() => null);
await grain;
