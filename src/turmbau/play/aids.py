"""Help with building: where the pointer wants a piece, a lean that holds, a warning, and the margin."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future

from turmbau.geometry.boxes import Floats
from turmbau.geometry.bridging import bridging
from turmbau.geometry.picking import Hit, pick
from turmbau.geometry.placing import landing, leaning_poses
from turmbau.physics.statics import Stability, stability, static_verdict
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


def aimed(
    piece: Piece, ray: tuple[Floats, Floats], scene: Scene, steadied: Sequence[Piece], leaning: bool, snap: bool
) -> Piece | None:
    """Where a pointer on that ray wants a held piece; None if it points at nothing that would take it."""
    others = (*scene.tower, *steadied)
    hit = pick(others, *ray)
    if leaning:
        return leant(piece, hit, scene, steadied) if hit else None
    if snap and (bridge := bridging(piece, *ray, others)):
        return bridge
    return landing(piece, hit, others, snap) if hit else None


class Margins:
    """Has the worker find how stable a resting scene is, so that no screen waits for it."""

    def __init__(self, worker: Executor) -> None:
        self._worker = worker
        self._asked: tuple[Scene, Future[Stability]] | None = None

    def of(self, scene: Scene) -> Stability | None:
        """None until the answer is there."""
        if self._asked is None or self._asked[0] is not scene:
            if self._asked:
                self._asked[1].cancel()
            self._asked = (scene, self._worker.submit(stability, scene, seen=True))
        return self._asked[1].result() if self._asked[1].done() else None
