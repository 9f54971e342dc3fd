// TowerBrix.

interface Card {
  id: string;
  text: string;
  value: number | null;
  owner: string;
  paint: Rgb | null;
  holds: boolean | null;
  progress: string;
  reason: string;
  glows: Record<string, Rgb>;
}

interface PlanDrawing {
  caption: string;
  svg: string;
}

interface Sections {
  plan?: { about: string[]; steps: { line: string; place: string; drawings: PlanDrawing[] }[] };
  cards?: { heading: string; note: string; shape: string; demand: string; paint: Rgb; judging: boolean; cards: Card[] };
  pictures?: Record<string, { camera: Camera; pieces: Drawn[] }>;
  blind?: string[];
  building?: {
    bricks: string[];
    placed: string[];
    tools: string[];
    touching: Record<string, Record<string, Rgb>>;
    about: Record<string, string>;
    last_step: { do: string; stroke: string | null } | null;
  };
}
