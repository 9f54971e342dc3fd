// Saves a film, or the table as this guest sees it, as one HTML file. It holds no key and no link.

import { button, notify } from "../controls.js";
import { make } from "../dom.js";
import { poses, sentMeshes, state } from "../state.js";
import { camera } from "../table/table.js";
import { language, tr } from "../words.js";

const NO_FILM = "<!-- film -->"; // as in presentation/standalone.py
const DOWNLOAD_MS = 60_000; // Safari reads the file only after it has asked

/** @type {(film: Film, name: string) => Promise<boolean>} whether it could */
export async function saveAsPage(film, name) {
  const blank = await fetch(`blank/${language}.txt`)
    .then((answer) => (answer.ok ? answer.text() : ""))
    .catch(() => "");
  if (!blank) return false;
  const [before, after] = blank.split(NO_FILM);
  const data = JSON.stringify(film).replaceAll("<", "\\u003c");
  const href = URL.createObjectURL(new Blob([before, data, after], { type: "text/html" }));
  /** @type {HTMLElement} */ (make("a", { href, download: `turmbau-${name}.html` })).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  return true;
}

export const unsavedLine = () => tr("The page could not be saved, since the host did not answer.");

/** @returns {Film | null} */
function tableAsFilm() {
  const { looks = {}, ghosts = [], sheets = [], focus, lobby } = state;
  const ids = [...poses.keys()].filter((id) => looks[id] && !ghosts.includes(id));
  if (!ids.length || !focus) return null;
  const meshes = [...sentMeshes].filter(([name]) => ids.some((id) => looks[id].mesh === name));
  return {
    title: lobby?.title ?? "",
    steps: [1, 1, 1],
    ticks: 0,
    cuts: [],
    meshes: Object.fromEntries(meshes),
    looks: ids.map((id) => looks[id]),
    pieces: ids.map((id, place) => [place, [0, ...(poses.get(id) ?? [])]]),
    table: [0, 0, 0, 0, 0, 0, 0, 1],
    paper: null,
    sheets,
    knocks: [],
    marks: [],
    focus: { ...focus, heading: camera.heading, pitch: camera.pitch },
  };
}

/** Null while this guest sees no table. */
export function saveTableButton() {
  async function save() {
    const film = tableAsFilm();
    if (!film) notify(tr("There is nothing on the table."));
    else if (!(await saveAsPage(film, "table"))) notify(unsavedLine());
  }
  return state.lobby?.playing && !state.blind ? button(tr("Save as a page"), save, { does: "save the table" }) : null;
}
