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
  /** The axis about which the table is turned in the room, and by how many degrees. */
  tilt?: [...Vector, number];
}

interface Focus {
  tilt?: Camera["tilt"];
  points: Vector[];
  margin: number;
  heading: number;
  pitch: number;
  close_up?: { target: Vector; distance: number } | null;
}

interface Tag {
  on: string;
  text: string;
  paint?: Rgb;
}

/** Its centre and half size, and its paint. */
type Sheet = [[number, number, number, number], Rgb];

interface Sections {
  looks?: Record<string, Look>;
  glows?: Record<string, Rgb>;
  ghosts?: string[];
  sheets?: Sheet[];
  offset?: Vector;
  tags?: Tag[];
  focus?: Focus;
  hand?: { held: string | null; aimed: boolean; leaning: boolean; steadying: boolean; advice: string };
  grip?: {
    /** The serial of the last gesture that `pose` shows. */
    answered: number;
    /** The number of this picture, which Place names. */
    sight: number;
    pose: Pose | null;
    /** Whether the last aim has brought it there. */
    by_pointer: boolean;
    /** What it would have after such a turn. */
    rotations: Record<string, [number, number, number, number]> | null;
    outlook: string | null;
    angle: number | null;
    measures: string[];
  };
  /** Turns and tilts by their names, and nudges by the key that is held with an arrow. */
  steps?: Record<"turns" | "tilts" | "nudges", Record<string, number>>;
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
  markings_png: string;
}

/** Where a pointer is, and what is under it. */
interface Touched {
  pixel: Pixel;
  piece: string | null;
  /** On that piece or the table; null for the sky. */
  point: Vector | null;
  mouse: boolean;
  /** On the clock of `performance.now()`. */
  time: number;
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
  /** Null when the mouse has left the table, for `exit`. */
  hover(at: Touched | null, exit?: Touched): void;
  /** All of them, whether or not they act just now. */
  keys?(): Key[];
  keepsRightButton?(): boolean;
  /** Where one finger is seldom free to turn the camera, two do that instead of moving it. */
  twoFingersTurn?: boolean;
}

interface Key {
  /** Such as "r", "space", "left" or "ctrl+shift+z". */
  keys: string[];
  does: string;
  /** The heading under which it is listed, if not the usual one. */
  among?: string;
  /** If false, it is listed but does not act. */
  when?: boolean;
  /** Whether it acts again and again while it is held. */
  repeats?: boolean;
  work(key: string): void;
  release?(): void;
}

/** A camera that gestures and keys can move. */
interface View {
  camera(): Camera;
  steer(camera: Camera): void;
  /** Before zooming or panning there. */
  focusOn?(pixel: Pixel): void;
}

/** A finger or the left button that has come down. It becomes a tap or a drag, or nothing. */
interface Press {
  pixel: Pixel;
  tap(): void;
  drag(): { move(event: PointerEvent): void; end(event: PointerEvent): void; cancel(): void } | null;
}

/** Whoever has first call on the gestures, before the camera. */
interface Player {
  press(event: PointerEvent): Press;
  hover(event: PointerEvent): void;
  leave(event: PointerEvent): void;
  keepsRightButton(): boolean;
  twoFingersTurn(): boolean;
}
