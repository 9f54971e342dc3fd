"""Each law on seeded random scenes. benchmarks/laws.py runs the same on thousands."""

import random

import pytest

from turmbau.physics.engines import installed_engines
from turmbau.physics.engines.mujoco.geoms import geoms_of
from turmbau.studies.laws import LAWS, rolling
from turmbau.studies.laws.bench import Bench
from turmbau.studies.laws.shapes import CUTS

SLOW = {"energy", "jolt", "settling", "rest", "heap", "brink", "flick", "swerve", "convoy", "wobble"}
SLOW |= {"roll", "straight", "own-bounce", "own-friction"}
BEYOND_PYBULLET = {"brink", "swerve", "convoy", "skid", "square-hit", "level-drop", "solid", "resume"}
CASES = [(name, seed) for name in LAWS for seed in range(2 if name in SLOW else 8)]
CASES += [("energy", 10056)]  # a wedged block is made to bounce
CASES += [("skid", 900_046)]  # the solver must not stop early
CASES += [("seams", 700_065)]  # a step ends four micrometres before a seam
CASES += [("square-hit", 196)]  # with friction, the faces meet just as a step ends
CASES += [("solid", 13), ("solid", 34), ("solid", 41)]  # a corner comes down that is not the nearest
CASES += [("energy", 20016), ("energy", 20053), ("settling", 20084), ("seams", 72)]  # these are hard for MuJoCo
SHAPED = [  # the slow laws share the shapes out among them
    (name, cut)
    for place, name in enumerate(LAWS)
    for number, cut in enumerate(list(CUTS)[1:])
    if LAWS[name] not in rolling.LAWS and (name not in SLOW or (place + number) % 3 == 0)
]
ON_RAPIER = [(name, seed) for name in LAWS if name != "straight" for seed in (2, 7)]
ON_RAPIER += [("solid", 5), ("solid", 17)]  # a spinning block only seems to pass by the slab
ON_RAPIER += [("rest", 98), ("settling", 95)]  # easing the overlaps out sets them ringing
ON_RAPIER += [("level-drop", 11), ("level-drop", 13)]  # with few passes, one corner lands first
ON_RAPIER += [("own-bounce", 19)]  # a square hit has a slip that is only rounding
ON_RAPIER += [("heap", 4), ("heap", 227)]  # with coarse steps, a piece rocks for ever


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "seed", "engine"),
    [(*case, None) for case in CASES]
    + [(*case, "pybullet") for case in CASES if case[0] not in BEYOND_PYBULLET]
    + [(*case, "rapier") for case in ON_RAPIER],
)
def test_the_table_obeys(name, seed, engine):
    if engine and engine not in installed_engines():
        pytest.skip(f"{engine} is not installed")
    found = LAWS[name](random.Random(seed), Bench(holding=seed % 2 == 0, engine=engine))
    assert not found.violated, f"{found.quantity}: {found.value} is over {found.limit}"


@pytest.mark.long
@pytest.mark.parametrize(("name", "cut"), SHAPED)
def test_other_shapes_obey(name, cut):
    seed = list(CUTS).index(cut)
    found = LAWS[name](random.Random(seed), Bench(holding=seed % 2 == 0, cut=cut))
    assert not found.violated, f"{found.quantity}: {found.value} is over {found.limit}"


@pytest.mark.long
def test_a_coin_that_wobbles_as_it_skids_is_braked_by_friction_alone():
    assert not LAWS["skid"](random.Random(900_031), Bench(holding=False, cut="cylinder")).violated


def without_twins(solid):
    return geoms_of(solid)[:1]


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "engine", "setting", "wrong"),
    [
        ("bounce", "pybullet", "bullet.arena._OVERLAP_DECAY_PER_S", 400.0),
        ("settling", "pybullet", "bullet.arena._OVERLAP_DECAY_PER_S", 400.0),
        ("grip", "pybullet", "bullet.arena._GRAVITY_GROWTH_PER_MM", 0.0),
        ("tumble", "pybullet", "bullet.arena._PER_GRAM", {False: 1e-9, True: 1e-9}),
        ("bounce", "mujoco", "mujoco.contacts.BOUNCE_MM_S", 1e9),
        ("settling", "mujoco", "mujoco.contacts._OVERLAP_DECAY_PER_S", 400.0),
        ("flick", "mujoco", "mujoco.contacts._FARTHEST", 0.0),
        ("brink", "mujoco", "mujoco.models.geoms_of", without_twins),
        ("seams", "mujoco", "mujoco.contacts.PASSING_MM_S", 1e9),
    ],
)
def test_the_laws_catch_an_engine_that_is_set_up_badly(name, engine, setting, wrong, monkeypatch):
    if engine not in installed_engines():
        pytest.skip(f"{engine} is not installed")
    monkeypatch.setattr("turmbau.physics.engines.mujoco.models._IDLE", {})  # no badly built model may outlive the test
    monkeypatch.setattr(f"turmbau.physics.engines.{setting}", wrong)
    assert any(LAWS[name](random.Random(seed), Bench(False, engine)).violated for seed in range(12))
