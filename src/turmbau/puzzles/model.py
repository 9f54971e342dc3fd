"""A puzzle, and which of a table's pieces are given, from its stock, or neither."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from turmbau.base.errors import InputError
from turmbau.base.language import language, tr
from turmbau.cards.decks import Card, as_cards
from turmbau.puzzles.goals import MOST_STARS, Goal, Score, Trial
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import UPRIGHT, ZERO

MOST_PIECES = 150  # given and in stock; more would not be judged while the player looks on
MOST_DIFFICULTY = 5
_MOST_LETTERS = 600


class Words(Struct, frozen=True):
    """Either language stands in for the other."""

    en: str = ""
    de: str = ""

    def __post_init__(self) -> None:
        if max(len(self.en), len(self.de)) > _MOST_LETTERS:
            raise InputError(tr("a text may have at most {most} letters", most=_MOST_LETTERS))

    def __str__(self) -> str:
        return (self.de or self.en) if language() == "de" else (self.en or self.de)


class Stock(Struct, frozen=True):
    piece: Piece
    count: Annotated[int, Meta(ge=1, le=MOST_PIECES)] = 1
    name: Words = Words()


class Solution(Struct, frozen=True):
    remove: tuple[str, ...] = ()
    pieces: tuple[Piece, ...] = ()


class View(Struct, frozen=True):
    heading_deg: Annotated[float, Meta(ge=-360, le=360)] = 100.0
    pitch_deg: Annotated[float, Meta(ge=2, le=89)] = 18.0


class Inventory(NamedTuple):
    given: list[Piece]
    built: list[Piece]
    """From the stock."""
    foreign: list[Piece]
    """Unlike any in the stock, or too many of a kind."""
    left: list[int]
    """For each entry of the stock."""


def make_of(piece: Piece) -> Piece:
    """All that two pieces of one kind share. Only a brick's colour matters, since cards speak of it."""
    color = piece.color if piece.kind == "brick" else None
    return replace(piece.moved(ZERO, UPRIGHT), id="piece", color=color)


class Puzzle(Struct, frozen=True, kw_only=True, dict=True):
    title: Words
    task: Words
    hint: Words = Words()
    lesson: Words = Words()
    difficulty: Annotated[int, Meta(ge=1, le=MOST_DIFFICULTY)] = 1
    view: View = View()
    scene: Scene
    """The table, with the given pieces."""
    removable: tuple[str, ...] = ()
    stock: tuple[Stock, ...] = ()
    goals: tuple[Goal, ...] = ()
    cards: tuple[str, ...] = ()
    score: Score | None = None
    solution: Solution | None = None

    @cached_property
    def read_cards(self) -> list[Card]:
        return as_cards(self.cards)

    @property
    def fixed(self) -> frozenset[str]:
        return frozenset(piece.id for piece in self.scene.pieces).difference(self.removable)

    @property
    def trials(self) -> list[Trial]:
        return [goal for goal in self.goals if isinstance(goal, Trial)]

    @cached_property
    def solved(self) -> Scene | None:
        if not (solution := self.solution):
            return None
        kept = (piece for piece in self.scene.pieces if piece.id not in solution.remove)
        return self.scene.with_pieces((*kept, *solution.pieces))

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides a score. Other words, marks or another solution leave it the same."""
        scene, stock = self.scene, [(entry.piece, entry.count) for entry in self.stock]
        measure = self.score and replace(self.score, marks=(0, 0, 0), best_known=None)
        table = (scene.pieces, scene.friction, scene.bounce, scene.table)
        rules = (table, self.removable, stock, self.goals, self.cards, measure)
        return hashlib.sha256(msgspec.json.encode(rules, enc_hook=float)).hexdigest()[:16]

    def stars(self, score: float | None) -> int:
        """For a build that meets the goals."""
        return self.score.stars(score) if self.score and score is not None else MOST_STARS

    def entry_of(self, piece: Piece) -> int | None:
        """Where in the stock its kind is."""
        return self._entries.get(make_of(piece))

    @cached_property
    def _entries(self) -> dict[Piece, int]:
        return {make_of(entry.piece): index for index, entry in enumerate(self.stock)}

    def inventory(self, pieces: Iterable[Piece]) -> Inventory:
        given = {piece.id: make_of(piece) for piece in self.scene.pieces}
        found = Inventory([], [], [], [entry.count for entry in self.stock])
        for piece in pieces:
            if piece.id in given and given[piece.id] == make_of(piece):
                found.given.append(piece)
            elif (index := self.entry_of(piece)) is not None and found.left[index]:
                found.left[index] -= 1
                found.built.append(piece)
            else:
                found.foreign.append(piece)
        return found
