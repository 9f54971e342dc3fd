"""What is drawn to help with building: any number of ghosts, and a grid."""

import numpy as np
import pytest

from turmbau.render import instances
from turmbau.render.camera import Camera
from turmbau.render.orbit import Orbit
from turmbau.render.picture import colours, draw
from turmbau.render.renderer import Overlay
from turmbau.scene import buildings
from turmbau.scene.model import BARE_TABLE

pytestmark = pytest.mark.slow
SIZE = (128, 128)


def test_ghosts_show_where_their_pieces_would_and_are_not_looked_at_again(monkeypatch):
    tower = buildings.round_tower(10)
    camera = Orbit().framing(tower, 1).camera_on(tower.table)
    covered, bare = draw(tower, camera, SIZE).mask > 0, colours(BARE_TABLE, SIZE, camera)
    ghostly = colours(BARE_TABLE, SIZE, camera, Overlay(ghosts=tower.pieces))
    assert (ghostly != bare).any(axis=2)[covered].mean() > 0.95
    monkeypatch.setattr(instances, "mesh_of", None)
    glows = {piece.id: (0, 0, 255) for piece in tower.pieces}
    lit = colours(BARE_TABLE, SIZE, camera, Overlay(ghosts=tower.pieces, glows=glows))
    assert lit[covered, 0].mean() < ghostly[covered, 0].mean() - 10


def test_the_grid_has_its_lines_at_multiples_and_fades_where_they_crowd():
    camera = Camera((0, 0, 64), fov_deg=90)  # a pixel to the millimetre

    def darkening(grid_mm):
        plain, ruled = (colours(BARE_TABLE, SIZE, camera, Overlay(grid_mm=mm)).astype(int) for mm in (0, grid_mm))
        return (plain - ruled).sum(axis=2)

    assert np.flatnonzero(darkening(25)[50]).tolist() == [63 + x + side for x in range(-50, 51, 25) for side in (0, 1)]
    assert not darkening(0.1).any()
