"""One move of Jenga, with the mouse."""

import math

import numpy as np
import pytest

from turmbau import jenga_tower


def test_a_block_is_tapped_drawn_out_and_set_on_top(person):
    screen = person.open_sandbox()
    view, box = screen.viewport, screen.sandbox
    screen.show_scene(tower := jenga_tower(3))
    person.until_calm(screen)
    person.press("n")
    loose, tight = tower.piece("block-2-1"), tower.piece("block-2-2")
    grip_mm, toward_the_eye = np.add(loose.position_mm, (0, -37.5, 0)), np.array((0, -1, 0))

    def pixel(point_mm):
        return view.pixel_of(tuple(point_mm)).toPoint()

    def draw_to(point_mm):
        person.point_at(view, pixel(point_mm))
        person.until(lambda: box.table.tugs and math.dist(box.table.tugs[0].point_mm, point_mm) < 3)

    person.click(view, pixel(tight.position_mm + 37.5 * toward_the_eye))
    person.until(lambda: "is tight" in screen.touch.felt.text())
    person.point_at(view, pixel(grip_mm))
    person.xdotool("mousedown", 1)
    draw_to(out_mm := grip_mm + 85 * toward_the_eye)
    person.until(lambda: "Shift lifts" in person.reads)
    person.xdotool("keydown", "shift")
    draw_to(up_mm := np.add(out_mm, (0, 0, 36)))
    person.xdotool("keyup", "shift")
    assert screen.touch.line.pull.caption.endswith(" N")
    draw_to((0, -37.5, up_mm[2]))
    person.xdotool("mouseup", 1)
    person.until(lambda: not box.busy)
    assert box.scene.piece(loose.id).position_mm == pytest.approx((0, 0, 52.5), abs=3) and not box.table.fell

    before = box.scene
    person.point_at(view, pixel(on_top_mm := np.add(before.piece(loose.id).position_mm, (0, 0, 7))))
    person.xdotool("mousedown", 1)
    draw_to(np.add(on_top_mm, (15, 0, 0)))
    person.press("Escape")
    person.xdotool("mouseup", 1)
    assert box.scene == before and not box.busy
