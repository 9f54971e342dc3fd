"""Which tower a bot proposes next: one that meets its own cards, most likely meets the others', and is near."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf

import numpy as np

from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.bots.bricks.mind import Mind, outline
from turmbau.geometry.facts import find_facts
from turmbau.judge import meets_challenge
from turmbau.play.bricks import rehearse
from turmbau.solver.aims import Aim, Idea
from turmbau.solver.building import spare_bricks
from turmbau.solver.colouring import brick_counts, from_library, miscount
from turmbau.solver.rebuilding import Change, Tower, changes_between, colors_of, renamed
from turmbau.solver.search import Leeway, Search
from turmbau.solver.task import Task

_BRICK_COST = 0.06  # lifting or placing one more brick is worth it for a chance that is this much higher
_GUESSES = 10
_TOWERS_A_GUESS = 6
_BATCHES_A_GUESS = 150
_MOST_LOOKED_AT = 150
_MOST_EXAMINED = 40
_MOST_REHEARSALS = 3
_FRAIL_DEG = 4.0
_STURDY_DEG = 13.5


def plan(mind: Mind) -> tuple[Change, ...]:
    """The way to the bot's next tower; none if it has no idea."""
    task, tower, last_step = mind.task, mind.tower, mind.task.limits.last_step
    aim = replace(Aim.of(task, 2 * _BRICK_COST), doubts=partial(mind.doubts, mind.beliefs))
    must_stay = task.limits.bricks_stay and bool(tower)
    ideas = [*(_nearby(mind, aim) if tower else []), *([] if must_stay else _fresh_starts(mind, aim))]
    best_first = sorted(ideas, key=lambda idea: idea.cost)[:_MOST_LOOKED_AT]
    promising = islice(_promising(mind, (idea.tower for idea in best_first)), _MOST_EXAMINED)
    rehearsed = []
    for wanted in _sturdy_first(promising, task):
        if not _is_sound(wanted, task) or not (changes := changes_between(tower, renamed(wanted, tower), task.setting)):
            continue
        if must_stay and changes[0].kind != "add":
            continue
        if not last_step or rehearse(last_step, wanted, task.setting)[1]:
            return changes
        rehearsed.append(changes)
        if len(rehearsed) == _MOST_REHEARSALS:
            break
    return rehearsed[0] if rehearsed else ()


def _nearby(mind: Mind, aim: Aim) -> list[Idea]:
    """Small changes to a complete tower; or ways to finish one without moving what is there."""
    tower, deck = mind.tower, mind.task.deck
    missing = miscount(deck, colors_of(tower))
    staying = {piece.id: inf for piece in tower if missing or mind.task.limits.bricks_stay}

    def is_complete(idea: Idea) -> bool:
        return not miscount(deck, colors_of(idea.tower))

    finishing = Search(aim, Leeway(["add"]), mind.rng)
    finishing.offer(aim.appraise([tower]))
    improving = Search(aim, Leeway(["add", "move", "swap"], swaps=2, meddling_costs=staying), mind.rng)
    improving.offer(filter(is_complete, finishing.explore(looks=2 * missing, is_enough=is_complete)))
    return list(filter(is_complete, improving.explore(looks=1)))


def _fresh_starts(mind: Mind, aim: Aim) -> Iterator[Idea]:
    distinct = {outline(tower): tower for tower in _guessed_towers(mind)}.values()
    for count in brick_counts(mind.task.deck):
        if alike := [tower for tower in distinct if len(tower) == count]:
            yield from aim.appraise(alike, _BRICK_COST * (len(mind.tower) + count))


def _guessed_towers(mind: Mind) -> Iterator[Tower]:
    """Towers from the library for guesses at all the seats' cards; with fewer guessed cards, if those find none."""
    task, rng, found = mind.task, mind.rng, 0
    most = _TOWERS_A_GUESS * (4 if task.limits.last_step else 1)
    for share_left_out in np.linspace(0, 1, 3 * _GUESSES):
        cards = [card for belief in mind.beliefs for card in rng.choice(belief.shares, p=belief.chances)]
        guessed = [mind.deck[card].condition for card in cards if rng.random() > share_left_out]
        candidates = from_library(replace(task, cards=(*task.cards, *guessed)))
        towers = list(islice(filter(None, islice(candidates, _BATCHES_A_GUESS)), most))
        yield from towers
        if (found := found + bool(towers)) == _GUESSES:
            return


def _promising(mind: Mind, towers: Iterable[Tower]) -> Iterator[Tower]:
    """The tests that cost little. No tower is proposed twice."""
    seen = {outline(signal.tower) for signal in mind.view.signals}
    needs_a_spare = mind.task.limits.last_step == "pull_brick"
    for tower in towers:
        if outline(tower) not in seen and (not needs_a_spare or spare_bricks(tower, mind.task.setting)):
            yield tower


def _sturdy_first(towers: Iterable[Tower], task: Task) -> Iterator[Tower]:
    """Where the paper is to be pulled. There are few rehearsals, and a frail tower would waste one."""
    frail = []
    for tower in towers:
        if task.limits.last_step == "pull_paper" and not task.setting.bears(tower, _STURDY_DEG):
            frail.append(tower)
        else:
            yield tower
    yield from frail


def _is_sound(tower: Tower, task: Task) -> bool:
    setting = task.setting
    too_sturdy = task.limits.last_step == "slap" and setting.bears(tower, _FRAIL_DEG)
    if too_sturdy or not setting.bears(tower, LEAST_MARGIN_DEG):
        return False
    if not task.challenge:
        return True
    scene, facts = setting.scene(tower), find_facts(tower, setting.grazing_touches)
    return meets_challenge(scene, task.challenge.number, facts, rehearsed=False, sizes=setting.sizes).holds
