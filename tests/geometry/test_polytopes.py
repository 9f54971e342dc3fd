import numpy as np
import pytest

from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.convex import spans
from turmbau.geometry.posing import solids_of
from turmbau.scene.rotations import UPRIGHT
from turmbau.scene.toys import toy


@pytest.mark.parametrize("seed", range(8))
def test_many_parts_at_once_give_the_spans_that_they_give_in_turn(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    askew = seed % 2
    moving, fixed = (
        solids_of([toy("t", name, 17.5 * rng.integers(-1, 2, 3), tuple(rng.normal(size=4)) if askew else UPRIGHT)])
        for name in (rng.choice(["plank", "bridge", "l_block", "arch_stone"]), "arch")
    )
    way = rng.normal(size=(1, 3)) if askew else np.eye(3)[[seed % 3]]
    way /= np.linalg.norm(way)
    at_once = blocked_spans(moving, fixed, way)
    monkeypatch.setattr(spans, "polytope_spans", lambda *_: None)
    assert np.array(at_once) == pytest.approx(np.array(blocked_spans(moving, fixed, way)), abs=0.01)
