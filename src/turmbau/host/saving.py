"""A party's autosave: its keys and seats in one file, and its game as an ordinary saved game beside it."""

import re
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from turmbau.base.errors import InputError, located
from turmbau.base.files import copy_atomically, read_text
from turmbau.base.language import tr
from turmbau.base.records import build, mend_names, open_versioned, require_fitting, save_record
from turmbau.base.settings import user_file
from turmbau.base.sizes import ASSUMED
from turmbau.cards.challenges import challenges
from turmbau.cards.decks import require_playable
from turmbau.games.saving import SavedGame, resume, save_game
from turmbau.host.choices import Choices, Wish
from turmbau.host.keys import new_key
from turmbau.host.news import News
from turmbau.host.party import Party
from turmbau.host.seating import Leaver, Place, Seating
from turmbau.physics import engines
from turmbau.play.core import MOST_SEATS, require_names

FORMAT = "turmbau-party"
VERSION = 2
MOST_KEPT_MOVES = 500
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


def store_party(party: Party, asked: str, port: int) -> SavedParty:
    seating = party.seating
    return SavedParty(
        asked=asked,
        port=port,
        link_key=party.link_key,
        host_key=party.host_key,
        choices=party.choices,
        places=tuple(seating.places),
        bystander_key=seating.bystander_key,
        playing=bool(party.recorder and party.recorder.saved),
        leavers=tuple(seating.leavers),
        news=party.news,
        wish=party.wish,
    )


def _require_playable(choices: Choices) -> None:
    require_fitting(challenge=choices.challenge in [str(each.number) for each in challenges()])
    if choices.own_deck:
        require_playable(choices.own_deck)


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
            _require_playable(saved.choices)
            if saved.wish:
                _require_playable(saved.wish.choices)
        return saved

    def new_party(self, choices: Choices, bots: int, worker: Executor) -> Party:
        """The file of an earlier one is put aside, not lost."""
        self.put_aside(self.party_file)
        party = Party(worker, choices, Seating(), new_key(), new_key())
        party.seating.fill_with_bots(bots)
        return party

    def restore(self, saved: SavedParty, worker: Executor) -> Party:
        seating = Seating(saved.places, saved.bystander_key, saved.leavers)
        party = Party(worker, saved.choices, seating, saved.link_key, saved.host_key)
        party.news, party.wish = saved.news, saved.wish
        if saved.choices.engine not in engines.installed_engines():
            party.choices = replace(party.choices, engine=None)
        if saved.playing:
            party.resume(recorder := resume(self.game_file, worker, watched=True))
            if saved.choices.sizes is ASSUMED:  # the default itself: version 1 has the set only in its game
                party.choices = replace(party.choices, sizes=recorder.game.sizes)
        return party

    def save(self, party: SavedParty | None, game: SavedGame | None) -> None:
        """Each if it is given. The game comes first, so that a party never speaks of one that is not there."""
        self.party_file.parent.mkdir(_ONLY_THE_USER, parents=True, exist_ok=True)
        if game:
            save_game(game, self.game_file)
        if party:
            save_record(self.party_file, party, FORMAT, VERSION)

    def put_aside(self, file: Path) -> None:
        if file.exists():
            copy_atomically(file, file.with_stem(f"{file.stem}-before"))

    def forget(self) -> None:
        """Its keys let nobody in any more. The game stays, for a replay."""
        with suppress(OSError):
            self.party_file.unlink()


def _folders() -> Iterator[Path]:
    return (user_file("hosted" if number == 1 else f"hosted-{number}") for number in count(1))


def _with_games_cut_short(game: str | None) -> list[Path]:
    """Those at that game come first."""
    found = []
    with suppress(OSError):
        for path in sorted(user_file("hosted").parent.glob("hosted*")):
            with suppress(InputError, OSError):  # it is named if that folder's turn comes
                if re.fullmatch(r"hosted(-\d+)?", path.name) and (saved := PartyFolder(path).load()) and saved.playing:
                    found.append((saved.choices.game != game, path))
    return [path for _, path in sorted(found)]


@contextmanager
def party_folder(game: str | None = None) -> Iterator[PartyFolder]:
    """The first that no other running host has, and before all one with a game to go on with.

    Only the user can read it, since it holds keys and cards.
    """
    for path in chain(_with_games_cut_short(game), _folders()):
        lock = FileLock(path / "lock", timeout=0, thread_local=False)
        try:
            path.mkdir(_ONLY_THE_USER, parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            continue
        except OSError as error:
            raise InputError(tr("{path}: cannot be written: {strerror}", path=path, strerror=error.strerror)) from None
        try:
            yield PartyFolder(path)
        finally:
            lock.release()
        return
