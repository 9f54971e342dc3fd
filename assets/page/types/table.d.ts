// The table, what is drawn on it, and what touches it.

/** As `Mesh` in render/meshes.py has it, with each array's bytes in base64. */
interface SentMesh {
  is_box: boolean;
  rolls: boolean;
  uniforms: { middle: Vector } & Record<string, number | Vector>;
  vertices: string;
  triangles: string;
  bands: string;
  gaps: string;
  /** Of the gaps, along x, y and z. */
  cells: Vector;
}

interface Mesh extends Omit<SentMesh, "vertices" | "triangles" | "bands" | "gaps"> {
  name: string;
  vertices: Float32Array<ArrayBuffer>;
  triangles: Uint32Array<ArrayBuffer>;
  bands: Float32Array<ArrayBuffer>;
  gaps: Uint8Array<ArrayBuffer> | null;
}

interface Look {
  /** The name under which it was sent. */
  mesh: string;
  size: Vector;
  paint: Rgb;
  marking: number;
}

interface Drawn extends Look {
  pose: Pose;
  glow?: Rgb | null;
  ghost?: boolean;
}

interface Camera {
  target: Vector;
  distance: number;
  heading: number;
  pitch: number;
}

interface Focus {
  points: Vector[];
  margin: number;
  heading: number;
  pitch: number;
  close_up?: { target: Vector; distance: number } | null;
}

/** Its centre and half size, and its paint. */
type Sheet = [[number, number, number, number], Rgb];

interface Sections {
  looks?: Record<string, Look>;
  glows?: Record<string, Rgb>;
  ghosts?: string[];
  sheets?: Sheet[];
  offset?: Vector;
  tags?: { on: string; text: string; paint?: Rgb }[];
  focus?: Focus;
  hand?: { held: string | null; aimed: boolean; leaning: boolean; steadying: boolean; advice: string };
}

/** What the page draws with; src/turmbau/host/page_files.py makes it. */
interface Kit {
  shaders: Record<string, string>;
  contact_shadow: number;
  field_of_view: number;
  to_light: Vector;
  backdrop: Vector;
  pip_paint: Rgb;
  pips: Record<number, [number, number][]>;
  longest_name: number;
}

/** Where a pointer is, and what is under it. */
interface Touched {
  pixel: Pixel;
  piece: string | null;
  /** On that piece or the table; null for the sky. */
  point: Vector | null;
  mouse: boolean;
  shift: boolean;
}

interface Drag {
  move(at: Touched): void;
  end?(at: Touched): void;
  cancel?(): void;
}

/** What one finger or the mouse does on the table. A drag that a game does not take turns the camera. */
interface Handling {
  tap(at: Touched): void;
  drag(from: Touched): Drag | null;
  hover(at: Touched | null): void;
  key(event: KeyboardEvent): void;
  keepsRightButton?(): boolean;
}
