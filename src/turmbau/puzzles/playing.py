"""Puzzles in a sandbox. An attempt is one document, so it ends and resumes as that leaves and comes back."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from turmbau.base.errors import IllegalMove, TurmbauError
from turmbau.base.language import tr
from turmbau.cards.meaning import Verdict
from turmbau.play.crew import is_large
from turmbau.play.sandbox import Document, Sandbox
from turmbau.puzzles.bests import Best, Bests
from turmbau.puzzles.judging import Judgement, Line, demands, judge
from turmbau.puzzles.model import Puzzle
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece


@dataclass(eq=False)
class Attempt:
    puzzle: Puzzle
    counts: bool = True
    """False for one that began with the solution."""
    stars: int = 0
    """The most that it has earned so far."""


class Success(NamedTuple):
    has_more_stars: bool
    is_best: bool


def judge_live(puzzle: Puzzle, scene: Scene, testing: bool, engine: str | None) -> Judgement:
    """A draft is judged as if it were let go. What keeps a table from being judged is a foul like any other."""
    try:
        return judge(puzzle, scene.let_go(), testing, engine)
    except TurmbauError as error:
        return Judgement(tuple(Line(text, None) for text in demands(puzzle)), Verdict(False, str(error)))


class Playing:
    def __init__(self, box: Sandbox) -> None:
        self.box, self.bests = box, Bests()
        self.attempt: Attempt | None = None
        self._attempts: WeakKeyDictionary[Document, Attempt] = WeakKeyDictionary()
        self._handed_out: str | None = None

    def begin(self, attempt: Attempt, scene: Scene | None = None) -> None:
        """By default with the given pieces. It can be undone."""
        scene = scene or attempt.puzzle.scene
        self.box.open(scene, document := Document(scene, self.box.document.cards))
        self._attempts[document] = attempt
        self.follow()

    def leave(self) -> None:
        """The pieces stay, to be played with freely."""
        self._attempts.pop(self.box.document, None)
        self.follow()

    def follow(self) -> None:
        box, attempt = self.box, self._attempts.get(self.box.document)
        if attempt is not self.attempt:
            self.attempt, self._handed_out = attempt, None
            box.locked = attempt.puzzle.fixed if attempt else frozenset()

    # The stock

    @property
    def fresh(self) -> Piece | None:
        """The held piece, unless it was lifted from the table."""
        return None if self.box.hand.lifted_from else self.box.hand.held

    def _in_use(self) -> list[Piece]:
        return [*self.box.table.sight[0].tower, *(piece for piece in self.box.hand.pieces if piece is not self.fresh)]

    def left(self, puzzle: Puzzle) -> list[int]:
        """For each entry of the stock. A fresh piece in the hand is still among them."""
        return [0] * len(puzzle.stock) if is_large(self.box.table.sight[0]) else puzzle.inventory(self._in_use()).left

    def sample(self, puzzle: Puzzle, entry: int) -> Piece:
        """What the hand is to take from that entry."""
        if not self.left(puzzle)[entry]:
            raise IllegalMove(tr("no such piece is left"))
        return puzzle.stock[entry].piece

    def hand_out(self, puzzle: Puzzle, after: Piece | None = None) -> None:
        """Another like that one, turned as it is; or else the first that is left."""
        left, entry = self.left(puzzle), puzzle.entry_of(after) if after else None
        if after and entry is not None and left[entry]:
            sample = puzzle.stock[entry].piece
            self.box.take_new(sample.moved(sample.position_mm, after.rotation), unasked=True)
        elif any(left):
            self.box.take_new(next(each.piece for each, count in zip(puzzle.stock, left, strict=True) if count), True)

    def supply_the_hand(self, puzzle: Puzzle) -> None:
        """Once a fresh piece is set down, the next comes to hand. One too many, as after a redo, is put away."""
        if self._handed_out and not self.box.hand.held:
            if placed := next((piece for piece in self._in_use() if piece.id == self._handed_out), None):
                self.hand_out(puzzle, after=placed)
        elif self.fresh and (entry := puzzle.entry_of(self.fresh)) is not None and not self.left(puzzle)[entry]:
            self.box.put_back()
        self._handed_out = self.fresh.id if self.fresh else None

    # The result

    @property
    def why_it_waits(self) -> str:
        """Why even a build that meets every goal does not count now."""
        if self.box.drafting:
            return tr("a draft counts once you let go")
        if self.box.hand.steadied:
            return tr("the second hand still holds a piece")
        return "" if self.attempt and self.attempt.counts else tr("this is the shown solution; restart to try yourself")

    def note(self, attempt: Attempt, scene: Scene, judgement: Judgement) -> Success | None:
        """None unless it is solved and counts. `bests.save` then stores a new best."""
        if not judgement.stars or self.why_it_waits:
            return None
        is_best = self.bests.note(attempt.puzzle, Best(judgement.score, scene))
        has_more_stars, attempt.stars = judgement.stars > attempt.stars, max(judgement.stars, attempt.stars)
        return Success(has_more_stars, is_best)

    def keep(self, scene: Scene) -> None:
        """Store a new best. Nobody need then be asked whether to save that build."""
        self.bests.save()
        if not self.box.document.file:
            self.box.document.scene = scene
