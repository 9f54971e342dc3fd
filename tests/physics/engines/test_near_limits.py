"""Each engine alone, with holding off, just inside and just outside limits that are known in closed form."""

import math

import pytest

from turmbau import Scene, simulate
from turmbau.scene import samples
from turmbau.scene.model import Table
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import ZERO
from turmbau.studies.witnesses import stands_in_simulation


@pytest.mark.slow
@pytest.mark.parametrize(("count", "heading_deg", "twist_deg"), [(21, 45, 0), (8, 0, 0), (8, 40, 0.01)])
@pytest.mark.parametrize("share", [0.98, 1.02])
def test_a_column_tips_when_its_weight_passes_its_foot(engine, count, heading_deg, twist_deg, share):
    """The twist of every other die makes their flush edges cross."""
    dice = [carried([die], ZERO, n % 2 * twist_deg)[0] for n, die in enumerate(samples.column(count).pieces)]
    limit_deg = math.degrees(math.atan(1 / (count * math.cos(math.radians(heading_deg)))))
    scene = Scene(dice, table=Table(tilt_deg=share * limit_deg, downhill_deg=heading_deg))
    assert stands_in_simulation(scene, engine=engine) is (share < 1)


@pytest.mark.slow
@pytest.mark.parametrize("margin_mm", [0.25, -0.25])
def test_a_column_stands_while_its_weight_is_over_its_lowest_joint(engine, margin_mm):
    offsets = [(0.0, 0.0)] + [(8 - margin_mm, 0.0)] * 20
    assert min(samples.joint_margins_mm(offsets)) == pytest.approx(margin_mm)
    assert stands_in_simulation(samples.dice_at(offsets), engine=engine) is (margin_mm > 0)


@pytest.mark.slow
def test_a_lean_that_friction_holds_does_not_creep(engine):
    early, late = (simulate(samples.lean(), seconds, holding=False, engine=engine).scene for seconds in (1, 4))
    assert math.dist(early.piece("red-1").position_mm, late.piece("red-1").position_mm) < 0.003
