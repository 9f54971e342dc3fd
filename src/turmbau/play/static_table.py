"""A table without an engine, for quick play. What statics does not vouch for leaves the table."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Bools
from turmbau.base.tolerances import BEARING_GAP_MM, FLANK_COSINE
from turmbau.geometry.graphs import components
from turmbau.geometry.orientation import tilted
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import separate
from turmbau.geometry.solids import Solids
from turmbau.geometry.stacks import level_stack
from turmbau.physics.statics import carries_its_weight, structures
from turmbau.play.table import LiveTable
from turmbau.scene.actions import AnyAction, Place, Remove
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, upwards
from turmbau.scene.rotations import vector


class StaticTable(LiveTable):
    """Pieces can be placed and removed, which takes one tick. One that would not stay where it is put does no harm."""

    _changed: Scene | None = None

    def reset(self, scene: Scene) -> None:
        self.restore(_what_stands(scene))

    def close(self) -> None:
        self._changed = None

    @property
    def moving(self) -> bool:
        return self._changed is not None

    @property
    def scene(self) -> Scene:
        return self._changed or self.last_rest

    def act(self, action: AnyAction) -> None:
        scene = self.scene
        if isinstance(action, Place):
            self._changed = scene.with_pieces((*scene.pieces, action.piece))
        else:
            assert isinstance(action, Remove)
            self._changed = scene.with_pieces(piece for piece in scene.pieces if piece.id != action.target)

    def step(self, listening: bool = True) -> None:
        if changed := self._changed:
            self.fell = not _stands(changed.pieces, changed)
            if self.fell:
                changed = changed.with_pieces(piece for piece in changed.pieces if piece in self.last_rest.pieces)
            self.restore(_what_stands(changed) if self.fell and changed != self.last_rest else changed)


def _what_stands(scene: Scene) -> Scene:
    """All of it; or else, from the bottom up, each piece that stands with those before it."""
    if _stands(scene.pieces, scene):
        return scene
    kept: list[Piece] = []
    for piece in upwards(scene.pieces):
        kept += [piece] * _stands((*kept, piece), scene)
    return scene.with_pieces(kept)


def _stands(pieces: Sequence[Piece], scene: Scene) -> bool:
    """It errs towards no, as on a knife's edge. Only a group with a piece on no level flat needs a program."""
    # With `static_verdict` in its place, an environment takes 2.4 times as long for a step.
    if stack := level_stack(pieces):
        return not pieces or carries_its_weight(stack, scene)
    solids = solids_of(pieces)
    leans = tilted(solids) | [not (piece.is_sharp_box or level_stack([piece])) for piece in pieces]
    groups = [group for group in components(len(pieces), _bearing_pairs(solids, leans)) if leans[group].any()]
    rest = [piece for index, piece in enumerate(pieces) if not any(index in group for group in groups)]
    if rest and not ((stack := level_stack(rest)) and carries_its_weight(stack, scene)):
        return False
    return all(_group_stands([pieces[index] for index in group], scene) for group in groups)


def _bearing_pairs(solids: Solids, leans: Bools) -> Iterator[tuple[int, int]]:
    """Level pieces that stand side by side are not counted on to hold each other."""
    first, second = solids.near_pairs(BEARING_GAP_MM)
    apart = separate(solids[first], solids[second])
    side_by_side = (apart.gaps >= -BEARING_GAP_MM) & (np.abs(apart.normals[..., 2]) < FLANK_COSINE)
    bearing = (apart.widest <= BEARING_GAP_MM) & (leans[first] | leans[second] | ~side_by_side.any(axis=1))
    return zip(first[bearing].tolist(), second[bearing].tolist(), strict=True)


def _group_stands(pieces: list[Piece], scene: Scene) -> bool:
    x, y, _ = (ordered := upwards(pieces))[0].position_mm
    anonymous = []
    for place, piece in enumerate(ordered):
        centred = piece.moved(vector(np.subtract(piece.position_mm, (x, y, 0)).round(9)))
        anonymous.append(replace(centred, id=str(place), kind="block", color=None))
    return _lean_holds(scene.with_pieces(anonymous))


@lru_cache(4096)  # the same few leans come up again and again, in other places and colours
def _lean_holds(group: Scene) -> bool:
    return all(part.surely_stands for part in structures(group.pieces, group))
