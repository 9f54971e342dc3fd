// The building plan of the solver's tower, for a team that has given up.

import { button, closeDialog, openDialog } from "../controls.js";
import { make } from "../dom.js";
import { state } from "../state.js";
import { tr } from "../words.js";

export const planButton = () => state.plan && button(tr("Building plan"), showPlan);

function showPlan() {
  const { plan } = state;
  if (!plan) return;
  const steps = plan.steps.map(({ line, place, drawings }, index) =>
    make(
      "section",
      {},
      make("b", {}, `${index + 1}. ${line}`),
      make("p", {}, place),
      make("div.row", {}, drawings.map(figure)),
    ),
  );
  const about = plan.about.map((told) => make("p", {}, told));
  openDialog(make("div.plan", { tabindex: 0 }, about, steps), button(tr("Close"), closeDialog));
}

/**
 * The host draws it from poses alone, so it holds no name and no card.
 * @param {PlanDrawing} drawing
 */
function figure({ svg, caption }) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  return make("figure", {}, picture, make("figcaption", {}, caption));
}
