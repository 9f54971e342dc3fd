// Stands in for ../../words.js in an exported file, which speaks the language of whoever saved it.

import { given } from "./given.js";

export const language = document.documentElement.lang;

/** @param {string} text */
export const tr = (text) => given.words[text] ?? text;
