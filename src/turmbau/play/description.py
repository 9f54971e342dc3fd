"""Says in words what a resting tower is like."""

import msgspec

from turmbau.base.language import listing, tr
from turmbau.geometry.facts import Facts, PieceFacts
from turmbau.physics.statics import Stability


class Description(msgspec.Struct, frozen=True):
    """A tower's facts, without the poses that they came from."""

    pieces: dict[str, PieceFacts]
    height_mm: float
    connected: bool
    symmetric: bool


def stability_line(found: Stability) -> str:
    if found.stands is None:
        return tr("Only a simulation that comes to rest can tell whether it stands")
    if not found.stands:
        return tr("It falls: {joint}", joint=found.weakest_joint) if found.weakest_joint else tr("It falls")
    if found.tilt_margin_deg is None:
        return tr("It stands; its tilt margin could not be worked out")
    if not found.weakest_joint:
        return tr("The table is empty")
    return tr(
        "It stands up to a tilt of {degrees:.1f}°; then {joint}",
        degrees=found.tilt_margin_deg,
        joint=found.weakest_joint,
    )


def shape_line(facts: Facts | Description) -> str:
    shape = tr(
        "{connected}, {symmetric}symmetric",
        connected=tr("one tower") if facts.connected else tr("not one tower"),
        symmetric="" if facts.symmetric else tr("not "),
    )
    return tr("{height_mm:.1f} mm high, {shape}", height_mm=facts.height_mm, shape=shape)


def piece_line(piece: PieceFacts) -> str:
    touched = [tr("the floor")] * piece.on_floor + list(piece.touches)
    return tr(
        "{id}: {orientation}{topmost}; touches {touched}",
        id=piece.id,
        orientation=tr(piece.orientation),
        topmost=tr(", topmost") * piece.topmost,
        touched=listing(touched) or tr("nothing"),
    )
