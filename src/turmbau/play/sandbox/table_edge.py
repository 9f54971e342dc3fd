"""An edge to build over. The table itself has none, so it is that of a heavy board which lies on it."""

from turmbau.geometry.arranging import moved_as_one, set_down, with_all_that_rests_on
from turmbau.geometry.picking import solids_in_sight
from turmbau.scene.model import Scene
from turmbau.scene.pieces import MOST_SIDE_MM, Piece

EDGE_ID = "table-edge"
_LEAST_SIDE_MM, _HEIGHT_MM, _MARGIN_MM = 360.0, 90.0, 40.0
_MASS_G = 20_000.0


def edge_of(scene: Scene) -> Piece | None:
    """The board. Its side towards +x is the edge."""
    return next((piece for piece in scene.tower if piece.id == EDGE_ID), None)


def with_edge(scene: Scene) -> Scene:
    """The build is lifted onto the board, and ends at its edge."""
    lows = highs = (0.0, 0.0)
    if scene.tower:
        solids = solids_in_sight(scene.tower)
        lows, highs = solids.lows.min(axis=0)[:2].tolist(), solids.highs.max(axis=0)[:2].tolist()
    needed = (high - low + 2 * _MARGIN_MM for low, high in zip(lows, highs, strict=True))
    length, depth = (min(max(side, _LEAST_SIDE_MM), MOST_SIDE_MM) for side in needed)
    board = Piece(
        id=EDGE_ID,
        kind="block",
        color="#8a6a48",
        position_mm=(highs[0] - length / 2, (lows[1] + highs[1]) / 2, _HEIGHT_MM / 2),
        size_mm=(length, depth, _HEIGHT_MM),
        mass_g=_MASS_G,
    )
    waiting = [piece for piece in scene.pieces if piece.supply]
    return scene.with_pieces([board, *moved_as_one(scene.tower, (0, 0, _HEIGHT_MM)), *waiting])


def without_edge(scene: Scene) -> Scene:
    """What was on the board is set down as a whole."""
    borne = with_all_that_rests_on({EDGE_ID}, scene.tower)
    above = [piece for piece in scene.tower if piece.id in borne and piece.id != EDGE_ID]
    beside = [piece for piece in scene.pieces if piece.id not in borne]
    return scene.with_pieces([*(above and set_down(above, [piece for piece in beside if not piece.supply])), *beside])
