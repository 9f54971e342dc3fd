"""Which single change a partner makes: a brick added or moved, or a swap.

It looks a few changes ahead, for a tower that meets its own cards and keeps the thumbs that are up.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, takewhile

import msgspec

from turmbau.base.sizes import Sizes
from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.bots.bricks.mind import Mind, Outline, outline
from turmbau.cards.conditions import (
    SOME,
    AllOf,
    Amount,
    AnyOf,
    Condition,
    Count,
    Height,
    OneTower,
    Related,
    Total,
    TouchesColors,
)
from turmbau.play.bricks import BrickView
from turmbau.solver.aims import CARD_COST, Aim, Idea, Wish
from turmbau.solver.building import stays_when_placed
from turmbau.solver.colouring import miscount
from turmbau.solver.rebuilding import Change, Tower, colors_of, swap
from turmbau.solver.search import Leeway, Search

_DEMAND_COST = CARD_COST / 2
_MILESTONE_COST = 1.5
_MEDDLING_COST = 1.5
_CHANGE_COST = 0.7
_GOOD_ENOUGH = 3.0
_LOOKS_AHEAD = 5
_MOST_EXAMINED = 25


def plan_change(mind: Mind, may_add: bool, may_complete: bool, invited: bool = False) -> list[Change]:
    """One change, or none if the bot finds nothing worth doing.

    `may_complete` is whether it may add the last brick that the brick rule asks for.
    """
    tower, task, manners, aim = mind.tower, mind.task, _Manners.of(mind.view), _aim(mind, invited)

    def is_complete(pieces: Tower) -> bool:
        return not miscount(task.deck, colors_of(pieces))

    leeway = Leeway(
        kinds=[] if task.limits.bricks_stay else ["move", "swap"],
        swaps=2 if is_complete(tower) else 1,
        meddling_costs=dict.fromkeys(manners.touched, _MEDDLING_COST),
        # People's towers may have no margin to keep. The simulation has the last word on any placement.
        needs_margin=not tower or task.setting.bears(tower, LEAST_MARGIN_DEG),
    )
    search = Search(aim, leeway, mind.rng)

    def first_change(ideas: Iterable[Idea]) -> list[Change]:
        best_first = sorted(ideas, key=lambda idea: idea.cost)
        allowed = ((idea, change) for idea in best_first for change in _openings(idea, aim, manners))
        for idea, change in islice(allowed, _MOST_EXAMINED):
            put, rest = change.split()
            if search.is_feasible(idea) and (change.kind == "swap" or stays_when_placed(rest, put[0], task.setting)):
                return [change]
        return []

    additions = list(search.neighbours(Idea(tower), ["add"] if may_add else []))
    if not is_complete(tower):
        change = first_change(idea for idea in additions if may_complete or not is_complete(idea.tower))
        if change or invited or not tower:
            return change
    (now,) = aim.appraise([tower])

    def is_progress(idea: Idea) -> bool:
        return bool(idea.changes) and (idea.shortfall < now.shortfall or (invited and not idea.shortfall))

    search.offer([now])
    looks = 1 + _LOOKS_AHEAD * is_complete(tower)
    ideas = search.explore(looks, is_enough=lambda idea: idea.cost < _GOOD_ENOUGH and is_progress(idea))
    return first_change(filter(is_progress, ideas + additions if may_complete and is_complete(tower) else ideas))


@dataclass(frozen=True)
class _Manners:
    """What a partner leaves alone: towers that the team has already seen, and the people's last move."""

    seen: frozenset[Outline]
    vacated: Outline
    """Where the bricks of the people's last move came from."""
    touched: frozenset[str]
    """The bricks of that move."""

    @classmethod
    def of(cls, view: BrickView) -> "_Manners":
        signals, people = view.signals, {number for number, seat in enumerate(view.seats) if not seat.bot}
        outlines = [outline(signal.tower) for signal in signals]
        changes = [number for number in range(1, len(signals)) if outlines[number] != outlines[number - 1]]
        last = max((number for number in changes if people & set(signals[number].movers)), default=0)
        # A brick that was lifted and set down again has left a tower without it in between.
        lifted = last > 1 and len(signals[last - 2].tower) == len(signals[last].tower) > len(signals[last - 1].tower)
        before, after = outlines[max(last - 1 - lifted, 0)], signals[last].tower
        touched = frozenset(piece.id for piece in after if not outline([piece]) <= before)
        return cls(frozenset(outlines), before - outlines[last], touched)

    def allow(self, change: Change) -> bool:
        shown = outline(change.after)
        return shown not in self.seen and not (self.vacated and self.vacated <= shown)


def _openings(idea: Idea, aim: Aim, manners: _Manners) -> list[Change]:
    """How to begin, if manners allow it. Of swaps in a row, the one that leaves the best tower meanwhile goes first."""
    swaps = [swap(idea.start, *change.bricks) for change in takewhile(lambda each: each.kind == "swap", idea.changes)]
    allowed = list(filter(manners.allow, swaps or idea.changes[:1]))
    if len(allowed) < 2:
        return allowed
    meanwhile = [each.cost for each in aim.appraise([change.after for change in allowed])]
    return [allowed[meanwhile.index(min(meanwhile))]]


def _aim(mind: Mind, invited: bool) -> Aim:
    """Uninvited, it keeps a person's raised thumb up, but leaves a lowered one to that person."""
    task, seats, sizes = mind.task, mind.view.seats, mind.view.sizes
    heeded = [belief for belief in mind.beliefs if invited or seats[belief.seat].bot or seats[belief.seat].thumb]
    demands = _graded(task.challenge.demands if task.challenge else (), _DEMAND_COST, sizes)
    wishes = [(OneTower(), CARD_COST), *demands, *_graded(task.extras, _MILESTONE_COST, sizes)]
    return Aim(task, _CHANGE_COST, list(_graded(task.cards, CARD_COST, sizes)), wishes, partial(mind.doubts, heeded))


def _graded(conditions: Sequence[Condition], cost: float, sizes: Sizes) -> Iterator[Wish]:
    """Meeting a condition makes up for any milestone that it skips."""
    for condition in conditions:
        yield condition, cost
        yield from ((AnyOf((easier, condition)), _MILESTONE_COST) for easier in _milestones(condition, sizes))


def _milestones(condition: Condition, sizes: Sizes) -> Iterator[Condition]:
    """Easier conditions on the way to this one, so that a change can be progress without getting all the way."""
    replace = msgspec.structs.replace
    match condition:
        case AllOf(parts):
            yield from parts
        case Height(bound):
            mm = condition.mm(sizes.brick_width_mm, sizes.brick_length_mm)
            for short_mm in (step * sizes.brick_width_mm for step in range(1, 7)):
                yield from [Height("at_least", mm - short_mm)] * (bound not in ("at_most", "under"))
                yield from [Height("at_most", mm + short_mm)] * (bound not in ("at_least", "over"))
        case Count(amount) | Total(amount):
            yield from (replace(condition, amount=easier) for easier in _easier(amount))
    if isinstance(condition, Count) and isinstance(trait := condition.trait, Related | TouchesColors):
        wants_the_trait = not condition.negated and condition.amount.kind in ("at_least", "every", "both")
        for easier in _easier(trait.amount) if wants_the_trait else ():
            yield replace(condition, trait=replace(trait, amount=easier))


def _easier(amount: Amount) -> Iterator[Amount]:
    if amount.kind in ("every", "both"):
        yield SOME
    if amount.kind in ("at_least", "exactly"):
        yield from (Amount("at_least", number) for number in range(max(amount.number - 2, 1), amount.number))
    if amount.kind in ("at_most", "exactly"):
        yield from (Amount("at_most", amount.number + more) for more in (1, 2))
