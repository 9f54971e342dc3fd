"""An arch of stones without a centring: by one prop and the second hand."""

import math

import numpy as np
import pytest

from turmbau import block, check
from turmbau.base.processes import AtOnce
from turmbau.hand.gestures import Pointer, PutDown
from turmbau.hand.sandbox import SandboxGrip
from turmbau.play.sandbox import Sandbox
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.toys import toy

STONE, PROP = toy("stone", "arch_stone"), block("prop", (20, 40, 58), 30, (0, 0, 0))


@pytest.mark.slow
def test_an_arch_closes_and_stands_once_its_prop_is_gone():
    grip = SandboxGrip(box := Sandbox(BARE_TABLE, AtOnce()))
    grip.repeats = False

    def point(at_mm, eye_mm):
        grip.handle(Pointer(eye_mm, tuple(np.subtract(at_mm, eye_mm))))

    def add(sample, at_mm, eye_mm=(0, -300, 500), steady=False):
        grip.take_new(sample)
        point(at_mm, eye_mm)
        grip.handle(PutDown(steady))
        box.finish()
        grip.follow()

    def joint(number):
        """Counted from the left foot."""
        return -90 * math.cos(math.pi * number / 7), -12, 90 * math.sin(math.pi * number / 7)

    add(STONE, (-84, 0, 0))
    add(STONE, (75, 8, 0))
    add(STONE, joint(1))
    add(STONE, joint(6))
    add(STONE, joint(2), steady=True)
    add(PROP, (-23, 2, 0), eye_mm=(0, -500, 200))
    add(STONE, joint(5), steady=True)
    add(STONE, joint(3), eye_mm=(100, -400, 500))
    point((-22, -20, 20), (0, -500, 200))
    grip.remove()
    arch = box.finish()
    assert len(arch.pieces) == 7 and check(arch).stands and not box.table.take_collapses()
    assert arch.pieces[-1].position_mm == pytest.approx((0, 0, 86.4), abs=2)
