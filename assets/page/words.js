// The page's own texts, from the same translations as the host's. A text is its own key.

import { recall, remember } from "./memory.js";
import { fetchJson, soonerOrLater } from "./patience.js";
import { showAgain } from "./state.js";

export const LANGUAGES = { en: "English", de: "Deutsch" };
const wanted = [recall("language"), ...navigator.languages].map((tag) => tag?.slice(0, 2) ?? "");
export let language = wanted.find((code) => code in LANGUAGES) ?? "en";
/** @type {Record<string, string>} */
let catalogue = {};

/**
 * Until its words have come, the page's own texts stay as they are; the host's need none.
 * @param {string} code
 */
function load(code) {
  language = document.documentElement.lang = code;
  return soonerOrLater(
    () => fetchJson(`words/${code}.json`),
    (words) => {
      if (code === language) catalogue = words;
      showAgain();
    },
  );
}

/** @param {string} code */
export async function chooseLanguage(code) {
  await load(code);
  remember("language", code);
}

/**
 * @param {string} text
 * @param {Record<string, string | number>} values
 */
export function tr(text, values = {}) {
  return (catalogue[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

await load(language);
