// The seats and the lobby.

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
