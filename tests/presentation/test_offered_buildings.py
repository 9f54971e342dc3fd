import pytest

from turmbau.base.sizes import ASSUMED
from turmbau.geometry.loading import require_clear
from turmbau.presentation.buildings import BUILDINGS


@pytest.mark.slow
@pytest.mark.parametrize("building", BUILDINGS, ids=lambda building: building.name)
@pytest.mark.parametrize("size", ["least", "usual"])
def test_a_building_has_as_many_pieces_as_its_dialog_says(building, size):
    dimensions = [getattr(dimension, size) for dimension in building.dimensions]
    scene = building.make(*dimensions, sizes=ASSUMED)
    assert len(scene.pieces) == building.count(*dimensions)
    require_clear(scene.pieces)
