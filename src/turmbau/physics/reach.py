"""Which actions can have had any effect on which pieces."""

from collections.abc import Iterable, Sequence

import numpy as np

from turmbau.geometry.boxes import Boxes
from turmbau.geometry.graphs import components
from turmbau.scene.pieces import Piece

Node = str | int
"""A piece's id, or an action's place among those of an episode."""


class Reach:
    """Pieces that could touch are linked, and so is an action with what it acts on."""

    def __init__(self) -> None:
        self._numbers: dict[Node, int] = {}
        self._links: set[tuple[int, int]] = set()

    def link(self, nodes: Iterable[Node]) -> None:
        numbers = [self._numbers.setdefault(node, len(self._numbers)) for node in nodes]
        self._links.update((numbers[0], other) for other in numbers[1:])

    def add(self, other: "Reach", places: Sequence[int]) -> None:
        """Take over the links of another run, whose actions have these `places` here."""
        nodes = [places[node] if isinstance(node, int) else node for node in other._numbers]
        for first, second in other._links:
            self.link((nodes[first], nodes[second]))

    def actions_by_piece(self) -> dict[str, tuple[int, ...]]:
        """Two pieces have the same actions, or none in common. A piece that none can have reached is left out."""
        nodes, found = list(self._numbers), dict[str, tuple[int, ...]]()
        for members in components(len(nodes), self._links):
            linked = [nodes[member] for member in members]
            if actions := tuple(sorted(node for node in linked if isinstance(node, int))):
                found |= {node: actions for node in linked if isinstance(node, str)}
        return found


def kept_apart(reach: Reach, action_count: int, poses: Sequence[Piece]) -> bool:
    """Whether each action had pieces and a part of the table to itself, so that it does the same without the others."""
    reached: dict[tuple[int, ...] | None, list[Piece]] = {}
    actions = reach.actions_by_piece()
    for piece in poses:
        reached.setdefault(actions.get(piece.id), []).append(piece)
    reached.pop(None, None)
    if len(reached) < action_count:
        return False
    corners = [Boxes.of(pieces).corners.reshape(-1, 3)[:, :2] for pieces in reached.values()]
    lows, highs = np.array([each.min(axis=0) for each in corners]), np.array([each.max(axis=0) for each in corners])
    begins_before_end = (lows[:, None] <= highs).all(axis=2)
    return bool((begins_before_end & begins_before_end.T).sum() == action_count)
