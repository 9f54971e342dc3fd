import numpy as np
import pytest

from turmbau.scene import buildings
from turmbau.window.sandbox.smoothing import Smoother

CAST = buildings.domino_run(1)


def test_slow_reports_become_steady_motion_that_ends_on_the_last():
    smoother, reports = Smoother(), [np.array([[10.0 * x, 0, 0, 0, 0, 0, (-1) ** x]]) for x in range(9)]
    shown = [smoother.poses(CAST, reports[min(frame // 5, 8)], frame * 0.1) for frame in range(60)]
    steps_mm = np.diff([poses[0, 0] for poses in shown])
    assert (steps_mm >= 0).all() and steps_mm[25:40] == pytest.approx(2, abs=0.3)
    assert all(abs(poses[0, 6]) == pytest.approx(1) for poses in shown)
    assert shown[-1] is reports[-1] and not smoother.gliding
    assert smoother.poses(CAST, None, 3) is None
