// Stands in for ../../kit.js in an exported file.

import { given } from "./given.js";

/** @type {(src: string) => Promise<HTMLImageElement | null>} */
const picture = (src) =>
  new Promise((done) => {
    const image = new Image();
    Object.assign(image, { onload: () => done(image), onerror: () => done(null), src });
  });

export const kit = given.kit;
export const wood = await picture(given.wood);
export const markings = await picture(given.markings);
