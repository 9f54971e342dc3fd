"""Which actions can have had any effect on which pieces."""

from collections.abc import Iterable

from turmbau.geometry.graphs import components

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

    def actions_by_piece(self) -> dict[str, tuple[int, ...]]:
        """Two pieces have the same actions, or none in common. A piece that none can have reached is left out."""
        nodes, found = list(self._numbers), dict[str, tuple[int, ...]]()
        for members in components(len(nodes), self._links):
            linked = [nodes[member] for member in members]
            if actions := tuple(sorted(node for node in linked if isinstance(node, int))):
                found |= {node: actions for node in linked if isinstance(node, str)}
        return found
