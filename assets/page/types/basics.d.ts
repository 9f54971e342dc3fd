// What the host sends. src/turmbau/host/screens/ makes it, from what src/turmbau/presentation/ gives the window too.
// Lengths are millimetres, and angles degrees.

type Vector = [number, number, number];
type Rgb = [number, number, number];
type Pixel = [number, number];
/** The centre, and then a quaternion. */
type Pose = [number, number, number, number, number, number, number];
type Message = { say: string } & Record<string, unknown>;
/** What the game has come to, in marks that mean something only to the host. */
type Moment = number[];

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

interface Status {
  title: string;
  advice: string;
  offers: Offer[];
  banner: string;
  fields: Field[];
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
  moment?: Moment;
  status?: Status;
  outcome?: Outcome;
}

interface Update {
  update: number;
  changes: Record<string, unknown>;
  notices?: string[];
  receipt?: number;
}

type Child = Node | string | null | undefined | false;
