// All that the host has told this page.

const POSE = "poses/";
const MESH = "meshes/";
const OF_THE_TABLE_ALONE = new Set([
  "offset",
  "held",
  "sway",
  "patch",
  "grip",
  "tug",
  "knocks",
  "glows",
  "tags",
  "focus",
  "looks",
  "ghosts",
  "sheets",
]);

/** @type {Sections} */
export let state = {};
/** @type {Map<string, Pose>} */
export let poses = new Map();
/** @type {Map<string, SentMesh>} */
export const sentMeshes = new Map();

/**
 * A connection's first update has everything. It answers whether anything changed beside the table.
 * @param {Update} update
 */
export function take({ update, changes }) {
  /** @type {Record<string, unknown>} */
  const sections = update === 1 ? {} : { ...state };
  poses = new Map(update === 1 ? [] : poses);
  if (update === 1) sentMeshes.clear();
  let words = false;
  for (const [name, section] of Object.entries(changes)) {
    if (name.startsWith(MESH)) {
      if (section) sentMeshes.set(name.slice(MESH.length), /** @type {SentMesh} */ (section));
      else sentMeshes.delete(name.slice(MESH.length));
    } else if (!name.startsWith(POSE)) {
      sections[name] = section ?? undefined;
      words ||= !OF_THE_TABLE_ALONE.has(name);
    } else if (section) {
      poses.set(name.slice(POSE.length), /** @type {Pose} */ (section));
    } else {
      poses.delete(name.slice(POSE.length));
    }
  }
  state = sections;
  return words;
}

const changes = new EventTarget();

/** For what only this page knows, such as a chosen tool. */
export function showAgain() {
  changes.dispatchEvent(new Event("change"));
}

/** @param {() => void} show */
export function onChange(show) {
  changes.addEventListener("change", show);
}
