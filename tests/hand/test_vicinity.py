import pytest

from turmbau.base.processes import AtOnce
from turmbau.hand.gestures import Pointer
from turmbau.hand.sandbox import SandboxGrip
from turmbau.play import crew
from turmbau.play.sandbox import Sandbox
from turmbau.scene import buildings
from turmbau.scene.builders import brick


def test_the_ghost_on_a_large_build_lands_where_it_would_among_all_the_pieces(monkeypatch):
    grip = SandboxGrip(Sandbox(buildings.wall(2, 1), AtOnce()))
    grip.sandbox.table.restore(buildings.round_tower(50, 4))
    grip.take_new(brick("red-1", "red", (0, 0, 0)))
    grip.follow()
    for eye_mm, direction in (
        ((70, 0, 900), (0, 0, -1)),  # its top
        ((400, 10, 300), (-1, 0, 0)),  # its side, high over the table
        ((400, 10, 20), (-1, 0, 0)),
        ((300, 200, 900), (0, 0, -1)),  # the table
    ):
        grip.pointer, places = Pointer(eye_mm, direction), []
        for most in (100, 1000):
            monkeypatch.setattr(crew, "MOST_WITHOUT_CREW", most)
            places.append(grip._aimed(grip.piece, grip.pointer).position_mm)
        assert places[0] == pytest.approx(places[1])
