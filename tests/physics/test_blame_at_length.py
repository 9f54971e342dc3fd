"""Blame against the ruling, followed to the letter, and the work that it takes in long episodes.

TURMBAU_FUZZ multiplies the number of random episodes.
"""

import os
import random

import pytest

from turmbau import Blow, Place, Push, Remove, Scene, Shake, Throw, block, die, simulate
from turmbau.physics import blame
from turmbau.physics.episode import Episode, replay
from turmbau.physics.grouping import Reach
from turmbau.physics.world import World
from turmbau.scene import samples

PLAYERS = ("Ada", "Ben", "Cy")
GAP_S = 1 / 40
SEEDS = range(int(os.environ.get("TURMBAU_FUZZ", 1)))


def by_the_letter(scene, engine, fallen):
    """Every replay that the ruling speaks of, each from the start and to its end."""
    actions, known = scene.actions, {}

    def lost(numbers):
        if (key := tuple(numbers)) not in known:
            known[key] = replay(scene, [actions[number] for number in numbers], engine=engine).fallen
        return known[key]

    def cause(id):
        count = next(count for count in range(len(actions) + 1) if id in lost(range(count)))
        if not count or not isinstance(action := actions[count - 1], Place):
            return actions[count - 1] if count else None
        others = [number for number in range(count) if actions[number].by != action.by]
        with_first = [[n for n in range(count) if n not in others[added:]] for added in range(len(others) + 1)]
        if lost(with_first[0]) & {id, action.piece.id}:
            return action
        return actions[others[next(added for added, some in enumerate(with_first) if id in lost(some)) - 1]]

    return {id: cause(id) for id in fallen}


def push(by, at_s, target, speed_mm_s):
    return Push(by=by, at_s=at_s, target=target, velocity_mm_s=(speed_mm_s, 0, 0))


def draught(seconds):
    """It reaches nothing, but keeps the table from resting."""
    return Blow(by="Dee", at_mm=(0, 5000, 8), seconds=seconds)


def touches(count, target="d1"):
    return [push(PLAYERS[n % 3], n * GAP_S, target, (-1) ** n) for n in range(count)]


def in_order(pieces, *actions):
    return Scene(pieces, sorted(actions, key=lambda action: action.at_s))


def random_episode(rng, count):
    """Two short columns, with touches, pushes that are taken back, dice that are caught, and placements."""
    pieces = [die(f"{name}{level}", (0, y, 16 * level - 8)) for name, y in (("a", 0), ("b", 90)) for level in (1, 2)]
    actions, open_tops = [draught(count * GAP_S)], {"a": 0, "b": 90}
    for slot in range(count - 1):
        at_s, (by, other), name, roll = slot * GAP_S, rng.sample(PLAYERS, 2), rng.choice("ab"), rng.random() * count
        if roll < 1.5:
            actions += [push(by, at_s, f"{name}2", 600), push(other, at_s + 1 / 120, f"{name}2", -550)]
        elif roll < 3:
            thrown = die(f"x{slot}", (-150, 90 * (name == "b"), 50))
            actions.append(Throw(by=by, at_s=at_s, piece=thrown, velocity_mm_s=(2000, 0, 0)))
            actions.append(Remove(by=other, at_s=at_s + 1 / 60, target=thrown.id))
        elif roll < 7 and name in open_tops:
            placed = die(f"{name}3", (rng.choice([-11, -6, 0, 11]), open_tops.pop(name), 41))
            actions.append(Place(by=by, at_s=at_s, piece=placed))
        elif roll < 12:
            actions.append(push(by, at_s, f"{name}2", rng.uniform(100, 220)))
        else:
            actions.append(push(by, at_s, f"{name}{rng.randint(1, 2)}", rng.uniform(-3, 3)))
    last = [push("Dee", (count - 1) * GAP_S, f"{name}2", 700) for name in "ab"]
    return in_order(pieces, *actions, *last)


def blamed_and_ruled(scene, engine):
    episode = replay(scene, scene.actions, engine=engine)
    recorded = scene.with_actions(*episode.actions)
    causes = blame.find_causes(episode.record, episode.fallen)
    return {id: cause and cause.action for id, cause in causes.items()}, by_the_letter(recorded, engine, causes)


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_blame_follows_the_ruling_in_random_episodes(seed, engine):
    count = (26, 12, 40, 60)[seed % 4]
    blamed, ruled = blamed_and_ruled(random_episode(random.Random(seed), count), engine)
    assert blamed == ruled and len(blamed) >= 2


@pytest.mark.parametrize("count", [6, 40])
def test_the_first_cause_is_blamed_though_the_piece_was_saved_for_a_while(count, engine):
    felling = push("Eve", count // 3 * GAP_S, "d2", 600)
    saving, last = push("Ada", felling.at_s, "d2", -600), push("Ben", count * GAP_S, "d2", 600)
    outcome = simulate(in_order(samples.column(2).pieces, *touches(count), felling, saving, last))
    assert outcome.fallen == {"d2": "Eve"}


def test_a_thrown_die_that_was_caught_is_still_the_first_cause(engine):
    throw = Throw(by="Ada", piece=die("x", (-150, 0, 50)), velocity_mm_s=(2000, 0, 0))
    actions = [throw, Remove(by="Ada", at_s=0.02, target="x"), push("Ben", 0.02, "d2", 600)]
    assert simulate(samples.column(2).with_actions(*actions)).fallen == {"d2": "Ada"}


@pytest.mark.parametrize("thrown", [True, False], ids=["thrown", "in motion from the start"])
def test_whoever_takes_a_shield_from_a_flying_die_is_to_blame(thrown, engine):
    pieces = [*samples.column(2).pieces, block("wall", (10, 200, 100), 900, (-60, 0, 50))]
    flying, removal = die("x", (-150, 0, 50)), Remove(by="Ben", at_s=0.01, target="wall")
    if thrown:
        scene = Scene(pieces, [Throw(by="Ada", piece=flying, velocity_mm_s=(2000, 0, 0)), removal])
    else:
        scene = Scene([*pieces, flying.moved(flying.position_mm, velocity_mm_s=(2000, 0, 0))], [removal])
    assert simulate(scene).fallen["d2"] == "Ben"


def test_a_shake_that_another_cancels_is_still_the_first_cause(engine):
    shakes = [Shake(by=by, amplitude_mm=mm, hz=3, seconds=0.6) for by, mm in (("Ada", 28), ("Ben", -28))]
    scene = samples.column(5).with_actions(draught(1), *shakes, push("Cy", 0.8, "d5", 600))
    assert simulate(scene).fallen == {"d5": "Ada"}


def spoilt_placement(count):
    """Eve slides the top die off its place, Ben slides it back, and Cy off again. Then Ada places hers."""
    slides = [push(by, share * count * GAP_S, "d2", speed) for by, share, speed in SLIDES]
    placement = Place(by="Ada", at_s=count * GAP_S, piece=die("n", (-5, 0, 40.2)))
    return in_order(samples.column(2).pieces, *touches(count), *slides, placement)


SLIDES = (("Eve", 0.4, 220), ("Ben", 0.6, -220), ("Cy", 0.8, 220))


@pytest.mark.slow
def test_a_sound_placement_goes_to_the_first_of_many_actions_with_which_it_falls(engine):
    assert simulate(spoilt_placement(40)).fallen == {"n": "Eve"}


def last_push(count):
    actions = [draught(count * GAP_S), *touches(count), push("Eve", (count - 1) * GAP_S, "d2", 600)]
    return in_order(samples.column(2).pieces, *actions)


@pytest.mark.long
@pytest.mark.parametrize("episode", [last_push, spoilt_placement])
def test_the_ticks_that_blame_simulates_grow_no_faster_than_the_actions(episode, monkeypatch):
    ticks, step = [], World.step
    monkeypatch.setattr(World, "step", lambda world: ticks.append(1) or step(world))

    def ticks_for(count):
        ticks.clear()
        assert set(simulate(episode(count), record_hz=None).fallen.values()) == {"Eve"}
        return len(ticks)

    assert ticks_for(90) < 3.5 * ticks_for(30)


def test_branches_alone_find_the_cause_once_no_more_replays_can_be_afforded(monkeypatch):
    monkeypatch.setattr(blame, "_MOST_WHOLE_REPLAYS", 0)
    monkeypatch.setattr(blame._Inquiry, "_replay", None)
    assert simulate(spoilt_placement(40)).fallen == {"n": "Eve"}


def test_a_branch_goes_on_like_its_trunk_and_leaves_it_alone(engine):
    shake = Shake(by="Ada", amplitude_mm=25, hz=3, seconds=0.5)
    with Episode(samples.column(1), engine=engine) as trunk:
        trunk.act(shake)
        for _ in range(30):
            trunk.step()
        with trunk.branch(Reach()) as branch:
            end = branch.finish().piece("d1")
        assert trunk.finish() == replay(samples.column(1), [shake], engine=engine).world.scene
    assert abs(end.position_mm[0]) > 1
    assert end.position_mm == pytest.approx(trunk.world.position_of("d1"), abs=0.1)


def test_a_branch_that_takes_a_piece_into_its_engine_leaves_the_trunk_as_it_was(engine):
    with Episode(samples.column(2), engine=engine) as trunk:
        trunk.act(Push(by="Ada", target="d2", velocity_mm_s=(100, 0, 0)))
        before = [trunk.world.position_of(id) for id in ("d1", "d2")]
        with trunk.branch(Reach()) as branch:
            branch.step()
        assert [trunk.world.position_of(id) for id in ("d1", "d2")] == before
