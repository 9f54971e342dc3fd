"""A party's autosave: its keys and seats in one file, and its game as an ordinary saved game beside it."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock, Timeout

from turmbau.base.errors import InputError, located
from turmbau.base.files import copy_atomically
from turmbau.base.language import tr
from turmbau.base.records import load_record, require_fitting, save_record
from turmbau.base.settings import user_file
from turmbau.cards.challenges import challenges
from turmbau.cards.decks import require_playable
from turmbau.host.choices import Choices
from turmbau.host.keys import new_key
from turmbau.host.party import Party
from turmbau.host.seating import Place, Seating
from turmbau.play.core import MOST_SEATS, require_names
from turmbau.play.saving import SavedGame, resume, save_game

FORMAT = "turmbau-party"
VERSION = 1
MOST_KEPT_MOVES = 500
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


def store_party(party: Party, asked: str, port: int) -> SavedParty:
    seating, playing = party.seating, bool(party.recorder and party.recorder.saved)
    keys = (party.link_key, party.host_key)
    return SavedParty(asked, port, *keys, party.choices, tuple(seating.places), seating.bystander_key, playing)


class PartyFolder:
    def __init__(self, path: Path) -> None:
        self.party_file, self.game_file = path / "party.json", path / "game.json"

    def load(self) -> SavedParty | None:
        if not self.party_file.exists():
            return None
        saved = load_record(self.party_file, SavedParty, FORMAT, VERSION)
        with located(self.party_file):
            require_names([place.name for place in saved.places])
            numbers = [str(each.number) for each in challenges()]
            require_fitting(places=len(saved.places) <= MOST_SEATS, challenge=saved.choices.challenge in numbers)
            if saved.choices.own_deck:
                require_playable(saved.choices.own_deck)
        return saved

    def new_party(self, choices: Choices, bots: int, worker: Executor) -> Party:
        """The file of an earlier one is put aside, not lost."""
        self.put_aside(self.party_file)
        party = Party(worker, choices, Seating(), new_key(), new_key())
        for _ in range(bots):
            party.seating.add_bot()
        return party

    def restore(self, saved: SavedParty, worker: Executor) -> Party:
        party = Party(worker, saved.choices, Seating(saved.places, saved.bystander_key), saved.link_key, saved.host_key)
        if saved.playing:
            party.resume(resume(self.game_file, worker, watched=True))
        return party

    def save(self, party: SavedParty | None, game: SavedGame | None) -> None:
        """Each if it is given. The game comes first, so that a party never speaks of one that is not there."""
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


@contextmanager
def party_folder() -> Iterator[PartyFolder]:
    """The first that no other running host has. Only the user can read it, since it holds keys and cards."""
    for number in count(1):
        path = user_file("hosted" if number == 1 else f"hosted-{number}")
        lock = FileLock(path / "lock", timeout=0, thread_local=False)
        try:
            path.mkdir(0o700, parents=True, exist_ok=True)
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
