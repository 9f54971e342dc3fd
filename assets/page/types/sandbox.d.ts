// The shared sandbox.

interface Sample {
  name: string;
  text: string;
  takes_paint: boolean;
  drawn: Drawn;
  camera: Camera;
}

interface Sections {
  sandbox?: {
    /** The number of the take-out game; 0 in free building. */
    game: number;
    builds: boolean;
    draws: boolean;
    /** Those that this seat can take. */
    pieces: string[];
    /** Those that it can draw. */
    blocks: string[];
    /** The ghosts of the places where it can lay its block. */
    places: string[];
    place: number;
  };
  stock?: {
    pieces: Sample[];
    colors: { text: string; paint: Rgb | null }[];
    buildings: Offer[];
    towers: Offer[];
    rules: string;
  };
  tug?: { point: Vector; hand: Vector; share: number; text: string };
  result?: Outcome;
}
