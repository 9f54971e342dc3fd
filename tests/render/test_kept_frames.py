"""The renderer keeps much from one picture to the next. None of it may show, and a still frame must not redo it."""

import numpy as np
import pytest

from turmbau.geometry.picking import pick
from turmbau.render import instances
from turmbau.render.orbit import Orbit
from turmbau.render.passes import Passes
from turmbau.render.picture import colours
from turmbau.render.renderer import Overlay
from turmbau.render.strays import without_debris
from turmbau.scene import buildings
from turmbau.scene.pieces import carried

SIZE = (96, 96)
TOWER = buildings.round_tower(10)
MOVED = TOWER.with_pieces(carried(TOWER.pieces, (60, 0, 20), 20))
POSES = np.array([(*piece.position_mm, *piece.rotation) for piece in MOVED.pieces])
ORBIT = Orbit().framing(TOWER, 1)


@pytest.mark.slow
def test_poses_are_drawn_and_picked_as_the_moved_pieces_would_be():
    camera = ORBIT.camera_on(TOWER.table)
    before, posed, after = (colours(TOWER, SIZE, camera, Overlay(poses=poses)) for poses in (None, POSES, None))
    assert np.array_equal(posed, colours(MOVED, SIZE, camera))
    assert np.array_equal(before, after) and not np.array_equal(before, posed)
    ray = (np.array([900.0, 0, 55]), np.array([-1.0, 0, 0]))
    assert pick(TOWER.pieces, *ray, POSES) == pick(MOVED.pieces, *ray) != pick(TOWER.pieces, *ray)


def test_the_camera_leaves_out_debris_but_no_part_of_a_building():
    flung = carried(buildings.wall(2, 2).pieces, (4000, 0, 0))
    for whole in (TOWER, buildings.wall(20, 4), buildings.pyramid(6), buildings.domino_run(80)):
        assert without_debris((*whole.pieces, *flung)) == list(whole.pieces)


def test_orbiting_and_a_new_glow_neither_look_at_each_piece_nor_cast_shadows_again(monkeypatch):
    plain, passes, surfaces = colours(TOWER, SIZE, ORBIT.camera_on(TOWER.table)), [], Passes.surfaces
    monkeypatch.setattr(instances, "mesh_of", None)
    monkeypatch.setattr(Passes, "surfaces", lambda *given: passes.append(given[1]) or surfaces(*given))
    colours(TOWER, SIZE, ORBIT.orbited(10, 0).camera_on(TOWER.table))
    lit = colours(TOWER, SIZE, ORBIT.camera_on(TOWER.table), Overlay(glows={"plank-10-1": (0, 255, 0)}))
    assert "piece" in passes and "shadow" not in passes and not np.array_equal(plain, lit)
