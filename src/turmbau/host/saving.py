"""A party's autosave: its keys and seats in one file, and its game as an ordinary saved game beside it."""

import asyncio
import re
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from turmbau.base.errors import InputError, TurmbauError, located
from turmbau.base.files import read_text
from turmbau.base.language import tr
from turmbau.base.records import build, mend_names, open_versioned, require_fitting, save_record
from turmbau.base.settings import user_file
from turmbau.base.sizes import ASSUMED
from turmbau.cards.challenges import challenges
from turmbau.cards.decks import require_playable
from turmbau.games.autosave import RETRY_S, KeptFile, first_free_folder, put_aside
from turmbau.games.saving import resume, save_game
from turmbau.host.builds import BuildFiles
from turmbau.host.news import Loss, News
from turmbau.host.party import Party, unsaved_line
from turmbau.host.seating import Leaver, Place, Seating
from turmbau.physics import engines
from turmbau.play.bricks import progress_path, remember
from turmbau.play.core import MOST_SEATS, require_names
from turmbau.presentation.choices import Choices, Wish

FORMAT = "turmbau-party"
VERSION = 3
MOST_KEPT_MOVES = 500
_LEAST_GAP_S, _LONGEST_GAP_S = 0.05, 2.0
_REST_FACTOR = 20  # a long game's file takes longer to write, and so is written less often
_ONLY_THE_USER = 0o700
_Key = Annotated[str, msgspec.Meta(pattern=r"^[\w-]{20,64}$")]


class SavedParty(msgspec.Struct, frozen=True):
    asked: str
    """How it was asked for, so that the same command can go on with it."""
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)]
    link_key: _Key
    host_key: _Key
    choices: Choices
    places: tuple[Place, ...]
    bystander_key: str | None
    playing: bool
    leavers: tuple[Leaver, ...] = ()
    news: tuple[News, ...] = ()
    wish: Wish | None = None
    losses: tuple[Loss, ...] = ()
    window_keys: tuple[str, ...] = ()
    adopted: bool = False


def store_party(party: Party) -> SavedParty:
    """Each field is the party's or its seating's attribute of the same name."""
    return msgspec.convert(vars(party) | vars(party.seating) | {"playing": party.saved_game is not None}, SavedParty)


def _save_party(saved: SavedParty, path: Path) -> None:
    save_record(path, saved, FORMAT, VERSION)


class PartyFolder:
    def __init__(self, path: Path) -> None:
        self.party_file, self.game_file = path / "party.json", path / "game.json"

    def load(self) -> SavedParty | None:
        if not self.party_file.exists():
            return None
        text = read_text(self.party_file)
        with located(self.party_file):
            record, version = open_versioned(text, FORMAT, VERSION)
            if version == 1:
                mend_names({"places": record.get("places")}, ("name",))
            saved = build(SavedParty, record)
            require_names([place.name for place in saved.places])
            require_fitting(places=len(saved.places) <= MOST_SEATS)
            for choices in (saved.choices, saved.wish.choices) if saved.wish else (saved.choices,):
                require_fitting(challenge=choices.challenge in [str(each.number) for each in challenges()])
                if choices.own_deck:
                    require_playable(choices.own_deck)
        return saved

    def new_party(self, wish: Wish, worker: Executor, asked: str = "") -> Party:
        """The file of an earlier one is put aside, not lost."""
        put_aside(self.party_file)
        party = Party(worker, wish.choices, asked)
        party.grant(wish)
        return party

    def former_party(self, worker: Executor) -> Party | None:
        if not (saved := self.load()):
            return None
        seating = Seating(list(saved.places), saved.bystander_key, list(saved.leavers), list(saved.losses))
        seating.window_keys, seating.adopted = list(saved.window_keys), saved.adopted
        party = Party(worker, saved.choices, saved.asked, seating)
        party.link_key, party.host_key, party.port = saved.link_key, saved.host_key, saved.port
        party.news, party.wish = saved.news, saved.wish
        if saved.choices.engine not in engines.installed_engines():
            party.choices = replace(party.choices, engine=None)
        if saved.playing:
            party.resume(recorder := resume(self.game_file, worker, watched=True))
            if saved.choices.sizes is ASSUMED:  # the default itself: version 1 has the set only in its game
                party.choices = replace(party.choices, sizes=recorder.game.sizes)
        return party


@contextmanager
def party_folder(game: str | None = None) -> Iterator[PartyFolder]:
    """The first that no other running host has, and before all one with a game to go on with."""
    numbered = (user_file("hosted" if number == 1 else f"hosted-{number}") for number in count(1))
    with first_free_folder(map(_made_private, chain(_with_games_cut_short(game), numbered)), "lock") as path:
        yield PartyFolder(path)


def _made_private(folder: Path) -> Path:
    """It holds keys and cards."""
    with suppress(OSError):  # whatever then writes there says why it cannot
        folder.mkdir(_ONLY_THE_USER, parents=True, exist_ok=True)
    return folder


def _with_games_cut_short(game: str | None) -> list[Path]:
    """Those at that game come first."""
    found = []
    with suppress(OSError):
        for path in user_file("").glob("hosted*"):
            with suppress(InputError, OSError):  # it is named if that folder's turn comes
                if re.fullmatch(r"hosted(-\d+)?", path.name) and (saved := PartyFolder(path).load()) and saved.playing:
                    found.append((saved.choices.game != game, path))
    return [path for _, path in sorted(found)]


class Keeper:
    """Keeps the autosave up to date, without making the game wait for the disk.

    A full disk does not stop the game. Everyone is told whenever saving begins to fail, and it is tried again.
    """

    def __init__(self, party: Party, folder: PartyFolder) -> None:
        self._party, self._games_begun, self._due = party, party.games_begun, asyncio.Event()
        self._party_file = KeptFile(folder.party_file, _save_party)
        self._game_file = KeptFile(folder.game_file, save_game)
        self._progress_file = KeptFile(progress_path(), remember)
        self._builds = BuildFiles()

    def follow(self) -> None:
        """With the party's lock."""
        party = self._party
        if party.recorder and party.recorder.follow():
            party.recorder.keep_only_last(MOST_KEPT_MOVES)
        if self._builds.follow(party.game):
            self._due.set()
        has_moved = party.saved_game is not self._game_file.content
        if not party.unsaved and (has_moved or store_party(party) != self._party_file.content):
            self._due.set()

    async def run(self) -> None:
        clock = asyncio.get_running_loop().time
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(RETRY_S if self._party.unsaved or self._progress_file.failure else None):
                    await self._due.wait()
            self._due.clear()
            began = clock()
            await asyncio.to_thread(self.write)
            await asyncio.sleep(min(max(_LEAST_GAP_S, _REST_FACTOR * (clock() - began)), _LONGEST_GAP_S))

    def write(self) -> None:
        party, game_file, party_file = self._party, self._game_file, self._party_file
        with party.lock:
            game_file.content, party_file.content = party.saved_game, store_party(party)
            win = party.recorder.win if party.recorder else None
            if party.games_begun != self._games_begun:
                self._games_begun, game_file.holds_other_work = party.games_begun, True
        _made_private(party_file.path.parent)
        error = game_file.write()
        if not game_file.failure:  # a party must never speak of a game that is not there
            error = party_file.write()
        if error:
            party.on_trouble(TurmbauError(tr("The game is not being saved: {error}. It is tried again.", error=error)))
        if bool(game_file.failure or party_file.failure) != party.unsaved:
            with party.lock:
                party.unsaved = not party.unsaved
                party.tell_all(unsaved_line if party.unsaved else lambda: tr("The game is being saved again."))
            if not party.unsaved:
                party.on_saved_again()
        if error := self._progress_file.keep(win) or self._progress_file.write():
            party.on_trouble(error)
        if error := self._builds.write():
            party.on_trouble(error)
