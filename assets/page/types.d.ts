// What the host sends. src/turmbau/host/screens/ makes it, from what src/turmbau/presentation/ gives the window too.
// Lengths are millimetres, and angles degrees.

type Vector = [number, number, number];
type Rgb = [number, number, number];
type Pixel = [number, number];
/** The centre, and then a quaternion. */
type Pose = [number, number, number, number, number, number, number];
type Message = { say: string } & Record<string, unknown>;

interface Offer {
  text: string;
  send: Message;
  usual?: boolean;
  on?: boolean;
  question?: string;
  rare?: boolean;
}

interface Field {
  name: string;
  label: string;
  value: string;
  options: [string, string][];
}

interface LobbySeat {
  seat: number;
  name: string;
  paint: Rgb;
  presence: "here" | "away" | "free" | "bot";
  note: string;
  own: boolean;
  may_take: boolean;
  offers: Offer[];
}

interface Lobby {
  game: "bricks" | "dice";
  title: string;
  about: string;
  playing: boolean;
  games_begun: number;
  seats: LobbySeat[];
  may_sit: boolean;
  fields: Field[];
  leads: boolean;
  is_host: boolean;
  offers: Offer[];
  advice: string;
  watching: string;
  news: string[];
  warning: string;
}

interface Status {
  title: string;
  advice: string;
  offers: Offer[];
  banner: string;
  fields: Field[];
}

interface Mate {
  name: string;
  paint: Rgb;
  note: string;
  backs?: number[];
  thumb?: boolean | null;
  remark?: string;
  turn?: boolean;
}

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

interface Card {
  id: string;
  text: string;
  value: number | null;
  owner: string;
  holds: boolean | null;
  progress: string;
  glows: Record<string, Rgb>;
}

interface Dice {
  kind: string;
  needed: number;
  thrown: [number, string][];
  tower: string[];
  most_to_throw: number;
  may_stack: boolean;
  aiming: boolean;
  may_join: boolean;
  fallen: boolean;
  mischief: { do: string; text: string; aimed: boolean; allowed: boolean }[];
}

interface Outcome {
  game: string;
  title: string;
  line: string;
  sheet: string[][];
  bold_row: number | null;
  stars: string;
  note: string;
}

interface Sections {
  you?: { key: string | null; language: string };
  lobby?: Lobby;
  status?: Status;
  seats?: Mate[];
  outcome?: Outcome;
  looks?: Record<string, Look>;
  glows?: Record<string, Rgb>;
  ghosts?: string[];
  sheets?: Sheet[];
  offset?: Vector;
  tags?: { on: string; text: string; paint?: Rgb }[];
  focus?: Focus;
  standing?: { line: string; about: string };
  cards?: { heading: string; note: string; shape: string; demand: string; paint: Rgb; judging: boolean; cards: Card[] };
  pictures?: Record<string, { camera: Camera; pieces: Drawn[] }>;
  blind?: string[];
  building?: {
    bricks: string[];
    may_swap: boolean;
    may_point: boolean;
    about: Record<string, string>;
    last_step: { do: string; stroke: string | null } | null;
  };
  hand?: { held: string | null; aimed: boolean; leaning: boolean; steadying: boolean; advice: string };
  dice?: Dice;
  /** The x and y of its corners in turn, from −1 to 1; and the scale of its pips. */
  die_face?: { outline: number[]; pips: number };
  held?: { id: string; aim: [number, number]; breath: number };
  news?: string[];
}

interface Update {
  update: number;
  changes: Record<string, unknown>;
  notices?: string[];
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

// What the page's modules hand each other.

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

type Child = Node | string | null | undefined | false;
