// How a game came out.

import { line, make } from "../dom.js";

/** @param {Outcome} outcome */
export function outcomePanel(outcome) {
  const rows = outcome.sheet.map((texts, index) =>
    make(
      index === outcome.bold_row ? "tr.sum" : "tr",
      {},
      texts.map((text) => make(index ? "td" : "th", {}, text)),
    ),
  );
  return make(
    "div.outcome",
    {},
    make("h1", {}, outcome.title),
    line("p.stars", outcome.stars),
    line("p", outcome.line),
    make("table", {}, make("tbody", {}, rows)),
    line("p.quiet", outcome.note),
  );
}
