import pytest

from turmbau.physics.bodies import Body, Motion
from turmbau.physics.engines.mujoco.tuning import tuning_for
from turmbau.scene import samples
from turmbau.scene.rotations import ZERO


@pytest.mark.parametrize(("across", "stacked"), [(5, True), (25, False)])
def test_only_a_small_group_at_rest_gets_the_hardest_contacts(across, stacked):
    """On them, a wall of 500 takes minutes to settle."""
    bricks = samples.wall(across, 10).pieces
    tuning = tuning_for([Body(each, Motion(each.position_mm, each.rotation, ZERO, ZERO)) for each in bricks], 0)
    assert tuning.exact and tuning.stacked is stacked
