// The pieces' meshes, as render/meshes.py makes them. The host sends each once.

import { sentMeshes } from "../state.js";
import { axesOf, centreOf, plus } from "./vectors.js";

/** @type {Map<string, SentMesh>} those of the film that is playing, whose pieces may have left the table */
export const filmMeshes = new Map();

/** @type {Map<string, SentMesh>} those of the sandbox's palette */
export const toyMeshes = new Map();

/** @param {string} name */
export const sentMesh = (name) => sentMeshes.get(name) ?? filmMeshes.get(name) ?? toyMeshes.get(name);

/** @type {WeakMap<SentMesh, Mesh>} */
const unpacked = new WeakMap();

/** @param {string} base64 */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/**
 * @param {Look} look
 * @returns {Mesh}
 */
export function meshOf(look) {
  const sent = /** @type {SentMesh} */ (sentMesh(look.mesh));
  const mesh = unpacked.get(sent) ?? {
    ...sent,
    name: look.mesh,
    vertices: new Float32Array(bytesOf(sent.vertices).buffer),
    triangles: new Uint32Array(bytesOf(sent.triangles).buffer),
    bands: new Float32Array(bytesOf(sent.bands).buffer),
    gaps: sent.gaps ? bytesOf(sent.gaps) : null,
  };
  unpacked.set(sent, mesh);
  return mesh;
}

/**
 * A vertex's place, from −1 to 1 across the box that holds the piece.
 * @type {(mesh: Mesh, vertex: number) => Vector}
 */
export const placeOf = ({ vertices }, at) => [vertices[6 * at], vertices[6 * at + 1], vertices[6 * at + 2]];

/**
 * That box on the table.
 * @param {Drawn} piece
 */
export function boxOf(piece) {
  const [axes, { middle }] = [axesOf(piece.pose), meshOf(piece).uniforms];
  return { axes, middle: axes.reduce((at, axis, index) => plus(at, axis, middle[index]), centreOf(piece.pose)) };
}

/** @type {(piece: Drawn, places: Vector[]) => Vector[]} */
function onTable(piece, places) {
  const { axes, middle } = boxOf(piece);
  return places.map((place) =>
    axes.reduce((at, axis, index) => plus(at, axis, (place[index] * piece.size[index]) / 2), middle),
  );
}

/** @type {Vector[]} */
const CORNERS = Array.from({ length: 8 }, (_, bits) => [bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1]);

/** @type {WeakMap<Pose, { size: Vector, corners: Vector[] }>} most pieces stay where they were in the last frame */
const knownCorners = new WeakMap();

/**
 * Of that box.
 * @param {Drawn} piece
 */
export function cornersOf(piece) {
  const known = knownCorners.get(piece.pose);
  if (known?.size === piece.size) return known.corners;
  const corners = onTable(piece, CORNERS);
  knownCorners.set(piece.pose, { size: piece.size, corners });
  return corners;
}

/** @param {Drawn} piece */
export function verticesOf(piece) {
  const mesh = meshOf(piece);
  return onTable(
    piece,
    Array.from({ length: mesh.vertices.length / 6 }, (_, vertex) => placeOf(mesh, vertex)),
  );
}
