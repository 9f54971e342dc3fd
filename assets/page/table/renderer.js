// Draws the table with WebGL2: the passes of render/renderer.py, with the very same shaders.

import { kit, markings, wood } from "../kit.js";
import { eyeOf, matrixOf, viewOf } from "./camera.js";
import { axesOf, bounds, centreOf, cornersOf, dot, minus, plus, scaled } from "./vectors.js";

const SHADOW_PIXELS = 768;
const HEADER =
  "#version 300 es\nprecision highp float;\nprecision highp sampler2D;\nprecision highp sampler2DShadow;\n";
const INSTANCE = { centre: 3, axis_x: 3, axis_y: 3, axis_z: 3, half_size: 3, paint: 4, glow: 4, marking: 1 };
const GHOST_OPACITY = 160 / 255;

/** @typedef {{ pieces: Drawn[], camera: Camera, sheets?: Sheet[], offset?: Vector }} Picture */
/** @typedef {Record<string, number | readonly number[] | DOMMatrix>} Uniforms */
/** @typedef {{ buffer: WebGLBuffer, layout: Record<string, number>, vertices: number }} Mesh */

/** One pair of shaders with its mesh. */
class Pass {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertex
   * @param {string} fragment
   * @param {Mesh} mesh
   * @param {WebGLBuffer} [instances]
   */
  constructor(gl, vertex, fragment, mesh, instances) {
    this.gl = gl;
    this.vertices = mesh.vertices;
    this.program = linked(gl, kit.shaders[vertex], kit.shaders["light.glsl"] + kit.shaders[fragment]);
    this.array = gl.createVertexArray();
    gl.bindVertexArray(this.array);
    this.#attach(mesh.buffer, mesh.layout, 0);
    if (instances) this.#attach(instances, INSTANCE, 1);
    const count = gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS);
    this.uniforms = Array.from({ length: count }, (_, index) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.program, index));
      return { name, type, place: gl.getUniformLocation(this.program, name) };
    });
  }

  /** @type {(buffer: WebGLBuffer, layout: Record<string, number>, divisor: number) => void} */
  #attach(buffer, layout, divisor) {
    const { gl } = this;
    const stride = 4 * Object.values(layout).reduce((sum, size) => sum + size);
    let offset = 0;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (const [name, size] of Object.entries(layout)) {
      const place = gl.getAttribLocation(this.program, name);
      if (place >= 0) {
        gl.enableVertexAttribArray(place);
        gl.vertexAttribPointer(place, size, gl.FLOAT, false, stride, offset);
        gl.vertexAttribDivisor(place, divisor);
      }
      offset += 4 * size;
    }
  }

  /** @param {Uniforms} values */
  draw(values, instances = 1) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const { name, type, place } of this.uniforms) {
      const value = values[name] ?? [];
      const numbers = value instanceof DOMMatrix ? value.toFloat32Array() : [value].flat();
      if (!numbers.length) continue;
      if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(place, false, numbers);
      else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(place, false, numbers);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(place, numbers);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(place, numbers);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(place, numbers);
      else if (type === gl.FLOAT) gl.uniform1fv(place, numbers);
      else gl.uniform1iv(place, numbers);
    }
    gl.bindVertexArray(this.array);
    if (instances) gl.drawArraysInstanced(gl.TRIANGLES, 0, this.vertices, instances);
  }
}

/** @type {(gl: WebGL2RenderingContext, vertex: string, fragment: string) => WebGLProgram} */
function linked(gl, vertex, fragment) {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].map((source, index) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, HEADER + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error([gl.getProgramInfoLog(program), ...shaders.map((each) => gl.getShaderInfoLog(each))].join(" "));
  }
  return program;
}

export class Renderer {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.instances = gl.createBuffer();
    const box = this.#mesh(kit.box, { corner: 3, normal: 3 });
    const patch = this.#mesh([-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1], { corner: 2 });
    this.pieces = new Pass(gl, "piece.vert", "piece.frag", box, this.instances);
    this.casters = new Pass(gl, "piece.vert", "shadow.frag", box, this.instances);
    this.contacts = new Pass(gl, "contact.vert", "contact.frag", patch, this.instances);
    this.sheet = new Pass(gl, "sheet.vert", "sheet.frag", patch);
    this.table = new Pass(gl, "table.vert", "table.frag", this.#mesh([-1, -1, 3, -1, -1, 3], { on_screen: 2 }));
    this.shadowTarget = this.#shadowTarget();
    for (const [index, image] of [wood, markings].entries()) {
      gl.activeTexture(gl.TEXTURE1 + index);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, gl.RED, gl.UNSIGNED_BYTE, image);
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
    }
  }

  /** @type {(numbers: number[], layout: Record<string, number>) => Mesh} */
  #mesh(numbers, layout) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(numbers), gl.STATIC_DRAW);
    return { buffer, layout, vertices: numbers.length / Object.values(layout).reduce((sum, size) => sum + size) };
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
  draw({ pieces, camera: inRoom, sheets = [], offset = [0, 0, 0] }) {
    const { gl } = this;
    const camera = { ...inRoom, target: minus(inRoom.target, offset) }; // a shake moves the table, not the eye
    const light = lightOn(pieces, camera);
    this.#begin(this.shadowTarget, SHADOW_PIXELS, SHADOW_PIXELS);
    this.#drawBoxes(this.casters, { view: light.matrix, bevel_mm: kit.bevel }, pieces, [gl.DEPTH_TEST, gl.CULL_FACE]);

    this.#begin(null, gl.drawingBufferWidth, gl.drawingBufferHeight);
    const view = matrixOf(camera, gl.drawingBufferWidth / gl.drawingBufferHeight);
    const shared = {
      view,
      bevel_mm: kit.bevel,
      floor_from_screen: floorFromScreen(view),
      light_view: light.matrix,
      to_light: kit.to_light,
      shadow_texel: [1 / SHADOW_PIXELS, light.texel],
      eye: eyeOf(camera),
      focus: [inRoom.target[0], inRoom.target[1], 450 + 0.9 * camera.distance],
      backdrop: kit.backdrop,
      pip_paint: scaled(kit.pip_paint, 1 / 255),
      shadows: 0,
      wood: 1,
      markings: 2,
    };
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    this.#enableOnly([]);
    this.table.draw(shared);
    this.#enableOnly([gl.BLEND]);
    for (const [rectangle, paint] of sheets)
      this.sheet.draw({ ...shared, rectangle, paint: [...scaled(paint, 1 / 255), 1] });
    if (pieces.length) this.sheet.draw({ ...shared, rectangle: underShadows(pieces), paint: [0, 0, 0, 0] });
    const [solid, ghosts] = [false, true].map((ghost) => pieces.filter((piece) => Boolean(piece.ghost) === ghost));
    this.#drawBoxes(this.contacts, shared, solid, [gl.BLEND]);
    this.#drawBoxes(this.pieces, shared, solid, [gl.DEPTH_TEST, gl.CULL_FACE]);
    this.#drawBoxes(this.pieces, shared, ghosts, [gl.DEPTH_TEST, gl.CULL_FACE, gl.BLEND]);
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

  /** @type {(pass: Pass, uniforms: Uniforms, pieces: Drawn[], flags: number[]) => void} */
  #drawBoxes(pass, uniforms, pieces, flags) {
    const { gl } = this;
    this.#enableOnly(flags);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(pieces.flatMap(instanceOf)), gl.DYNAMIC_DRAW);
    pass.draw(uniforms, pieces.length);
  }
}

/** @param {Drawn} piece */
function instanceOf({ pose, size, paint, glow, marking, ghost }) {
  const paints = [
    ...scaled(paint, 1 / 255),
    ghost ? GHOST_OPACITY : 1,
    ...scaled(glow ?? paint, 1 / 255),
    glow ? 1 : 0,
  ];
  return [...centreOf(pose), ...axesOf(pose).flat(), ...scaled(size, 0.5), ...paints, marking];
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

/**
 * The rectangle on which the shadows fall.
 * @param {Drawn[]} pieces
 */
function underShadows(pieces) {
  const cast = pieces.flatMap(cornersOf).map((corner) => plus(corner, kit.to_light, -corner[2] / kit.to_light[2]));
  const [low, high] = bounds(cast);
  return [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (high[0] - low[0]) / 2 + 4, (high[1] - low[1]) / 2 + 4];
}

/**
 * A parallel view from the light that just holds the pieces near the camera's target.
 * @param {Drawn[]} pieces
 * @param {Camera} camera
 */
function lightOn(pieces, { target, distance }) {
  const [x, y, z] = scaled(kit.to_light, -1);
  const [heading, pitch] = [Math.atan2(y, x), Math.asin(-z)].map((radians) => (radians * 180) / Math.PI);
  const view = new DOMMatrix()
    .scaleSelf(1, 1, -1)
    .multiplySelf(viewOf({ target: [0, 0, 0], distance: 0, heading, pitch }));
  const near = pieces.filter(({ pose }) => Math.hypot(...minus(centreOf(pose), target)) < 3 * distance);
  const columns = view.toFloat64Array();
  const axes = [0, 1, 2].map((row) => [columns[row], columns[4 + row], columns[8 + row]]);
  const seen = [target, ...near.flatMap(cornersOf)].map((point) => axes.map((axis) => dot(axis, point)));
  const [least, most] = bounds(/** @type {Vector[]} */ (seen));
  // Rounded outwards, so that the shadows' edges do not crawl while a piece moves.
  const low = least.map((value) => Math.floor(value / 64 - 0.2) * 64);
  const high = most.map((value) => Math.ceil(value / 64 + 0.2) * 64);
  const wide = Math.max(high[0] - low[0], high[1] - low[1]) / 2;
  const matrix = new DOMMatrix()
    .scaleSelf(1 / wide, 1 / wide, 2 / (high[2] - low[2]))
    .translateSelf(...low.map((value, axis) => -(value + high[axis]) / 2))
    .multiplySelf(view);
  return { matrix, texel: (2 * wide) / SHADOW_PIXELS };
}
