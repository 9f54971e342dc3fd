// The X-ray, the knocks and one's turn. src/turmbau/render/xray/portable.py makes the first.

/** A paint, and a pattern as `pattern_at` in light.glsl draws it. */
type Glazing = [Rgb, number];

interface Glass {
  night: Rgb;
  usual: Glazing;
  glazings: Record<string, Glazing>;
  /** Whether each piece's edges have its own paint. */
  keeps_colours?: boolean;
}

/** One of the shapes of render/xray/ink.py. Its sizes are in the page's pixels. */
interface InkStroke {
  shape: "line" | "dashes" | "arrow" | "centre" | "ring";
  width: number;
  paint: Rgb;
  /** Of an arrow. */
  length: number;
  opacity?: number;
}

interface XrayMark extends InkStroke {
  start: Vector;
  end: Vector;
  /** Its width when it is seen end on. */
  least_dot: number;
}

interface XrayArrow extends InkStroke {
  at: Vector;
  way: Vector;
  text: string;
}

interface Xray {
  headline: string;
  legend: { text: string; stroke?: InkStroke; glazing?: Glazing }[];
  glass: Glass;
  under: XrayMark[];
  /** The greatest first. Each ends at its joint. */
  forces: (XrayArrow & { between: (string | null)[] })[];
  most_numbered: number;
  chosen_paint: Rgb;
  over: XrayMark[];
  /** It begins `gap` from its place. */
  way: (XrayArrow & { gap: number }) | null;
  labels: { text: string; at: Vector; paint: Rgb }[];
  remarks: Record<string, string>;
}

/** A kind of piece, and a loudness of up to 1. */
type Sound = [string, number];

interface Sections {
  may_xray?: { keeps_colours: boolean };
  xray?: Xray;
  /** By kind of piece, a WAV file in base64. */
  sounds?: Record<string, string>;
  knocks?: [serial: number, sounds: Sound[]];
  /** Only on the guest's own turn, which it names. */
  turn?: string;
}
