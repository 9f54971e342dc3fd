"""Moves a game between a window's autosave and a party's folder.

It is stored in its new place before it is dropped from the old one, so it is never lost and never played in both.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from turmbau.base.errors import InputError
from turmbau.base.settings import user_file
from turmbau.games.saving import Recorder
from turmbau.games.starting import rematch
from turmbau.host.party import Party
from turmbau.host.saving import Keeper, PartyFolder, SavedParty, party_folder
from turmbau.presentation.choices import choices_for_the_same_seats


def _playing(folder: PartyFolder) -> SavedParty | None:
    with suppress(InputError, OSError):
        if (saved := folder.load()) and saved.playing:
            return saved
    return None


def _is_adopted(folder: PartyFolder) -> bool:
    return bool((saved := _playing(folder)) and saved.adopted)


@contextmanager
def _first_folder(suits: Callable[[PartyFolder], bool]) -> Iterator[PartyFolder]:
    """That suits, or else has no game to go on with."""
    with ExitStack() as held:
        with ExitStack() as passed:
            while _playing(folder := held.enter_context(party_folder())) and not suits(folder):
                passed.enter_context(held.pop_all())
        yield folder


@contextmanager
def vacant_folder() -> Iterator[PartyFolder]:
    """So that no other unfinished game is given up."""
    with _first_folder(lambda folder: False) as folder:
        yield folder


@contextmanager
def adopted_folder() -> Iterator[PartyFolder | None]:
    """That of a game which was begun in a window, and which nobody hosts just now."""
    with ExitStack() as held:
        folder = None
        with suppress(InputError, OSError):
            if any(_is_adopted(PartyFolder(path)) for path in user_file("").glob("hosted*")):
                folder = held.enter_context(_first_folder(_is_adopted))
        yield folder if folder and _is_adopted(folder) else None


def adopt(party: Party, folder: PartyFolder, recorder: Recorder) -> None:
    """Into a party that is not being hosted. It raises if the game cannot be stored there."""
    keeper, tell = Keeper(party, folder), party.on_trouble
    troubles: list[Exception] = []
    party.adopt(recorder, choices_for_the_same_seats(rematch(recorder.game)))
    party.on_trouble = troubles.append
    keeper.follow()
    keeper.write()
    party.on_trouble = tell
    if party.unsaved:
        raise troubles[0]


def disband(folder: PartyFolder) -> None:
    """Its game goes on elsewhere, so its link and its keys end here."""
    with suppress(OSError):
        folder.party_file.unlink()


def guests_names(party: Party) -> list[str]:
    """Of those who have a seat at a page of their own."""
    own_keys = (None, party.host_key, *party.seating.window_keys)
    return [place.name for place in party.seating.places if place.key not in own_keys]
