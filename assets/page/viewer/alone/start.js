// An exported file plays its film.

import { make, part } from "../../dom.js";
import { tr } from "../../words.js";
import { Player } from "../player.js";
import { film } from "./given.js";

const credits = tr(
  "turmbau is unofficial. Würfelturm was invented by Georg Rönnau. TowerBrix was invented by Simon Thomas and is published by Kosmos.",
);

document.title = `${film.title} – turmbau`;
part("unstarted").remove();
new Player(part("player"), make("header", {}, make("h2", {}, film.title))).load(film);
part("player").append(make("p.credits.quiet", {}, credits));
