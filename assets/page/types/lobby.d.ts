// The seats and the lobby.

type SeatMark = "host" | "leads" | "bot" | "window" | "away" | "free" | "blind" | "sits_out";

interface LobbySeat {
  seat: number;
  name: string;
  paint: Rgb;
  presence: "here" | "away" | "free" | "bot";
  note: string;
  marks: Partial<Record<SeatMark, string>>;
  own: boolean;
  may_take: boolean;
  offers: Offer[];
}

interface Waiting {
  seat: number;
  line: string;
  offers: Offer[];
}

interface Lobby {
  game: "bricks" | "dice" | "sandbox";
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
  waiting: Waiting | null;
  loss: string;
  last_outcome: Outcome | null;
  missed_outcome: boolean;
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

interface Sections {
  lobby?: Lobby;
  seats?: Mate[];
  standing?: { line: string; about: string };
}
