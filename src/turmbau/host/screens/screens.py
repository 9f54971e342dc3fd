"""Puts a guest's whole screen together."""

from collections.abc import Callable
from typing import Any

import msgspec

from turmbau.base.language import speaking
from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.hosted.bricks import HostedBricks
from turmbau.host.hosted.dice import HostedDice
from turmbau.host.hosted.sandbox import HostedSandbox
from turmbau.host.moments import moment_of
from turmbau.host.party import Party
from turmbau.host.screens.bricks import brick_sections
from turmbau.host.screens.dice import dice_sections
from turmbau.host.screens.lobby import lobby_for
from turmbau.host.screens.parts import Sections, outcome_sections
from turmbau.host.screens.replay import replay_sections
from turmbau.host.screens.sandbox import sandbox_sections
from turmbau.host.screens.senses import sense_sections
from turmbau.presentation.outcome import outcome_of

Screen = dict[str, bytes]
"""Each section as JSON, so that two screens are quickly compared. A piece's pose is one, under "poses/" and its id."""
_BY_KIND: dict[type, Callable[[Any, Guest, Any], Sections]] = {
    HostedBricks: brick_sections,
    HostedDice: dice_sections,
    HostedSandbox: sandbox_sections,
}
_ENCODER = msgspec.json.Encoder(enc_hook=lambda value: value.tolist())


def screens_of(party: Party) -> dict[Guest, Screen]:
    """Watchers who speak one language share one."""
    made: dict[object, Screen] = {}
    screens = {}
    for guest in (guest for guest in party.guests if not guest.is_window):
        own_key = guest.key if party.seating.knows(guest.key) else None
        if (kind := (guest.key, guest.is_host, guest.language, guest.shows)) not in made:
            with speaking(guest.language):
                you = {"you": {"key": own_key, "language": guest.language}, "lobby": lobby_for(party, guest)}
                made[kind] = _encoded(you | _game_sections(party, guest))
        screens[guest] = made[kind]
    return screens


def _game_sections(party: Party, guest: Guest) -> Sections:
    if not (hosted := party.hosted):
        return {"moment": moment_of(party, None)}
    view = hosted.view_for(guest, hosted.seat_of(guest))
    extras = replay_sections(hosted, guest, view) | sense_sections(hosted, guest, view)
    return _own_sections(hosted, guest, view) | extras | {"moment": moment_of(party, view)}


def _own_sections(hosted: Hosted[Any], guest: Guest, view: Any) -> Sections:
    if view.over:
        return outcome_sections(outcome_of(view))
    return _BY_KIND[type(hosted)](hosted, guest, view)


def _encoded(sections: Sections) -> Screen:
    poses = sections.pop("poses", {})
    assert isinstance(poses, dict)
    sections |= {f"poses/{id}": pose for id, pose in poses.items()}
    return {name: _ENCODER.encode(section) for name, section in sections.items() if section is not None}
