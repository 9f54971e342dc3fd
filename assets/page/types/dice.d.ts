// Würfelturm.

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

interface Sections {
  dice?: Dice;
  /** The x and y of its corners in turn, from −1 to 1; and the scale of its pips. */
  die_face?: { outline: number[]; pips: number };
  held?: { id: string; aim: [number, number]; breath: number };
  news?: string[];
}
