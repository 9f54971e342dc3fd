// Würfelturm.

interface Mischief {
  do: string;
  text: string;
  aimed: boolean;
  allowed: boolean;
}

/** As in play/dice/steadiness.py. */
interface Sway {
  start_mm: Vector;
  error_mm: Pixel;
  sway_mm: number;
  waves: [share: number, rate: number, phase: number][][];
  tick_s: number;
  reach_mm: number;
  breath_s: number;
  recovery_s: number;
  steadied_share: number;
  calming_s: number;
  lag_s: number;
  upward_share: number;
  least_clearance_mm: number;
  arriving_from_mm: number;
  arriving_s: number;
}

interface Dice {
  kind: string;
  on_turn: boolean;
  latest: string;
  needed: number;
  thrown: [number, string][];
  tower: string[];
  most_to_throw: number;
  may_stack: boolean;
  aiming: boolean;
  may_join: boolean;
  fallen: boolean;
  mischief: Mischief[];
}

interface Sections {
  dice?: Dice;
  /** The x and y of its corners in turn, from −1 to 1; and the scale of its pips. */
  die_face?: { outline: number[]; pips: number };
  /** `ticks` are the first and the last of the hold that a page may name. */
  held?: { id: string; aim: [number, number]; breath: number; ticks: [number, number] };
  /** Only for the seat that holds the die. */
  sway?: Sway;
  /** Where a throw begins. */
  patch?: { center_mm: Pixel; size_mm: Pixel };
  news?: string[];
}
