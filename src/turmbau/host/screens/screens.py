"""Puts a guest's whole screen together."""

from functools import partial

import msgspec

from turmbau.base.language import speaking
from turmbau.host.guest import Guest
from turmbau.host.party import Party
from turmbau.host.screens.bricks import brick_table, brick_words
from turmbau.host.screens.dice import dice_table, dice_words
from turmbau.host.screens.lobby import lobby_for
from turmbau.host.screens.parts import Sections, outcome_sections
from turmbau.play.dice import DiceView
from turmbau.presentation.outcome import outcome_of

Screen = dict[str, bytes]
"""Each section as JSON, so that two screens are quickly compared. A piece's pose is one, under "poses/" and its id."""
_ENCODER = msgspec.json.Encoder(enc_hook=lambda value: value.tolist())


def screens_of(party: Party) -> dict[Guest, Screen]:
    """Watchers who speak one language share one."""
    made: dict[object, Screen] = {}
    screens = {}
    for guest in (guest for guest in party.guests if not guest.is_window):
        own_key = guest.key if party.seating.knows(guest.key) else None
        if (kind := (guest.key, guest.is_host, guest.language)) not in made:
            with speaking(guest.language):
                you = {"you": {"key": own_key, "language": guest.language}, "lobby": lobby_for(party, guest)}
                made[kind] = _encoded(you | _game_sections(party, guest))
        screens[guest] = made[kind]
    return screens


def _game_sections(party: Party, guest: Guest) -> Sections:
    if not (game := party.game):
        return {}
    seat = party.seat_of(guest)
    view, allows = party.view_for(guest, game, seat), partial(game.allows, seat)
    if view.over:
        return outcome_sections(outcome_of(view))
    if isinstance(view, DiceView):
        return dice_words(view, allows) | dice_table(view)
    return brick_words(view, allows, guest) | (brick_table(view, view.table, guest.grip) if view.table else {})


def _encoded(sections: Sections) -> Screen:
    poses = sections.pop("poses", {})
    assert isinstance(poses, dict)
    sections |= {f"poses/{id}": pose for id, pose in poses.items()}
    return {name: _ENCODER.encode(section) for name, section in sections.items() if section is not None}
