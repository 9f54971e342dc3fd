"""Which tower a bot proposes next: one that meets its own cards, most likely meets the others', and is near."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import msgspec
import numpy as np

from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.bots.bricks.appraisal import Appraiser, good_sense
from turmbau.bots.bricks.inference import beliefs
from turmbau.bots.bricks.transfers import Transfer, outline, renamed, transfers_between
from turmbau.cards import challenges
from turmbau.cards.conditions import OneTower, Symmetric
from turmbau.cards.decks import Card
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.facts import find_facts
from turmbau.geometry.symmetry import is_symmetric
from turmbau.judge import meets_challenge
from turmbau.play.bricks import BrickView, rehearse, setting_of
from turmbau.scene.colors import COLORS, Color
from turmbau.scene.pieces import Piece
from turmbau.solver.building import loose_bricks, spare_bricks
from turmbau.solver.colouring import brick_counts, colourings
from turmbau.solver.masks import Masks, Shapes, Towers, color_masks
from turmbau.solver.search import from_library
from turmbau.solver.spots import Spots, extended, find_spots, shape_of
from turmbau.solver.task import Task

_BRICK_COST = 0.06  # moving one more brick is worth it for a chance that is this much higher, in the logarithm
_OWN_CARD_COST = 8.0
_UNSUPPORTED_COST = 50.0
_MOST_COLOURINGS = 200
_SHORTLIST = 4000
_GUESSES = 10
_TOWERS_A_GUESS = 6
_BEST_OF_A_KIND = 6
_MOST_LOOKED_AT = 150
_MOST_EXAMINED = 40
_MOST_REHEARSALS = 3
_FRAIL_DEG = 4.0
_STURDY_DEG = 13.5


@dataclass(frozen=True)
class _Idea:
    worth: float
    build: Callable[[], list[Piece]]


def plan(view: BrickView, deck: Sequence[Card], seed: int, learns: bool = True) -> list[Transfer]:
    """The way to the bot's next tower; none if it has no idea. `deck` is every card in the box."""
    return _Planner(view, deck, seed, learns).moves()


class _Planner:
    def __init__(self, view: BrickView, deck: Sequence[Card], seed: int, learns: bool) -> None:
        assert view.table
        self._view, self._deck, self._rng = view, deck, np.random.default_rng(seed)
        self._setting, self._last_step = setting_of(view), view.limits.last_step
        self._tower = list(view.table.resting.tower)
        self._beliefs = beliefs(view, deck, self._rng, learns)
        conditions = {card.id: card.condition for card in deck}
        challenge = challenges.challenge(view.challenge.number) if view.challenge else None
        own = tuple(conditions[card.id] for card in view.cards)
        self._task = Task(own, view.bricks, self._setting, challenge, good_sense(self._last_step))
        wishes = [(condition, _OWN_CARD_COST) for condition in (*self._task.conditions, OneTower())]
        self._appraiser = Appraiser(wishes, self._beliefs, deck, self._rng, _SHORTLIST)
        self._tried = {outline(signal.tower) for signal in view.signals}

    def moves(self) -> list[Transfer]:
        view, tower = self._view, self._tower
        fixed = view.limits.bricks_stay and bool(tower)
        ideas = [*self._completions(), *([] if fixed else [*self._small_changes(), *self._fresh_starts()])]
        ideas.sort(key=lambda idea: -idea.worth)
        towers = (renamed(idea.build(), tower) for idea in ideas[:_MOST_LOOKED_AT])
        rehearsals, fallback = 0, list[Transfer]()
        for wanted in self._sturdy_first(islice(filter(self._is_promising, towers), _MOST_EXAMINED)):
            if not self._is_sound(wanted) or not (moves := transfers_between(tower, wanted, self._setting)):
                continue
            if fixed and any(move.to is None for move in moves):
                continue
            if not self._last_step or rehearse(self._last_step, wanted, self._setting)[1]:
                return moves
            fallback, rehearsals = fallback or moves, rehearsals + 1
            if rehearsals == _MOST_REHEARSALS:
                break
        return fallback

    def _is_promising(self, pieces: list[Piece]) -> bool:
        """The tests that cost little. No tower is looked at twice."""
        if outline(pieces) in self._tried:
            return False
        self._tried.add(outline(pieces))
        return self._last_step != "pull_brick" or bool(spare_bricks(pieces, self._setting))

    def _sturdy_first(self, towers: Iterable[list[Piece]]) -> Iterator[list[Piece]]:
        """Where the paper is to be pulled. There are few rehearsals, and a frail tower would waste one."""
        frail = []
        for pieces in towers:
            if self._last_step == "pull_paper" and not self._setting.bears(pieces, _STURDY_DEG):
                frail.append(pieces)
            else:
                yield pieces
        yield from frail

    def _is_sound(self, pieces: list[Piece]) -> bool:
        too_sturdy = self._last_step == "slap" and self._setting.bears(pieces, _FRAIL_DEG)
        if too_sturdy or not self._setting.bears(pieces, LEAST_MARGIN_DEG):
            return False
        if not (challenge := self._task.challenge):
            return True
        scene, facts = self._setting.scene(pieces), find_facts(pieces, self._setting.grazing_touches)
        return meets_challenge(scene, challenge.number, facts, rehearsed=False, sizes=self._setting.sizes).holds

    def _spots(self, rest: list[Piece], tries: int) -> Spots:
        return find_spots(Boxes.of(rest), self._setting, self._rng, tries)

    def _worth(self, shapes: Shapes, table: Masks, moved: Floats | float) -> Floats:
        return self._appraiser.worth(shapes, table, _BRICK_COST * moved)

    def _worth_at(self, rest: list[Piece], spots: Spots, table: Masks, moved: Floats | float) -> Floats:
        """As `_worth`, with one more brick at each of the spots."""
        price = _BRICK_COST * moved + _UNSUPPORTED_COST * ~spots.supported[:, None]
        return self._appraiser.worth(extended(shape_of(rest, self._setting), spots), table, price)

    def _best(self, worth: Floats, table: Masks, places: Callable[[int], list[Piece]]) -> Iterator[_Idea]:
        def build(shape: int, column: int) -> list[Piece]:
            return [_painted(piece, table[:, column], index) for index, piece in enumerate(places(shape))]

        for flat in np.argsort(-worth, axis=None)[:_BEST_OF_A_KIND]:
            shape, column = divmod(int(flat), worth.shape[1])
            yield _Idea(float(worth[shape, column]), partial(build, shape, column))

    def _recolourings(self, pieces: Sequence[Piece], most: int) -> tuple[Masks, Floats]:
        """The colourings of the deck's bricks that change at most so many of these, and how many each changes."""
        table = colourings(self._view.bricks, len(pieces))
        changed = len(pieces) - np.bitwise_count(table & color_masks(pieces)).sum(axis=0, dtype=float)
        return table[:, changed <= most], changed[changed <= most]

    def _small_changes(self) -> Iterator[_Idea]:
        """The same shape in other colours; or one loose brick elsewhere, perhaps with a swap."""
        tower = self._tower
        if len(tower) not in brick_counts(self._view.bricks):
            return
        table, changed = self._recolourings(tower, len(tower))
        shuffled = self._rng.permutation(len(changed))
        table, changed = table[:, shuffled], changed[shuffled]
        shape = shape_of(tower, self._setting, is_symmetric(Boxes.of(tower)))
        # A brick inside the tower cannot be swapped without lifting others.
        yield from self._best(self._worth(shape, table, 1.5 * changed), table, lambda _: tower)
        for loose in loose_bricks(tower)[:4]:
            rest = [piece for piece in tower if piece is not loose]
            table, changed = self._recolourings([*rest, loose], 2)
            spots = self._spots(rest, 120)
            if len(spots) and len(changed):
                worth = self._worth_at(rest, spots, table, 1 + 1.5 * changed)
                yield from self._best(worth, table, partial(_with_spot, rest, spots))

    def _completions(self) -> Iterator[_Idea]:
        """Ways to finish an unfinished tower without moving what is there."""
        tower, bricks = self._tower, self._view.bricks
        if not tower or self._view.unfinished != "bricks":
            return
        missing = len(self._view.supply)
        for _ in range(10 if missing else 0):
            rest = list(tower)
            while len(rest) < len(tower) + missing and len(spots := self._spots(rest, 60)):
                likely = np.flatnonzero(spots.supported)
                if len(rest) + 1 == len(tower) + missing:
                    table = _keeping_colours(colourings(bricks, len(rest) + 1), tower)
                    table = table[:, self._rng.permutation(table.shape[1])[:_MOST_COLOURINGS]]
                    worth = self._worth_at(rest, spots, table, missing)
                    yield from islice(self._best(worth, table, partial(_with_spot, rest, spots)), 3)
                if not len(likely):
                    break
                rest = _with_spot(rest, spots, int(self._rng.choice(likely)))

    def _fresh_starts(self) -> Iterator[_Idea]:
        distinct = {outline(pieces): pieces for pieces in self._guessed_towers()}
        for count in brick_counts(self._view.bricks):
            if not (alike := [pieces for pieces in distinct.values() if len(pieces) == count]):
                continue
            judges_symmetry = Symmetric() in self._task.conditions
            shapes = Shapes.joined(
                [shape_of(each, self._setting, judges_symmetry and is_symmetric(Boxes.of(each))) for each in alike]
            )
            colors = dict(zip(COLORS, np.hstack([color_masks(each) for each in alike]), strict=True))
            price = _BRICK_COST * (len(self._tower) + count)
            worth = self._appraiser.worth_of(Towers(shapes, np.arange(len(alike)), colors), price)
            yield from (_Idea(float(each), partial(list, pieces)) for each, pieces in zip(worth, alike, strict=True))

    def _guessed_towers(self) -> Iterator[list[Piece]]:
        """Towers from the library for guesses at all the seats' cards; with fewer guessed cards, if those find none."""
        task, found = self._task, 0
        for guess in range(3 * _GUESSES):
            shares = [
                belief.shares[self._rng.choice(len(belief.shares), p=belief.chances / belief.chances.sum())]
                for belief in self._beliefs
            ]
            guessed = [
                self._deck[index].condition
                for share in shares
                for index in share
                if self._rng.random() > guess / (3 * _GUESSES - 1)
            ]
            candidates = from_library(replace(task, cards=(*task.cards, *guessed)))
            most = _TOWERS_A_GUESS * (4 if self._last_step else 1)
            towers = list(islice(filter(None, islice(candidates, 150)), most))
            yield from towers
            if (found := found + bool(towers)) == _GUESSES:
                return


def _keeping_colours(table: Masks, tower: list[Piece]) -> Masks:
    """Of the colourings of a larger tower, those in which its first bricks have the colours of `tower`."""
    first_bricks = (1 << len(tower)) - 1
    unchanged = (table & first_bricks) == color_masks(tower)
    return table[:, unchanged.all(axis=0)]


def _with_spot(rest: list[Piece], spots: Spots, index: int) -> list[Piece]:
    return [*rest, spots.brick(index, f"new-{len(rest)}", "grey")]


def _painted(piece: Piece, masks: Masks, index: int) -> Piece:
    color: Color = next(color for color, mask in zip(COLORS, masks.tolist(), strict=True) if mask >> index & 1)
    return msgspec.structs.replace(piece, id=f"new-{index}", color=color)
