"""Whatever moves, judges or builds on a draft gives a scene that is none."""

import pytest

import turmbau

RESULTS = {
    "simulate": lambda scene: turmbau.simulate(scene).scene,
    "before a step": lambda scene: turmbau.Simulation(scene).scene,
    "trajectory": lambda scene: turmbau.simulate(scene).trajectory.scene(0),
    "check": lambda scene: turmbau.check(scene).scene,
    "static check": lambda scene: turmbau.check(scene, static=True).scene,
    "solve": lambda scene: turmbau.solve(["A4"], table=scene).scene,
    "hint": lambda scene: turmbau.hint(scene, ["A4"]).solution.scene,
}


@pytest.mark.parametrize("call", RESULTS)
def test_a_result_is_no_draft(call, tmp_path):
    draft = turmbau.Scene([turmbau.brick("red-1", "red", (0, 0, 25))], draft=True)
    turmbau.save_scene(RESULTS[call](draft), tmp_path / "result.json")
    assert "draft" not in (tmp_path / "result.json").read_text(encoding="utf-8")
