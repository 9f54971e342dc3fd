"""How a game came out, as the result screen shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from turmbau.scene.model import Scene


@dataclass(frozen=True)
class Outcome:
    game: str
    title: str
    line: str
    tower: Scene
    sheet: Sequence[Sequence[str]]
    """The score sheet or the standings; the first row is its headings."""
    bold_row: int | None = None
    stars: str = ""
    note: str = ""
