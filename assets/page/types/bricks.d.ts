// TowerBrix.

interface Card {
  id: string;
  text: string;
  value: number | null;
  owner: string;
  holds: boolean | null;
  progress: string;
  glows: Record<string, Rgb>;
}

interface Sections {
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
}
