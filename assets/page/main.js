// Joins the host, and shows what it sends: the lobby, a game, or how the game came out.

import { button, closeDialog, iconButton, notify, offerButton } from "./controls.js";
import { line, make, part, show } from "./dom.js";
import * as keys from "./extras/keys.js";
import * as replay from "./extras/replay.js";
import * as sound from "./extras/sound.js";
import * as xray from "./extras/xray.js";
import * as bricks from "./games/bricks.js";
import { paintPictures } from "./games/cards.js";
import * as dice from "./games/dice.js";
import { outcomePanel } from "./games/outcome.js";
import * as sandbox from "./games/sandbox.js";
import { teamPanel } from "./games/team.js";
import { connect, join } from "./link.js";
import { lobbyScreen, takeSeatButton } from "./lobby.js";
import { recall, remember } from "./memory.js";
import { onChange, showAgain, state, take } from "./state.js";
import { listen } from "./table/pointers.js";
import * as table from "./table/table.js";
import { tr } from "./words.js";

const MENU_ICON = "M4 6h16M4 12h16M4 18h16";
const HOME_ICON = "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5";
const NEWS_MS = 8000;
const NEWS_SEEN = `news ${location.pathname}`;
let inMenu = false;
let gamesBegun = -1;

const GAMES = { bricks, dice, sandbox };
const EXTRAS = [xray, replay, sound, keys];
const game = () => (state.lobby?.playing && !state.outcome ? GAMES[state.lobby.game] : null);

/** @param {boolean} open */
function showMenu(open) {
  inMenu = open;
  showAgain();
}

function showAll() {
  const { lobby } = state;
  if (!lobby) return;
  if (lobby.games_begun !== gamesBegun) {
    [gamesBegun, inMenu] = [lobby.games_begun, false];
    closeDialog();
    table.lookAnew();
  }
  const atTable = lobby.playing && !inMenu;
  document.title = `${lobby.title} – turmbau`;
  part("game").hidden = !atTable;
  part("lobby").hidden = atTable;
  show(part("lobby"), atTable ? [] : lobbyScreen(lobby, () => showMenu(false)));
  if (atTable) showGame(lobby);
}

/** @param {Lobby} lobby */
function showGame(lobby) {
  const { outcome, status, blind } = state;
  part("game").dataset.shows = outcome ? "outcome" : lobby.game;
  show(
    part("team"),
    teamPanel(lobby),
    iconButton("menu", tr("Seats, link and language"), MENU_ICON, () => showMenu(true)),
  );
  show(part("side"), outcome ? outcomePanel(outcome) : game()?.side());
  show(part("moves"), outcome ? whatNext(lobby) : game()?.moves(waysIn(lobby)));
  show(
    part("over-table"),
    make(
      "div.blind",
      { hidden: !blind },
      blind?.map((told) => make("p", {}, told)),
    ),
    line("p.banner", [lobby.warning, table.trouble() || status?.banner].filter(Boolean).join("\n")),
    make(
      "div.view-tools",
      {},
      !blind && iconButton("home", tr("Show the whole table"), HOME_ICON, table.lookAnew),
      ...EXTRAS.map((extra) => extra.controls()),
    ),
  );
  paintPictures();
  table.follow();
}

/**
 * What a watcher can do to play.
 * @param {Lobby} lobby
 */
function waysIn(lobby) {
  const offers = [...lobby.offers, ...lobby.seats.flatMap((seat) => seat.offers)];
  const seatless = !lobby.seats.some((seat) => seat.own && seat.presence !== "bot");
  const ways = [
    ...lobby.seats.filter((seat) => seat.may_take).map(takeSeatButton),
    ...offers.filter((offer) => ["take_back", "stand_by"].includes(offer.send.say)).map(offerButton),
  ];
  return seatless && !ways.length ? [make("p.quiet", {}, tr("You are watching."))] : ways;
}

/** @param {Lobby} lobby */
function whatNext(lobby) {
  return [make("div.words", {}, line("p", lobby.advice)), make("div.buttons", {}, lobby.offers.map(offerButton))];
}

/** @param {import("./link.js").Contact} contact */
function showContact(contact) {
  const told = {
    open: "",
    lost: tr("The connection is lost. Trying again…"),
    replaced: tr("You have joined from another tab or device."),
    full: tr("There is no room for another watcher."),
    invalid: tr("This link is not valid. Ask the host for the present one."),
  }[contact];
  const again = ["replaced", "full"].includes(contact) && button(tr("Join here"), connect, { usual: true });
  part("trouble").hidden = !told;
  show(part("trouble"), make("div.sheet", {}, make("p", {}, told), again));
}

/** It waits until the page is in sight, so that nobody misses any. */
function tellNews() {
  const news = state.lobby?.news;
  if (!news || document.hidden) return;
  const seen = (recall(NEWS_SEEN) ?? "").split("\n");
  for (const told of news.filter((each, index) => each !== seen[index])) notify(told, NEWS_MS);
  remember(NEWS_SEEN, news.join("\n"));
}

document.addEventListener("visibilitychange", tellNews);
onChange(showAll);
listen(() => (inMenu ? undefined : game()?.handling));
join({
  contact: showContact,
  update(update) {
    const wordsChanged = take(update);
    game()?.follow();
    for (const extra of EXTRAS) extra.follow();
    if (wordsChanged) showAll();
    else table.follow();
    for (const told of update.notices ?? []) notify(told);
    if ("lobby" in update.changes) tellNews();
  },
});
