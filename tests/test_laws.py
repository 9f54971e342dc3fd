"""Each law on seeded random scenes. benchmarks/laws.py runs the same on thousands."""

import random

import pytest

from turmbau.physics.engines.bullet import arena
from turmbau.studies.laws import LAWS
from turmbau.studies.laws.bench import Bench

SLOW = {"energy", "jolt", "settling", "rest", "heap"}
CASES = [(name, seed) for name in LAWS for seed in range(6 if name in SLOW else 16)]
CASES += [("energy", 10056)]  # a wedged block is made to bounce


@pytest.mark.parametrize(("name", "seed"), CASES)
def test_the_table_obeys(name, seed):
    found = LAWS[name](random.Random(seed), Bench(holding=seed % 2 == 0))
    assert not found.violated, f"{found.quantity}: {found.value} is over {found.limit}"


@pytest.mark.parametrize(
    ("name", "setting", "wrong"),
    [
        ("bounce", "_OVERLAP_DECAY_PER_S", 400.0),
        ("settling", "_OVERLAP_DECAY_PER_S", 400.0),
        ("grip", "_GRAVITY_GROWTH_PER_MM", 0.0),
        ("tumble", "_PER_GRAM", {False: 1e-9, True: 1e-9}),
    ],
)
def test_the_laws_catch_an_engine_that_is_set_up_badly(name, setting, wrong, monkeypatch):
    monkeypatch.setattr(arena, setting, wrong)
    assert any(LAWS[name](random.Random(seed), Bench(holding=False)).violated for seed in range(12))
