"""Judges a table against a puzzle: by the one judge, the puzzle's goals, and the rules that hold in every puzzle."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from turmbau.base.language import language, marked, tr
from turmbau.base.message import Text, named, say
from turmbau.base.tolerances import ROUNDING_MM, STANDS_DEG, STANDS_MM, TOUCH_MM
from turmbau.cards.meaning import Verdict
from turmbau.geometry.facts import Facts
from turmbau.geometry.graphs import components
from turmbau.geometry.orientation import turned_deg
from turmbau.geometry.placing import is_clear
from turmbau.geometry.posing import solids_of
from turmbau.judge import Report, check
from turmbau.play.table import Frame
from turmbau.puzzles import goals
from turmbau.puzzles.model import Inventory, Puzzle
from turmbau.puzzles.trials import try_out
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_HOLDS = Verdict(True, "")
_ASKEW_MM = 0.5  # a piece that reaches this much farther than in the stock has been turned


class Line(NamedTuple):
    text: str
    verdict: Verdict | None
    """None where it has not been judged, as before a test."""


@dataclass(frozen=True)
class Judgement:
    lines: tuple[Line, ...]
    foul: Verdict | None = None
    """The broken rule, for which nothing else was judged."""
    score: float | None = None
    stars: int = 0
    """None at all unless it is solved."""
    stands: bool = False
    film: tuple[Frame, ...] = ()
    """Of the tests."""

    @property
    def obstacle(self) -> Verdict | None:
        """The first thing that keeps it from counting."""
        verdicts = (self.foul, *(line.verdict for line in self.lines))
        return next((verdict for verdict in verdicts if verdict and not verdict.holds), None)


def shortfall(puzzle: Puzzle, judgement: Judgement) -> Text:
    """Why it has no star; nothing if it has one."""
    if obstacle := judgement.obstacle:
        return obstacle.reason
    if judgement.stars:
        return ""
    if puzzle.score and judgement.score is None:
        return tr("there is no tilt margin that statics vouches for")
    if puzzle.score and not puzzle.stars(judgement.score):
        return tr("the first star is at {score}", score=puzzle.score.spelled(puzzle.score.marks[0]))
    return tr("it has not been tested")


def demands(puzzle: Puzzle) -> list[str]:
    """A judgement has one line for each."""
    cards = (card.sentence(language()).removesuffix(".") for card in puzzle.read_cards)
    return [tr("Everything stands"), *cards, *map(str, puzzle.goals)]


def judge(puzzle: Puzzle, scene: Scene, testing: bool = True, engine: str | None = None) -> Judgement:
    """Without `testing`, the tilts, shakes and loads are left open, and a puzzle that has any is not solved."""
    texts = demands(puzzle)
    if foul := next(_fouls(puzzle, scene), None):
        return Judgement(tuple(Line(text, None) for text in texts), foul)
    report = check(scene, puzzle.read_cards, static=True)
    if report.stands is None:
        report = check(scene, puzzle.read_cards, engine=engine)
    standing = bool(report.stands)
    found = puzzle.inventory((report.scene if standing else scene).tower)
    verdicts: list[Verdict | None] = [_standing(report), *report.cards]
    film: list[Frame] = []
    for goal in puzzle.goals:
        if not isinstance(goal, goals.Trial):
            verdicts.append(_looked_at(goal, puzzle, found, report.facts))
        elif testing and standing:
            verdict, frames = try_out(goal, report, engine)
            verdicts.append(verdict)
            film += frames
        else:
            verdicts.append(None)
    score = _measured(puzzle.score, puzzle, found, report) if puzzle.score else None
    meets_all = all(verdict and verdict.holds for verdict in verdicts) and (score is None) == (puzzle.score is None)
    stars = puzzle.stars(score) if meets_all else 0
    return Judgement(tuple(map(Line, texts, verdicts)), None, score, stars, standing, tuple(film))


def flaw_of(puzzle: Puzzle, engine: str | None = None) -> str:
    """What an author must mend about its start; nothing if that is sound."""
    start = judge(puzzle, puzzle.scene, engine=engine)
    if not start.stands:
        return tr("the given pieces do not stand")
    return tr("it is solved before anything is done") if start.stars else ""


def _none_of(pieces: Sequence[Piece], text: str) -> Verdict:
    ids = tuple(piece.id for piece in pieces)
    return Verdict(False, say(text, pieces=named(*pieces)), breaking=ids) if pieces else _HOLDS


def _fouls(puzzle: Puzzle, scene: Scene) -> Iterator[Verdict]:
    start, found = puzzle.scene, puzzle.inventory(scene.tower)
    if _ground(scene) != _ground(start):
        yield Verdict(False, tr("the table's tilt and surface must stay as they were"))
    present = {piece.id for piece in found.given}
    if missing := [piece for piece in start.pieces if piece.id in puzzle.fixed - present]:
        yield _none_of(missing, marked("it needs {pieces}, as given"))
    if moved := [piece for piece in found.given if _has_moved(start.piece(piece.id), piece, piece.id in puzzle.fixed)]:
        yield _none_of(moved, marked("{pieces} must stay in place"))
    if found.foreign:
        yield _none_of(found.foreign, marked("the stock does not allow for {pieces}"))


def _ground(scene: Scene) -> object:
    downhill_deg = scene.table.downhill_deg % 360 if scene.table.tilt_deg else 0
    return scene.friction, scene.bounce, scene.floor_friction, scene.table.tilt_deg, downhill_deg, scene.paper


def _has_moved(was: Piece, now: Piece, is_fixed: bool) -> bool:
    """What lies on other pieces may settle. A bank may not, or the gap could be narrowed."""
    off_mm, turn_deg = math.dist(was.position_mm, now.position_mm), turned_deg(was, now)
    if is_fixed and solids_of([was]).bottoms[0] <= TOUCH_MM:
        return off_mm + math.radians(turn_deg) * was.solid.radius_mm > TOUCH_MM
    return off_mm > STANDS_MM or turn_deg > STANDS_DEG


def _standing(report: Report) -> Verdict:
    if report.stands:
        return _HOLDS
    if first := [report.scene.piece(id) for id in report.first_to_move]:
        return _none_of(first, marked("{pieces} would fall"))
    return Verdict(False, tr("it does not come to rest"))


def _looked_at(goal: goals.Look, puzzle: Puzzle, found: Inventory, facts: Facts) -> Verdict:
    match goal:
        case goals.OffTheTable():
            down = [piece for piece in found.built if facts.pieces[piece.id].on_floor]
            return _none_of(down, marked("{pieces} must not touch the table"))
        case goals.UseAll():
            return Verdict(False, tr("{count} left in the stock", count=sum(found.left))) if any(found.left) else _HOLDS
        case goals.InOneRow():
            return _in_one_row(puzzle, found.built)
        case goals.KeepClear():
            inside = [piece for piece in (*found.given, *found.built) if not is_clear(piece, [goal.space])]
            return _none_of(inside, marked("{pieces} must be out of the marked space"))
        case goals.Join():
            ids = list(dict.fromkeys([*goal.pieces, *(piece.id for piece in found.built)]))
            touching = (
                (at, ids.index(id)) for at, own in enumerate(ids) for id in facts.pieces[own].touches if id in ids
            )
            is_joined = ids.index(goal.pieces[1]) in components(len(ids), touching)[0]
            return _HOLDS if is_joined else Verdict(False, tr("the two sides are not joined yet"))
        case goals.Reach():
            height_mm = _height_mm(found.built)
            is_reached = height_mm >= goal.height_mm - TOUCH_MM
            return _HOLDS if is_reached else Verdict(False, tr("it is only {mm:.0f} mm high", mm=height_mm))


def _in_one_row(puzzle: Puzzle, built: Sequence[Piece]) -> Verdict:
    def is_turned(piece: Piece) -> bool:
        sample = puzzle.stock[puzzle.entry_of(piece) or 0].piece
        change_mm = np.subtract(piece.solid.bounds(piece.rotation), sample.solid.bounds(sample.rotation))
        return bool(np.abs(change_mm).max() > _ASKEW_MM)

    if turned := [piece for piece in built if is_turned(piece)]:
        return _none_of(turned, marked("{pieces} must not be turned"))
    solids = solids_of(built)
    if built and solids.lows[:, 1].max() > solids.highs[:, 1].min() - TOUCH_MM:
        outermost = [built[int(solids.lows[:, 1].argmax())], built[int(solids.highs[:, 1].argmin())]]
        return _none_of(outermost, marked("{pieces} must be in one row"))
    return _HOLDS


def _height_mm(pieces: Sequence[Piece]) -> float:
    return float(solids_of(pieces).tops.max()) if pieces else 0.0


def edge_mm(ledge: Piece) -> float:
    return float(solids_of([ledge]).highs[0, 0])


def _measured(score: goals.Score, puzzle: Puzzle, found: Inventory, report: Report) -> float | None:
    """To a tenth, as it is shown. None for a margin that statics cannot give."""
    match score:
        case goals.Overhang():
            edge = edge_mm(next(piece for piece in found.given if piece.id == score.beyond))
            aloft = (piece for piece in found.built if not report.facts.pieces[piece.id].on_floor)
            return _tenths(max([edge, *map(edge_mm, aloft)]) - edge)
        case goals.Height():
            return round(_height_mm(found.built), 1)  # a settled stack is a hair lower than its pieces' sum
        case goals.TiltMargin():
            return round(report.tilt_margin_deg, 1) if found.built and report.tilt_margin_deg is not None else None
        case goals.Removed():
            return len(puzzle.scene.pieces) - len(found.given)
        case goals.Used():
            return len(found.built)


def _tenths(mm: float) -> float:
    """Rounded down, so that none seems to reach a limit that nothing can."""
    return math.floor(10 * (mm + ROUNDING_MM)) / 10
