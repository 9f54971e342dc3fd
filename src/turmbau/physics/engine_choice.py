"""Which engine a scene gets by default, decided before it runs."""

from collections.abc import Iterator, Sequence

from turmbau.base.tolerances import LEAST_MARGIN_DEG, TOUCH_MM
from turmbau.geometry.placing import lowered
from turmbau.physics.engines import MOST_FOR_PYBULLET, choose_engine, suit_pybullet
from turmbau.physics.statics import static_verdict, structures
from turmbau.scene.actions import Action, Place, Remove, Throw
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, upwards


def engine_for(scene: Scene, wanted: str | None, holding: bool = True, further: Sequence[Action] = ()) -> str:
    """The engine that is `wanted`, or else the default for the scene with its own and any `further` actions."""
    if wanted is not None:
        return choose_engine(wanted)
    actions = [*scene.actions, *further]
    return choose_engine(None, _settling_pieces(scene, actions, holding), _most_at_once(scene, actions))


def _most_at_once(scene: Scene, actions: Sequence[Action]) -> list[Piece]:
    """The pieces on the table when it is fullest. If a die is thrown and taken away a thousand times, that is one."""
    ordered, ids = sorted(actions, key=lambda action: action.at_s), {piece.id for piece in scene.tower}
    counts = [len(ids)]
    for action in ordered:
        if isinstance(action, Place | Throw):
            ids.add(action.piece.id)
        elif isinstance(action, Remove):
            ids.discard(action.target)
        counts.append(len(ids))
    pieces = {piece.id: piece for piece in scene.tower}
    for action in ordered[: counts.index(max(counts))]:
        if isinstance(action, Place | Throw):
            pieces[action.piece.id] = action.piece
        elif isinstance(action, Remove):
            pieces.pop(action.target, None)
    return list(pieces.values())


def _settling_pieces(scene: Scene, actions: Sequence[Action], holding: bool) -> int:
    """The most on the table at once, if nothing there will ever strike, slide or topple; otherwise 0."""
    placed = [action.piece for action in actions if isinstance(action, Place)]
    if (
        max(len(scene.tower), len(actions)) > MOST_FOR_PYBULLET
        or not all(isinstance(action, Place | Remove) for action in actions)
        or any(piece.fastest_corner_mm_s for piece in (*scene.tower, *placed))
        or not suit_pybullet((*scene.tower, *placed))
    ):
        return 0
    if holding and not actions:  # what stands is then held, however narrowly it stands
        return len(scene.tower) if static_verdict(scene) else 0
    most = 0
    for stage in _stages(scene, actions):
        if stage is None or not all(part.surely_bears(LEAST_MARGIN_DEG) for part in structures(upwards(stage), scene)):
            return 0
        most = max(most, len(stage))
    return most


def _stages(scene: Scene, actions: Sequence[Action]) -> Iterator[list[Piece] | None]:
    """The pieces at first, and once each action has settled. None stands for a piece that is dropped."""
    pieces = list(scene.tower)
    yield pieces
    for action in sorted(actions, key=lambda action: action.at_s):
        if isinstance(action, Remove):
            pieces = [piece for piece in pieces if piece.id != action.target]
        elif isinstance(action, Place):
            height_mm = action.piece.position_mm[2]
            pieces = [*pieces, lowered(action.piece, pieces, height_mm)]
            if abs(height_mm - pieces[-1].position_mm[2]) > TOUCH_MM:
                yield None
        yield pieces
