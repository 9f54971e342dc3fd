// Draws the table with WebGL2: the passes of render/renderer.py, with the very same shaders.

import { kit, markings, wood } from "../kit.js";
import { eyeOf, matrixOf } from "./camera.js";
import { lightOn, under } from "./light.js";
import { batchesOf, Passes } from "./passes.js";
import { minus, scaled } from "./vectors.js";

const SHADOW_PIXELS = 768;
const PLAIN = [128, 0]; // in place of a texture that has not come: no grain, and no markings
const SHADOWS_ONLY = [0, 0, 0, 0]; // as a sheet's paint
const MOST_CLEAR = 40; // the hidden edges of more pieces would be a thicket

/** @typedef {{ pieces: Drawn[], camera: Camera, sheets?: Sheet[], offset?: Vector, glass?: Glass | null }} Picture */

export class Renderer {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.passes = new Passes(gl);
    this.shadowTarget = this.#shadowTarget();
    for (const [index, image] of [wood, markings].entries()) {
      gl.activeTexture(gl.TEXTURE1 + index);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      if (image) gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, gl.RED, gl.UNSIGNED_BYTE, image);
      else gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, 1, 1, 0, gl.RED, gl.UNSIGNED_BYTE, Uint8Array.of(PLAIN[index]));
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
    }
  }

  #shadowTarget() {
    const { gl } = this;
    const [depth, target] = [gl.createTexture(), gl.createFramebuffer()];
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, depth);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
    gl.drawBuffers([gl.NONE]);
    return target;
  }

  /** @param {Picture} picture */
  draw({ pieces, camera: inRoom, sheets = [], offset = [0, 0, 0], glass }) {
    const { gl, passes } = this;
    const camera = { ...inRoom, target: minus(inRoom.target, offset) }; // a shake moves the table, not the eye
    const light = lightOn(pieces, camera);
    this.#begin(this.shadowTarget, SHADOW_PIXELS, SHADOW_PIXELS);
    this.#enableOnly([gl.DEPTH_TEST, gl.CULL_FACE]);
    passes.share({ view: light.view });
    passes.surfaces("shadow", batchesOf(light.casters));

    this.#begin(null, gl.drawingBufferWidth, gl.drawingBufferHeight);
    const view = matrixOf(camera, gl.drawingBufferWidth / gl.drawingBufferHeight);
    passes.share({
      view,
      floor_from_screen: floorFromScreen(view),
      light_view: light.view,
      to_light: kit.to_light,
      shadow_texel: [1 / SHADOW_PIXELS, light.width / SHADOW_PIXELS],
      contact_mm: kit.contact_shadow,
      eye: eyeOf(camera),
      focus: [inRoom.target[0], inRoom.target[1], 450 + 0.9 * camera.distance],
      backdrop: kit.backdrop,
      pip_paint: scaled(kit.pip_paint, 1 / 255),
      shadows: 0,
      wood: 1,
      markings: 2,
    });
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    this.#enableOnly([]);
    passes.table();
    this.#enableOnly([gl.BLEND]);
    for (const [rectangle, paint] of sheets) passes.sheet(rectangle, [...scaled(paint, 1 / 255), 1]);
    if (glass) {
      this.#drawGlass(pieces, glass);
      return;
    }
    if (light.casters.length) passes.sheet(under(light.casters), SHADOWS_ONLY);
    const solid = batchesOf(pieces.filter((piece) => !piece.ghost));
    passes.contactShadows(solid);
    this.#enableOnly([gl.DEPTH_TEST, gl.CULL_FACE]);
    passes.surfaces("piece", solid);
    this.#enableOnly([gl.DEPTH_TEST, gl.CULL_FACE, gl.BLEND]);
    passes.bands(solid);
    this.#drawGhosts(batchesOf(pieces.filter((piece) => piece.ghost)));
  }

  /**
   * The X-ray's pieces, as in render/xray/painter.py. Only the nearest surface is tinted.
   * @type {(pieces: (Drawn & { id?: string })[], glass: Glass) => void}
   */
  #drawGlass(pieces, { night, usual, glazings, keeps_colours }) {
    const { gl, passes } = this;
    const glazed = batchesOf(
      pieces.map((piece) => {
        const [paint, marking] = Object.hasOwn(glazings, piece.id ?? "") ? glazings[piece.id ?? ""] : usual;
        return { ...piece, paint, marking, glow: piece.glow ?? (keeps_colours ? piece.paint : null) };
      }),
    );
    const { width, clientWidth } = /** @type {HTMLCanvasElement} */ (gl.canvas);
    passes.set({ night: scaled(night, 1 / 255), pixels_a_point: width / clientWidth, clearness: 1 });
    passes.table("dusk");
    if (pieces.length <= MOST_CLEAR) {
      passes.surfaces("glass", glazed);
      passes.bands(glazed, "glass_band");
    }
    this.#enableOnly([gl.DEPTH_TEST, gl.CULL_FACE, gl.BLEND]);
    gl.colorMask(false, false, false, false);
    passes.set({ clearness: 0 });
    passes.surfaces("glass", glazed);
    gl.colorMask(true, true, true, true);
    gl.depthFunc(gl.LEQUAL);
    passes.surfaces("glass", glazed);
    passes.bands(glazed, "glass_band");
    gl.depthFunc(gl.LESS);
  }

  /**
   * A hollow one can hide part of itself, so it lays down its depth first.
   * @param {import("./passes.js").Batches} ghosts
   */
  #drawGhosts(ghosts) {
    const { gl, passes } = this;
    gl.depthFunc(gl.LEQUAL);
    gl.colorMask(false, false, false, false);
    passes.surfaces("piece", new Map([...ghosts].filter(([mesh]) => !mesh.is_box)));
    gl.colorMask(true, true, true, true);
    passes.surfaces("piece", ghosts);
    passes.bands(ghosts);
    gl.depthFunc(gl.LESS);
  }

  /** @type {(target: WebGLFramebuffer | null, width: number, height: number) => void} */
  #begin(target, width, height) {
    this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, target);
    this.gl.viewport(0, 0, width, height);
    this.gl.clear(this.gl.DEPTH_BUFFER_BIT);
  }

  /** @param {number[]} flags */
  #enableOnly(flags) {
    const { gl } = this;
    for (const flag of [gl.DEPTH_TEST, gl.CULL_FACE, gl.BLEND]) gl[flags.includes(flag) ? "enable" : "disable"](flag);
  }
}

/**
 * The view of the plane z = 0, undone: a 3 × 3 matrix, by columns.
 * @param {DOMMatrix} view
 */
function floorFromScreen(view) {
  const flat = Object.assign(DOMMatrix.fromMatrix(view), { m13: 0, m23: 0, m43: 0, m31: 0, m32: 0, m34: 0, m33: 1 });
  const { m11, m12, m14, m21, m22, m24, m41, m42, m44 } = flat.inverse();
  return [m11, m12, m14, m21, m22, m24, m41, m42, m44];
}
