"""A way from the tower on the table to one that meets the hand, in few changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from turmbau.base.errors import require_between
from turmbau.base.language import listing, tr
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.cards.decks import CardLike, DeckLike
from turmbau.geometry.facts import find_facts
from turmbau.physics.engines import choose_engine
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, with_bricks_of
from turmbau.solver.rebuilding import Change, Rebuilder
from turmbau.solver.setting import Setting
from turmbau.solver.solving import DEFAULT_SECONDS, Solution, as_solution, find, make_task
from turmbau.solver.task import Confirmed, Examiner

_MOST_BRICKS = 12  # the search keeps a set of bricks in 16 bits


@dataclass(frozen=True)
class Hint:
    solution: Solution
    """Where the changes lead; or that the hand is impossible."""
    changes: tuple[Change, ...]
    """The first is the hint. There are none if the tower is finished, or if no tower was found."""

    @property
    def engine(self) -> str:
        return self.solution.engine

    @property
    def text(self) -> str:
        if self.changes:
            return describe(self.changes[0])
        return {
            "solved": tr("The tower already meets every card."),
            "impossible": tr("No tower meets these cards."),
            "unknown": tr("No tower was found in the time given."),
        }[self.solution.status]


def describe(change: Change) -> str:
    if change.kind == "swap":
        return tr("Swap {one} and {other}.", one=change.bricks[0], other=change.bricks[1])
    if change.kind == "remove":
        return tr("Take {bricks} away.", bricks=listing(change.bricks))
    where = _whereabouts(change.bricks[0], change.after)
    return tr("Add {where}.", where=where) if change.kind == "add" else tr("Move {where}.", where=where)


def _whereabouts(id: str, tower: Sequence[Piece]) -> str:
    placed = find_facts(tower).pieces[id]
    touched = listing([tr("the floor")] * placed.on_floor + list(placed.touches))
    return tr(
        "{id} so that it is {orientation} and touches {touched}",
        id=id,
        orientation=tr(placed.orientation),
        touched=touched,
    )


def hint(
    scene: Scene,
    cards: Iterable[CardLike],
    *,
    deck: DeckLike | None = None,
    challenge: int | None = None,
    seconds: float = DEFAULT_SECONDS,
    engine: str | None = None,
    grazing_touches: bool = False,
    sizes: Sizes = ASSUMED,
) -> Hint:
    """Small changes to the scene's settled bricks. If none are found in time, the hint is to start afresh."""
    require_between("seconds", seconds, 0, 3600)
    bricks = scene.with_pieces(piece for piece in scene.tower if piece.kind == "brick")
    engine = choose_engine(engine, len(bricks.pieces))
    setting = Setting(with_bricks_of(scene.pieces, sizes), scene.with_pieces(()), grazing_touches, engine)
    task, given = make_task(cards, deck, challenge, setting)
    examiner = Examiner(seconds)
    report = task.judged(bricks)
    if report.ok:
        return Hint(as_solution(task, given, Confirmed(report.scene, report, ()), examiner), ())

    afresh = find(task, examiner)
    current = report.scene.pieces
    if not isinstance(afresh, list) and 0 < len(current) <= _MOST_BRICKS:
        rebuilder = Rebuilder(task, change_cost=0.5)
        rebuilder.start_from(current)
        for found in rebuilder.towers():
            if found and (confirmed := examiner.confirm(task, found[0])):
                return Hint(as_solution(task, given, confirmed, examiner), found[1])
            if examiner.seconds_left <= 0:
                break
    changes = _starting_afresh(current, afresh.scene.pieces) if isinstance(afresh, Confirmed) else ()
    return Hint(as_solution(task, given, afresh, examiner), changes)


def _starting_afresh(current: Sequence[Piece], wanted: tuple[Piece, ...]) -> tuple[Change, ...]:
    clearing = [Change("remove", tuple(piece.id for piece in current), ())] if current else []
    return (*clearing, *(Change("add", (piece.id,), wanted[:count]) for count, piece in enumerate(wanted, 1)))
