"""Nothing below the public names reads the set from the surroundings."""

import ast
from pathlib import Path

import pytest

import turmbau
from turmbau import Scene, brick, check, new_game, using_set

pytestmark = pytest.mark.slow

SMALL = {"brick_width_mm": 20, "die_edge_mm": 12, "friction": 0.6, "bounce": 0.1}


@pytest.mark.long
def test_no_scene_in_the_source_leaves_its_friction_or_bounce_to_the_default():
    package = Path(turmbau.__file__).parent
    made = [
        (file.relative_to(package).as_posix(), {keyword.arg for keyword in node.keywords})
        for file in package.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Scene"
    ]
    assert [file for file, keys in made if not {"friction", "bounce"} <= keys] == ["scene/model.py"]


@pytest.mark.parametrize(("game", "side_mm"), [("dice", 12), ("bricks", 20)])
def test_a_game_is_played_with_its_own_set_under_any_other(game, side_mm):
    running = new_game(game, ["Ada", "Ben"], seed=1, set=SMALL)
    with using_set(brick_width_mm=40, die_edge_mm=30, friction=0, bounce=0.7):
        for _ in range(5):
            running.submit(seat := running.view(0)["turn"] or 0, running.legal(seat)[0])
            running.advance()
        scene = running.view(0)["table"]["scene"]
    assert (scene["friction"], scene["bounce"]) == (0.6, 0.1)
    assert {piece["size_mm"][0] for piece in scene["pieces"]} == {side_mm}


def test_a_height_in_bricks_is_measured_by_the_towers_own():
    with using_set(SMALL):
        tower = Scene([brick(f"red-{level}", "red", (0, 0, 20 + 40 * level)) for level in range(5)])
    report = check(tower, ["The tower is exactly as high as 5 upright bricks"], challenge=13)
    assert report.facts.height_mm == 200 and report.cards[0].holds and report.challenge.holds
