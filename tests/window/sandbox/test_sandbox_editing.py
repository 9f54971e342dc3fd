import math

import pytest
from PySide6.QtCore import QPointF

from turmbau.physics.statics import static_verdict
from turmbau.render.orbit import Orbit
from turmbau.scene.buildings import square_tower


@pytest.fixture
def screen(person):
    return person.open_sandbox()


@pytest.mark.long
def test_a_round_tower_of_240_planks_takes_eight_gestures(person, screen):
    person.click(screen.pieces.buttons["plank"])
    person.click_at(screen, (0, -100, 0))
    person.press("ctrl+r")
    person.click_button("Ring")
    person.until(lambda: "Pieces in all: 8  ·  ✓ It stands" in person.reads)
    person.press("Return", "ctrl+r")
    person.type("30")
    person.press("Return")
    tower = screen.sandbox.scene
    assert len(tower.pieces) == 240
    assert max(piece.position_mm[2] for piece in tower.pieces) == pytest.approx(29.5 * 7.8)
    assert static_verdict(tower) is True
    person.press("ctrl+z")
    assert len(screen.sandbox.scene.pieces) == 8


@pytest.mark.long
def test_a_hundred_dominoes_take_a_key_and_a_drag(person, screen):
    view = screen.viewport
    person.press("d")
    person.until_calm(screen)
    first, *curve = (view.pixel_of((520 * math.cos(turn / 4), 520 * math.sin(turn / 4), 0)) for turn in range(24))
    person.point_at(view, first)
    person.xdotool("mousedown", 1)
    for pixel in curve:
        person.point_at(view, pixel)
    person.xdotool("mouseup", 1)
    run = screen.sandbox.scene.pieces
    assert len(run) >= 100
    assert [math.hypot(*piece.position_mm[:2]) for piece in run] == pytest.approx([517] * len(run), abs=8)


def test_a_selection_is_boxed_dragged_turned_typed_and_pasted_in_a_draft(person, screen):
    screen.show_scene(square_tower(4))
    view, selecting, box = screen.viewport, screen.selecting, screen.sandbox
    view.look(Orbit(distance_mm=600, heading_deg=90, pitch_deg=40))

    def place_of(id):
        return box.scene.piece(id).position_mm

    person.press("y", "a")
    person.drag(view, QPointF(20, 20), QPointF(view.width() - 20, view.height() - 20))
    assert len(selecting.selection.ids) == 8
    person.click_at(screen, (45, 0, 31.2))
    person.press("ctrl+l")
    assert selecting.selection.ids == {"plank-4-1", "plank-4-2"}

    arrow = selecting.handles.arrows["x"]
    person.drag(view, arrow.p2(), arrow.pointAt(3))
    x, y, z = place_of("plank-4-2")
    assert x > 90
    assert (y, z) == pytest.approx((0, 27.3))
    person.until(lambda: "✗ plank 4-1 and plank 4-2 would fall" in person.reads)
    person.press("Left", "shift+Left")
    assert place_of("plank-4-2") == pytest.approx((x - 1.1, 0, z))

    ring = selecting.handles.ring
    person.drag(view, ring[22], ring[31])
    assert place_of("plank-4-2")[1] == pytest.approx(45)
    person.click(selecting.panel.places[0].lineEdit())
    person.press("ctrl+a")
    person.type("-200,5")
    person.press("Return")
    assert place_of("plank-4-2") == pytest.approx((-200.5, 45, z))

    person.press("ctrl+c", "ctrl+v")
    person.click_at(screen, (170, 0, 0))
    assert [piece.position_mm[2] for piece in selecting.selection.pieces] == pytest.approx([3.9, 3.9])
    person.press("Delete")
    person.click_button("Let go")
    person.until_calm(screen)
    assert len(box.scene.pieces) == 8
    assert place_of("plank-4-2")[2] == pytest.approx(3.9, abs=0.1)
