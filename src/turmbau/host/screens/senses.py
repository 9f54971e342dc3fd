"""What a page shows and plays beside the pieces: the X-ray, the knocks, and that it is the guest's turn."""

from functools import cache, lru_cache
from typing import Any

import msgspec

from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.hosted.bricks import HostedBricks
from turmbau.host.hosted.sandbox import HostedSandbox
from turmbau.host.screens.parts import Sections
from turmbau.play.bricks import BrickView
from turmbau.play.dice import BYSTANDER, DiceView
from turmbau.play.together import SharedView
from turmbau.render.sound import KINDS, knock_wav
from turmbau.render.xray.diagram import Diagram
from turmbau.render.xray.portable import portable

_View = BrickView | DiceView | SharedView


def sense_sections(hosted: Hosted[Any], guest: Guest, view: _View) -> Sections:
    sections = Sections(turn=_own_turn(view))
    if not (table := view.table):
        return sections
    if "knocks" in guest.shows:
        sections |= {"sounds": _recordings(), "knocks": hosted.senses.knocks(table)}
    if not isinstance(view, DiceView) and _is_aided(view):
        assert isinstance(hosted, HostedBricks | HostedSandbox)
        sections["may_xray"] = {"keeps_colours": isinstance(view, BrickView)}  # the cards speak of them
        if "xray" in guest.shows:
            steadied = [hand.steadied for hand in view.hands if hand.steadied]
            grip = hosted.grip_of(guest)
            sections["xray"] = _encoded(hosted.senses.xray(table, steadied, view.seat, grip.pose if grip else None))
    return sections


def _is_aided(view: BrickView | SharedView) -> bool:
    return not view.over and (view.limits.aided if isinstance(view, BrickView) else view.aided)


def _own_turn(view: _View) -> str | None:
    """A name that it keeps while it lasts, and that no other turn of this game has."""
    if view.over or view.seat is None or view.turn != view.seat:
        return None
    if isinstance(view, SharedView):
        return f"turn {view.turns_taken} of game {view.games}"
    assert isinstance(view, DiceView)
    if view.fall:
        return None
    return f"decision {view.collapses}" if view.seat == BYSTANDER else f"turn {view.turns}"


@lru_cache(maxsize=16)
def _encoded(diagram: Diagram) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(portable(diagram), enc_hook=float))


@cache
def _recordings() -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode({kind: knock_wav(kind) for kind in KINDS}))
