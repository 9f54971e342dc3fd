import pytest

from turmbau import Scene, ball, block, cylinder, die
from turmbau.play.static_table import _what_stands
from turmbau.scene import specimens


def rounded(id, x_mm, z_mm):
    return block(id, (20, 20, 20), 5, (x_mm, 0, z_mm), edge_radius_mm=3)


@pytest.mark.parametrize(
    ("pieces", "kept"),
    [
        ([rounded("a", 0, 10), rounded("b", 6.5, 30)], "ab"),
        ([rounded("a", 0, 10), rounded("b", 7.5, 30)], "a"),
        ([die("a", (0, 0, 8)), die("b", (6, 0, 24), center_of_mass_mm=(3, 0, 0))], "a"),
        ([cylinder("a", 10, 20, 5, (0, 0, 10)), ball("b", 5, 1, (8, 0, 25)), rounded("c", 50, 10)], "abc"),
        ([cylinder("a", 10, 20, 5, (0, 0, 10)), ball("b", 5, 1, (0, 0, 30))], "a"),
        ([specimens.ell("a", 20, 25)], "a"),
        ([specimens.ell("a", 20, 40)], ""),
    ],
)
def test_it_keeps_what_stands_of_any_shape(pieces, kept):
    assert "".join(sorted(piece.id for piece in _what_stands(Scene(pieces)).pieces)) == kept


def test_it_keeps_an_arch():
    arch = specimens.arch(5)
    assert _what_stands(arch) == arch
