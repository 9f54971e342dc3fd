// A film, as src/turmbau/presentation/film.py makes it for the page and for an exported file.

/** Keys of eight numbers: a tick and a pose, each as its difference to the key before. */
type Track = number[];

/** Something that happens in a film. Pieces are named by their places in it. */
interface FilmMark {
  tick: number;
  text: string;
  paint: Rgb;
  /** Shown at the first piece that it is on, or at its place. */
  tag?: string;
  on?: number[];
  felled?: number[];
  /** The direction of a push or a puff. */
  arrow?: Vector;
  /** Where it happens, if on no piece. */
  at?: Vector;
}

interface Film {
  title: string;
  /** What 1 stands for: seconds of a tick, millimetres of a position, and a part of a quaternion. */
  steps: [number, number, number];
  /** 0 for a table that stands still. */
  ticks: number;
  /** Where a long rest has been shortened, and by how many ticks. */
  cuts: [number, number][];
  meshes: Record<string, SentMesh>;
  looks: Look[];
  /** Each with the place of its look. It is on the table from its first key to its last. */
  pieces: [number, Track][];
  /** How a shake moves the table. */
  table: Track;
  /** That of the first sheet, if it is paper. */
  paper: Track | null;
  sheets: Sheet[];
  /** Each with its tick. */
  knocks: [number, Sound[]][];
  marks: FilmMark[];
  focus: Focus;
}

interface Sections {
  /** A name for the last collapse, if this guest may see it. */
  fall?: string;
  /** Only while it is asked for. It has neither a film nor trouble while the host is making it. */
  replay?: { fall: string; film: Film | null; trouble: string };
}
