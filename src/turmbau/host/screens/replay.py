"""The last collapse, for a page to watch again. Its film is sent only while the page asks for it."""

from collections.abc import Mapping, Sequence
from typing import Any

from turmbau.base.language import tr
from turmbau.base.message import Text, for_players, joined, named, say
from turmbau.host.films import showing_of
from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.screens.parts import Sections
from turmbau.play.dice import deed_line
from turmbau.play.narration import deed, move_line
from turmbau.play.sandbox import by_name
from turmbau.presentation.film import Telling
from turmbau.scene.actions import AnyAction, Carry, Shift
from turmbau.scene.pieces import Piece


def _dice_deed(move: Sequence[AnyAction], _: Mapping[str, Piece]) -> Text:
    """One die is like another, so none is named."""
    last = move[-1]
    return joined([last.by, deed(last)], " ") if isinstance(last, Carry) else deed_line(last)


def _brick_deed(move: Sequence[AnyAction], pieces: Mapping[str, Piece]) -> Text:
    if isinstance(last := move[-1], Shift):
        return joined([last.by, say("slid {brick} out", brick=named(pieces[last.target]))], " ")
    return move_line(move, pieces)


_TELLINGS = {"dice": Telling(for_players, _dice_deed), "bricks": Telling(for_players, _brick_deed)}


def replay_sections(hosted: Hosted[Any], guest: Guest, view: Any) -> Sections:
    state: Any = hosted.game.state
    if view.table is None or not (fall := state.table.last_fall):
        return {}
    showing = showing_of(fall)
    if "replay" not in guest.shows:
        return {"fall": showing.name}
    telling = _TELLINGS.get(view.game, Telling(by_name))._replace(seats=[seat.name for seat in view.seats])
    film = (
        None
        if state.table.explaining and not fall.collapse
        else showing.film(fall, telling, hosted.worker, hosted.wake)
    )
    trouble = tr("The host could not run it again.") if showing.trouble else ""
    return {"fall": showing.name, "replay": {"fall": showing.name, "film": film, "trouble": trouble}}
