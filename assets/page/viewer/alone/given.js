// What an exported file carries, in place of a host. src/turmbau/presentation/standalone.py puts it there.

import { part } from "../../dom.js";

/** @type {{ kit: Kit, wood: string, markings: string, words: Record<string, string> }} */
export const given = JSON.parse(part("given").textContent ?? "");
/** @type {Film} */
export const film = JSON.parse(part("film").textContent ?? "");
