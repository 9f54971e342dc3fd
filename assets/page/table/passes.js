// Runs the shaders over meshes, as render/passes.py does.

import { kit } from "../kit.js";
import { meshOf, sentMesh } from "./meshes.js";
import { axesOf, centreOf, scaled } from "./vectors.js";

const HEADER =
  "#version 300 es\nprecision highp float;\nprecision highp sampler2D;\nprecision highp sampler2DShadow;\n";
const INSTANCE = { centre: 3, axis_x: 3, axis_y: 3, axis_z: 3, half_size: 3, paint: 4, glow: 4, marking: 1 };
const GHOST_OPACITY = 160 / 255;
const GAPS_UNIT = 3; // after the textures that all meshes share

/** @typedef {Record<string, number | readonly number[] | DOMMatrix>} Uniforms */
/** @typedef {{ buffer: WebGLBuffer, layout: Record<string, number>, count: number, triangles?: WebGLBuffer }} Source */
/** @typedef {{ surface: Source, bands: Source, gaps: WebGLTexture | null }} Upload */
/** @typedef {Map<Mesh, Float32Array<ArrayBuffer>>} Batches the pieces that share each mesh, as rows of INSTANCE */

/** @param {Record<string, number>} layout */
const widthOf = (layout) => Object.values(layout).reduce((sum, size) => sum + size);

class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.linked = linked(gl, vertex, fragment);
    this.array = gl.createVertexArray();
    const count = gl.getProgramParameter(this.linked, gl.ACTIVE_UNIFORMS);
    this.uniforms = Array.from({ length: count }, (_, index) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.linked, index));
      return { name, type, place: gl.getUniformLocation(this.linked, name) };
    });
  }

  /** @type {(buffer: WebGLBuffer, layout: Record<string, number>, divisor: number) => void} */
  attach(buffer, layout, divisor) {
    const { gl } = this;
    let offset = 0;
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (const [name, size] of Object.entries(layout)) {
      const place = gl.getAttribLocation(this.linked, name);
      if (place >= 0) {
        gl.enableVertexAttribArray(place);
        gl.vertexAttribPointer(place, size, gl.FLOAT, false, 4 * widthOf(layout), offset);
        gl.vertexAttribDivisor(place, divisor);
      }
      offset += 4 * size;
    }
  }

  /** @type {(source: Source, values: Uniforms, instances?: number) => void} */
  draw({ buffer, layout, count, triangles }, values, instances = 1) {
    const { gl } = this;
    gl.useProgram(this.linked);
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
    this.attach(buffer, layout, 0);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, triangles ?? null);
    if (triangles) gl.drawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0, instances);
    else gl.drawArraysInstanced(gl.TRIANGLES, 0, count, instances);
  }
}

/** @type {(gl: WebGL2RenderingContext, vertex: string, fragment: string) => WebGLProgram} */
function linked(gl, vertex, fragment) {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].map((source, index) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, source);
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

/** Each draws into the framebuffer in use, with the flags that are on. */
export class Passes {
  /** @type {Map<string, Program>} */
  #programs = new Map();
  /** @type {Map<string, Upload>} */
  #uploads = new Map();
  /** @type {Uniforms} */
  #shared = {};

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.instances = gl.createBuffer();
    this.square = this.#source(new Float32Array([-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1]), { corner: 2 });
    this.screen = this.#source(new Float32Array([-1, -1, 3, -1, -1, 3]), { on_screen: 2 });
    this.#program("piece", "piece", true); // a browser that cannot build it is then known at once
  }

  /**
   * Begins a picture. They hold for all its passes.
   * @param {Uniforms} uniforms
   */
  share(uniforms) {
    this.#shared = { ...uniforms, gaps: GAPS_UNIT };
    for (const [name, { surface, bands, gaps }] of this.#uploads) {
      if (sentMesh(name)) continue;
      for (const buffer of [surface.buffer, surface.triangles, bands.buffer]) this.gl.deleteBuffer(buffer ?? null);
      this.gl.deleteTexture(gaps);
      this.#uploads.delete(name);
    }
  }

  /** @param {Uniforms} uniforms for the rest of this picture */
  set(uniforms) {
    Object.assign(this.#shared, uniforms);
  }

  table(fragment = "table") {
    this.#program("table", fragment).draw(this.screen, this.#shared);
  }

  /** @type {(rectangle: number[], paint: number[]) => void} */
  sheet(rectangle, paint) {
    this.#program("sheet", "sheet").draw(this.square, { ...this.#shared, rectangle, paint });
  }

  /** @type {(fragment: string, batches: Batches) => void} */
  surfaces(fragment, batches) {
    this.#each("piece", fragment, batches, ({ surface }) => surface);
  }

  /** @param {Batches} batches */
  bands(batches, fragment = "band") {
    this.#each("band", fragment, batches, ({ bands }) => bands);
  }

  /** @param {Batches} batches */
  contactShadows(batches) {
    this.#each("contact", "contact", batches, () => this.square);
  }

  /** @type {(vertex: string, fragment: string, batches: Batches, sourceOf: (upload: Upload) => Source) => void} */
  #each(vertex, fragment, batches, sourceOf) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + GAPS_UNIT);
    for (const [mesh, rows] of batches) {
      const upload = this.#uploads.get(mesh.name) ?? this.#upload(mesh);
      if (!sourceOf(upload).count) continue;
      const program = this.#program(vertex, fragment, mesh.is_box);
      program.attach(this.instances, INSTANCE, 1);
      gl.bufferData(gl.ARRAY_BUFFER, rows, gl.DYNAMIC_DRAW);
      gl.bindTexture(gl.TEXTURE_3D, upload.gaps);
      program.draw(sourceOf(upload), { ...this.#shared, ...mesh.uniforms }, rows.length / widthOf(INSTANCE));
    }
  }

  /** @type {(vertex: string, fragment: string, forBoxes?: boolean) => Program} */
  #program(vertex, fragment, forBoxes = false) {
    const [key, header] = [[vertex, fragment, forBoxes].join(), HEADER + (forBoxes ? "#define BOX\n" : "")];
    const source = (/** @type {string[]} */ ...names) => header + names.map((name) => kit.shaders[name]).join("");
    const program =
      this.#programs.get(key) ??
      new Program(this.gl, source(`${vertex}.vert`), source("light.glsl", `${fragment}.frag`));
    this.#programs.set(key, program);
    return program;
  }

  /** @type {(numbers: Float32Array<ArrayBuffer>, layout: Record<string, number>) => Source} */
  #source(numbers, layout) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
    return { buffer, layout, count: numbers.length / widthOf(layout) };
  }

  /** @type {(mesh: Mesh) => Upload} */
  #upload(mesh) {
    const { gl } = this;
    const [triangles, gaps] = [gl.createBuffer(), mesh.gaps && gl.createTexture()];
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, triangles);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, mesh.triangles, gl.STATIC_DRAW);
    if (gaps) {
      gl.bindTexture(gl.TEXTURE_3D, gaps);
      gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
      gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8, ...mesh.cells, 0, gl.RED, gl.UNSIGNED_BYTE, mesh.gaps);
      gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      for (const way of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R])
        gl.texParameteri(gl.TEXTURE_3D, way, gl.CLAMP_TO_EDGE);
    }
    const surface = {
      ...this.#source(mesh.vertices, { corner: 3, normal: 3 }),
      count: mesh.triangles.length,
      triangles,
    };
    const upload = { surface, bands: this.#source(mesh.bands, { corner: 3, from_edge: 1 }), gaps };
    this.#uploads.set(mesh.name, upload);
    return upload;
  }
}

/**
 * @param {Drawn[]} pieces
 * @returns {Batches}
 */
export function batchesOf(pieces) {
  return new Map(
    [...new Set(pieces.map(meshOf))].map((mesh) => [
      mesh,
      new Float32Array(pieces.filter((piece) => piece.mesh === mesh.name).flatMap(instanceOf)),
    ]),
  );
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
