import pytest

from turmbau import Scene, block
from turmbau.window.widgets.stability import StabilityMarkers


def test_the_marked_centre_of_mass_is_that_of_loaded_pieces():
    loaded = block("loaded", (20, 20, 20), 30, (0, 0, 10), center_of_mass_mm=(8, 0, -4))
    scene = Scene([loaded, block("plain", (20, 20, 20), 10, (0, 0, 30))])
    centre, _ = StabilityMarkers(centre_of_mass=True).of(scene, None)
    assert centre.at_mm == pytest.approx((6, 0, 12))
