"""Answers a hand: here is a tower, or here is why there is none."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Literal

import numpy as np

from turmbau.base.display import as_html
from turmbau.base.errors import InputError, require_between
from turmbau.base.language import tr
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.cards import challenges, demands
from turmbau.cards.conditions import Bricks, parts_of
from turmbau.cards.decks import Card, CardLike, DeckLike, as_cards, as_deck
from turmbau.judge import bonus_points
from turmbau.physics.engines import choose_engine
from turmbau.scene.colors import COLORS
from turmbau.scene.model import Scene, Table, scene_of
from turmbau.solver.aims import CARD_COST, Aim
from turmbau.solver.building import Step
from turmbau.solver.colouring import Candidates, brick_counts, colourings, from_library
from turmbau.solver.library import shelf
from turmbau.solver.proof import Prover
from turmbau.solver.search import Leeway, Search
from turmbau.solver.setting import USUAL, Setting
from turmbau.solver.task import Confirmed, Examiner, Task

DEFAULT_SECONDS = 4.5
_MOST_BRICKS = 9
_BEFORE_PROOF_S = 0.05  # most hands are solved by then, and need not pay for the prover
_STARTS_A_CARD = 6
_BATCHES_FOR_STARTS = 60


@dataclass(frozen=True, kw_only=True)
class Solution:
    status: Literal["solved", "impossible", "unknown"]
    deck: str
    """Whose brick rule was used: green or pink."""
    search_s: float
    """Search and statics; without loading the library, and without confirming the tower that was found."""
    scene: Scene | None = None
    order: tuple[Step, ...] = ()
    """How to build it: each step is one brick's id, or two where the first must be held for the second."""
    tilt_margin_deg: float | None = None
    bonus_points: int | None = None
    conflict: tuple[Card, ...] = ()
    """The cards at odds, given the brick rule and the challenge."""
    engine: str
    """The one in which towers were confirmed."""
    advice: str | None = None
    """What may be in the way, if no tower was found on a tilted or slippery table."""

    def _repr_html_(self) -> str | None:
        return as_html(self)


def make_task(
    cards: Iterable[CardLike], deck: DeckLike | None, challenge: int | None, setting: Setting
) -> tuple[Task, list[Card]]:
    chosen = None if deck is None else as_deck(deck)
    given = as_cards(cards, chosen)
    needs_pink = any(card.deck == "pink" or _names_grey(card) for card in given)
    bricks = chosen.bricks if chosen else "pink" if needs_pink else "green"
    for count in brick_counts(bricks):
        shelf(count), colourings(bricks, count)  # loaded now, so that the time limit is for the search alone
    conditions = tuple(card.condition for card in given)
    return Task(conditions, bricks, setting, None if challenge is None else challenges.challenge(challenge)), given


def _names_grey(card: Card) -> bool:
    """A card that lists all five colours, as "only red touches blue" does in effect, asks for no grey brick."""
    named = [part.colors for part in parts_of(card.condition) if isinstance(part, Bricks)]
    return ("grey",) in named or set(COLORS) > set().union(*named) > {"grey"}


def solve(
    cards: Iterable[CardLike],
    *,
    deck: DeckLike | None = None,
    challenge: int | None = None,
    bonus: bool = False,
    seconds: float = DEFAULT_SECONDS,
    engine: str | None = None,
    table: Table | Scene | None = None,
    grazing_touches: bool = False,
    sizes: Sizes = ASSUMED,
) -> Solution:
    """Find a tower for the cards. With `bonus`, the time left goes into one with more bonus points.

    A scene as `table` gives its table, friction and bounce, and none of its pieces.
    """
    require_between("seconds", seconds, 0, 3600)
    if not isinstance(table, Table | Scene | None):
        raise InputError("table must be a Table or a Scene, such as Table(friction=0.2)")
    bare_table = table.with_pieces(()).let_go() if isinstance(table, Scene) else scene_of(sizes, table=table or Table())
    # They are only set down, in towers that stand clearly. PyBullet is proven only on sharp ones.
    engine = choose_engine(engine, settling=0 if sizes.brick_edge_radius_mm else _MOST_BRICKS)
    task, given = make_task(cards, deck, challenge, Setting(sizes, bare_table, grazing_touches, engine))
    examiner = Examiner(seconds)
    found = find(task, examiner)
    if isinstance(found, Confirmed) and bonus:
        found = _with_most_bonus(task, found, examiner)
    return as_solution(task, given, found, examiner)


def solve_repeatably(
    cards: Iterable[CardLike],
    deck: str,
    challenge: int | None = None,
    about_s: float = DEFAULT_SECONDS,
    setting: Setting = USUAL,
) -> Solution:
    """As `solve`, but limited by work and not by the clock: a seeded game or study must come out the same each time."""
    task, given = make_task(cards, deck, challenge, setting)
    examiner = Examiner(about_s, counted=True)
    return as_solution(task, given, find(task, examiner), examiner)


def look_up(cards: Iterable[CardLike], deck: str, setting: Setting) -> Solution | None:
    """The library's first tower for the cards, which no engine has confirmed."""
    tower = next(filter(None, from_library(make_task(cards, deck, None, setting)[0])), None)
    if not tower:
        return None
    engine = choose_engine(setting.engine)
    return Solution(status="solved", deck=deck, search_s=0.0, scene=setting.scene(tower), engine=engine)


def find(task: Task, examiner: Examiner) -> Confirmed | list[int] | None:
    """A tower, or the indices of the cards at odds, or neither."""
    library = from_library(task)
    if found := first_confirmed(task, library, examiner, _BEFORE_PROOF_S):
        return found
    with Prover(task.deck, task.setting.sizes) as prover:
        if (conflict := prover.conflict(task.cards, task.given)) is not None:
            return conflict
    return first_confirmed(task, library, examiner, 0.6 * examiner.seconds_left) or first_confirmed(
        task, from_near_misses(task), examiner, math.inf
    )


def from_near_misses(task: Task) -> Candidates:
    """By small changes to the library's towers that meet all cards but one, and to a few that need meet none."""
    aim = Aim.of(task, change_cost=CARD_COST / 10)
    search = Search(aim, Leeway(fine_share=0.25), np.random.default_rng(0))
    all_but_one = [task.cards[:left_out] + task.cards[left_out + 1 :] for left_out in range(len(task.cards))]
    for cards in (*all_but_one, ()):
        relaxed = from_library(replace(task, cards=cards))
        for start in islice(filter(None, islice(relaxed, _BATCHES_FOR_STARTS if cards else None)), _STARTS_A_CARD):
            search.offer(aim.appraise([start]))
        yield None
    for idea in search.steps():
        yield idea.tower if idea and not idea.shortfall else None


def first_confirmed(task: Task, candidates: Candidates, examiner: Examiner, seconds: float) -> Confirmed | None:
    """Take candidates for at most `seconds`. The rest can be taken by a later call."""
    stop_at = max(examiner.seconds_left - seconds, 0)
    for pieces in candidates:
        examiner.count_step()
        if pieces and (confirmed := examiner.confirm(task, pieces)):
            return confirmed
        if examiner.seconds_left <= stop_at:
            break
    return None


def _with_most_bonus(task: Task, found: Confirmed, examiner: Examiner) -> Confirmed:
    sizes = task.setting.sizes
    with Prover(task.deck, task.setting.sizes) as prover:
        tiers = [(points, task.asking_also(demand)) for points, demand in demands.bonus_tiers(sizes)]
        tiers = [(points, harder) for points, harder in tiers if not prover.refutes(harder.conditions)]
    for source in (from_library, from_near_misses):
        better = [harder for points, harder in tiers if points > bonus_points(found.report.facts, sizes)]
        for left, harder in zip(range(len(better), 0, -1), better, strict=True):
            share = examiner.seconds_left / (2 if source is from_library else left)
            if share > 0 and (improved := first_confirmed(harder, source(harder), examiner, share)):
                found = improved
                break
    return found


def as_solution(task: Task, given: list[Card], found: Confirmed | list[int] | None, examiner: Examiner) -> Solution:
    answer = partial(Solution, deck=task.deck, search_s=examiner.search_s, engine=choose_engine(task.setting.engine))
    if found is None:
        advice = tr("A level wooden table bears more towers than this one.") if task.setting.is_harsh else None
        return answer(status="unknown", advice=advice)
    if isinstance(found, list):
        return answer(status="impossible", conflict=tuple(given[index] for index in found))
    return answer(
        status="solved",
        scene=found.scene,
        order=found.order,
        tilt_margin_deg=found.report.tilt_margin_deg,
        bonus_points=bonus_points(found.report.facts, task.setting.sizes),
    )
