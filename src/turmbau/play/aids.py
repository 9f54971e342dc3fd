"""Help with building that needs statics: a lean that holds, a warning, and swapping two bricks."""

from collections.abc import Sequence

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.geometry.leaning import leaning_poses
from turmbau.geometry.picking import Hit
from turmbau.physics.statics import static_verdict
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_MOST_PIECES = 40  # beyond this, statics would make the pointer stutter


def would_fall(scene: Scene, added: Sequence[Piece]) -> bool:
    """Whether statics is sure that something falls if these are let go."""
    pieces = (*scene.tower, *added)
    return len(pieces) <= _MOST_PIECES and static_verdict(scene.with_pieces(pieces)) is False


def leant(piece: Piece, hit: Hit, scene: Scene, steadied: Sequence[Piece] = ()) -> Piece | None:
    """The first leaning pose that holds; else the first; None if there is nothing to lean on."""
    poses = list(leaning_poses(piece, hit, (*scene.tower, *steadied)))
    return next((pose for pose in poses if not would_fall(scene, (*steadied, pose))), next(iter(poses), None))


def swapped(scene: Scene, first: str, second: str) -> Scene:
    a, b = scene.piece(first), scene.piece(second)
    if a.size_mm != b.size_mm or a.supply or b.supply:
        raise IllegalMove(tr("only two pieces of one size, both on the table, can be swapped"))
    other = {a: b, b: a}
    return scene.with_pieces(
        p.moved(other[p].position_mm, other[p].rotation) if p in other else p for p in scene.pieces
    )
