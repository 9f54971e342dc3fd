// Joins the host, and shows what it sends: the lobby, a game, or how the game came out.

import { guardPresses, survey } from "./arming.js";
import { closed, opened } from "./back.js";
import { showContact, tellUndelivered } from "./contact.js";
import { closeDialog, iconButton, notify, offerButton } from "./controls.js";
import { line, make, part, show } from "./dom.js";
import * as keys from "./extras/keys.js";
import * as replay from "./extras/replay.js";
import * as sound from "./extras/sound.js";
import * as turn from "./extras/turn.js";
import * as xray from "./extras/xray.js";
import { tableNotes } from "./games/absence.js";
import * as bricks from "./games/bricks.js";
import { paintPictures } from "./games/cards.js";
import * as dice from "./games/dice.js";
import { outcomePanel } from "./games/outcome.js";
import * as sandbox from "./games/sandbox.js";
import { teamPanel } from "./games/team.js";
import { join } from "./link.js";
import { lobbyScreen, waysIn } from "./lobby.js";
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
const EXTRAS = [xray, replay, sound, turn, keys];
const game = () => (state.lobby?.playing && !state.outcome ? GAMES[state.lobby.game] : null);

function openMenu() {
  inMenu = true;
  opened(closeMenu);
  showAgain();
}

function closeMenu() {
  inMenu = false;
  closed(closeMenu);
  showAgain();
}

function showAll() {
  const { lobby } = state;
  if (!lobby) return;
  if (lobby.games_begun !== gamesBegun) {
    [gamesBegun, inMenu] = [lobby.games_begun, false];
    closed(closeMenu);
    closeDialog();
    table.lookAnew();
  }
  const atTable = lobby.playing && !inMenu;
  document.title = `${turn.turnMark()}${lobby.title} – turmbau`;
  part("starting").hidden = true;
  part("game").hidden = !atTable;
  part("lobby").hidden = atTable;
  show(part("lobby"), atTable ? [] : [line("p.unable", table.trouble()), ...lobbyScreen(lobby, closeMenu)]);
  if (atTable) showGame(lobby);
}

/** @param {Lobby} lobby */
function showGame(lobby) {
  const { outcome, status, blind } = state;
  part("game").dataset.shows = outcome ? "outcome" : lobby.game;
  show(part("team"), teamPanel(lobby), iconButton("menu", tr("Seats, link and language"), MENU_ICON, openMenu));
  show(part("side"), outcome ? outcomePanel(outcome) : game()?.side());
  show(part("moves"), outcome ? whatNext(lobby) : game()?.moves(waysIn(lobby)));
  show(
    part("over-table"),
    tableNotes(lobby),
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

/** @param {Lobby} lobby */
function whatNext(lobby) {
  return [make("div.words", {}, line("p", lobby.advice)), make("div.buttons", {}, lobby.offers.map(offerButton))];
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
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && inMenu && !document.querySelector("dialog[open]")) closeMenu();
});
guardPresses();
onChange(showAll);
listen(() => (inMenu ? undefined : game()?.handling));
join({
  contact: showContact,
  undelivered: tellUndelivered,
  update(update) {
    const wordsChanged = take(update);
    game()?.follow();
    for (const extra of EXTRAS) extra.follow();
    if (wordsChanged) showAll();
    else table.follow();
    if ("moment" in update.changes) survey();
    for (const told of update.notices ?? []) notify(told);
    if ("lobby" in update.changes) tellNews();
  },
});
