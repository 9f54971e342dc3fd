"""A stand-in for a person in TowerBrix, who places their share of the bricks and mends only their own cards.

They have their seat's view and nothing else. They make nothing of the others' thumbs, and never invite the bots.
"""

import random
from collections.abc import Sequence
from itertools import islice

import numpy as np

from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.bots.bricks.mind import outline
from turmbau.bots.bricks.partners import share_of_supply
from turmbau.cards.conditions import Condition
from turmbau.cards.decks import as_cards
from turmbau.cards.meaning import meets
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import find_facts
from turmbau.play.bricks import BrickView
from turmbau.play.bricks.views import setting_of
from turmbau.play.building import Building, PlaceHeld, Stow, Swap, Take
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, UPRIGHT
from turmbau.solver.aims import CARD_COST, Aim
from turmbau.solver.rebuilding import Change
from turmbau.solver.search import Leeway, Search
from turmbau.solver.spots import FIRST_WEDGED, find_spots
from turmbau.solver.task import Task

_PLACES_CONSIDERED = 12
_IDEAS_CONSIDERED = 40


def next_move(view: BrickView, rng: random.Random) -> list[Building]:
    """The commands of one move; none if the person leaves the table to the others."""
    own = tuple(card.condition for card in as_cards([card.text for card in view.cards], None))
    owed_by_bots = sum(max(share_of_supply(view) - seat.brought, 0) for seat in view.seats if seat.bot)
    if len(view.supply) > owed_by_bots or (view.supply and view.bots_wait_for):
        return add_a_brick(view, own, rng)
    if view.supply or (view.seats[view.seat].thumb and view.unfinished != "bricks"):
        return []
    return _mend(view, own, rng)


def add_a_brick(view: BrickView, own: Sequence[Condition], rng: random.Random) -> list[Building]:
    """The best for their own cards of a few level places where it stands."""
    tower, setting = view.table.resting.tower, setting_of(view)
    if not tower:
        return [Take(rng.choice(view.supply).id), PlaceHeld((0, 0), rng.choice((LYING, UPRIGHT)))]
    spots = find_spots(Boxes.of(tower), setting, np.random.default_rng(rng.getrandbits(32)), 200)
    level = np.flatnonzero(spots.supported & (spots.poses < FIRST_WEDGED)).tolist()
    rng.shuffle(level)
    bricks = (spots.brick(index, spare.id, spare.color) for index in level for spare in [rng.choice(view.supply)])
    standing = islice(
        (brick for brick in bricks if setting.bears((*tower, brick), LEAST_MARGIN_DEG)), _PLACES_CONSIDERED
    )

    def cards_met(brick: Piece) -> int:
        facts = find_facts((*tower, brick), view.grazing_touches)
        return sum(meets(condition, facts) for condition in own)

    best = max(standing, key=cards_met, default=None)
    return [Take(best.id), PlaceHeld(best.position_mm, best.rotation)] if best else []


def _mend(view: BrickView, own: tuple[Condition, ...], rng: random.Random) -> list[Building]:
    """The first step of a short way to a tower that meets their cards, unless the team has seen that step before."""
    seen = {outline(signal.tower) for signal in view.signals}
    aim = Aim.of(Task(own, view.bricks, setting_of(view)), change_cost=CARD_COST / 2)
    search = Search(aim, Leeway(fine_share=0.25), np.random.default_rng(rng.getrandbits(32)))
    search.offer(aim.appraise([view.table.resting.tower]))
    for idea in filter(None, islice(search.steps(), _IDEAS_CONSIDERED)):
        if idea.changes and not idea.shortfall and outline(idea.changes[0].after) not in seen:
            return _commands(idea.changes[0])
    return []


def _commands(change: Change) -> list[Building]:
    if change.kind == "swap":
        return [Swap(*change.bricks)]
    put = next((piece for piece in change.after if piece.id == change.bricks[0]), None)
    return [Take(change.bricks[0]), PlaceHeld(put.position_mm, put.rotation) if put else Stow()]
