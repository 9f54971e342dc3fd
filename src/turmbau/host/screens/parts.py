"""What the screens of both games share. assets/page/types/ has the same shapes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import msgspec

from turmbau.base.sizes import Sizes
from turmbau.host.messages import Move
from turmbau.presentation.outcome import Outcome
from turmbau.presentation.parts import Offer
from turmbau.render.for_browsers import look_of, meshes_of, pose_of, rounded, sheets_of
from turmbau.render.looks import Rgb, die_solid, face_outline, pip_scale
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector

Sections = dict[str, object]


def as_moves(offers: Iterable[Offer]) -> list[Offer]:
    """A page sends back what its button came with, so a command is wrapped as a message."""
    return [msgspec.structs.replace(offer, send=Move(offer.send)) for offer in offers]


def mesh_sections(pieces: Iterable[Piece]) -> Sections:
    """One for each mesh. It never changes, so a guest is sent it once."""
    return {f"meshes/{name}": packed for name, packed in meshes_of(pieces).items()}


@lru_cache(maxsize=16)
def die_face(sizes: Sizes) -> msgspec.Raw:
    """For the page's flat dice."""
    solid = die_solid(sizes)
    return msgspec.Raw(msgspec.json.encode({"outline": rounded(face_outline(solid).ravel()), "pips": pip_scale(solid)}))


def focus_on(points: Iterable[Iterable[float]], home: Orbit, margin_mm: float) -> dict[str, object]:
    """The page frames the points to suit its own shape, at first from where `home` looks."""
    shown = [rounded(point) for point in points]
    return {"points": shown, "margin": margin_mm, "heading": home.heading_deg, "pitch": home.pitch_deg}


def table_sections(
    scene: Scene,
    pieces: Sequence[Piece],
    glows: Mapping[str, Rgb],
    marks: Sequence[tuple[Sheet, Rgb]] = (),
    offset_mm: Vector = ZERO,
) -> Sections:
    """`scene` gives the tray and the paper. Of `poses`, a guest is sent only those that have changed."""
    return {
        "looks": {piece.id: look_of(piece) for piece in pieces},
        "poses": {piece.id: pose_of(piece) for piece in pieces},
        "glows": glows,
        "sheets": sheets_of(scene, marks),
        "offset": rounded(offset_mm),
        **mesh_sections(pieces),
    }


def outcome_sections(outcome: Outcome) -> Sections:
    tower = outcome.tower
    words = {name: getattr(outcome, name) for name in ("game", "title", "line", "sheet", "bold_row", "stars", "note")}
    focus = focus_on([ZERO, *(piece.position_mm for piece in tower.pieces)], Orbit(pitch_deg=18), margin_mm=40)
    return {"outcome": words, "focus": focus, **table_sections(tower, tower.pieces, {})}
