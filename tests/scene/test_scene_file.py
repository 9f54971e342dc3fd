import json
import math

import numpy as np
import pytest
from builders import STORED, random_pile, seeds
from hypothesis import given

from turmbau import InputError, load_scene, save_scene, simulate
from turmbau.scene import samples
from turmbau.scene.file import scene_from_json, scene_to_json

STORED_FILE = STORED / "scene-1.json"
BRICK = {"id": "r", "kind": "brick", "color": "red", "position_mm": [0, 0, 25]}


def text(*pieces, **keys):
    return json.dumps({"format": "turmbau-scene", "version": 1, "pieces": list(pieces)} | keys)


def test_a_stored_version_1_file_opens_whole():
    scene = load_scene(STORED_FILE)
    assert [piece.kind for piece in scene.pieces] == ["brick", "die", "block", "brick"]
    assert len({type(action) for action in scene.actions}) == 8
    assert (scene.friction, scene.table.tilt_deg, scene.tray.size_mm, scene.paper.center_mm) == (
        0.6,
        1,
        (50, 50),
        (5, 0),
    )
    assert scene.pieces[3].supply
    assert scene_from_json(scene_to_json(scene)) == scene


@given(seeds)
def test_saving_and_loading_change_nothing(seed):
    scene = random_pile(seed)
    assert scene_from_json(scene_to_json(scene)) == scene


def test_a_collapsed_scene_loads_again(tmp_path):
    settled = simulate(samples.staircase(8, 1.2)).scene
    save_scene(settled, tmp_path / "heap.json")
    assert load_scene(tmp_path / "heap.json") == settled


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(tmp_path, encoding):
    loose = (
        '{"Format": "Turmbau-Scene", "version": "1",\r\n"pieces": [{"ID": "grün 1", "kind": "Brick", "color": "ROT",'
    )
    loose += ' "position_mm": ["0", 0, "25"], "rotation": [0, 0, 0, 2], "mass_g": null}]}'
    (tmp_path / "ä b.json").write_bytes(loose.encode(encoding))
    assert load_scene(tmp_path / "ä b.json") == scene_from_json(text(BRICK | {"id": "grün 1"}))


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "is empty"),
        (text(BRICK)[:-9], "cut off"),
        ("[1]", "expected an object"),
        ("[" * 100_000, "nests too deeply"),
        (text(BRICK, format="other"), 'format must be "turmbau-scene"'),
        (text(BRICK, version=5), "needs a newer turmbau"),
        (text(BRICK, frction=1), "unknown key 'frction' (did you mean 'friction'?)"),
        (text(BRICK, friction=-1), "friction must be between"),
        (text(BRICK, BRICK), "piece 'r': id is used 2 times"),
        (text(BRICK | {"color": "green"}), "piece 'r': unknown color 'green'"),
        (text(BRICK | {"color": None}), "piece 'r': color is missing"),
        (text(BRICK | {"id": None}), "piece 1: id is missing"),
        (text(BRICK | {"kind": "block"}), "piece 'r': size_mm is missing"),
        (text(BRICK | {"position_mm": [0, 0]}), "piece 'r': position_mm: expected a list of length 3"),
        (text(BRICK | {"position_mm": [0, "x", 1]}), "piece 'r': position_mm[1]: expected a number"),
        (
            text(BRICK | {"position_mm": [0, math.nan, 25]}),
            "piece 'r': position_mm[1]: expected a number, such as 12.5, but got NaN",
        ),
        (text(BRICK | {"rotation": [0, 0, 0, 0]}), "piece 'r': rotation"),
        (text(BRICK | {"mass_g": 0}), "piece 'r': mass_g"),
        (text(BRICK | {"position_mm": [0, 0, 20]}), "piece 'r': position_mm puts it 5 mm under the table"),
        (text(BRICK | {"position_mm": [0, 0, 0.025]}), "look like metres"),
        (
            text(BRICK, BRICK | {"id": "s", "position_mm": [24, 0, 25]}),
            "piece 's': position_mm makes it overlap 'r' by 1 mm",
        ),
        (text(BRICK, actions=[{"by": "A", "do": "kick"}]), "action 1: unknown do 'kick'"),
        (text(BRICK, actions=[{"do": "remove", "target": "r"}]), "action 1: by is missing"),
        (text(BRICK, actions=[{"by": "A", "do": "remove", "target": "r"}] * 2), "action 2: unknown target 'r'"),
        (text(BRICK, actions=[{"by": "A", "do": "place", "piece": BRICK}]), "action 1: piece 'r': id is already"),
        (text(BRICK, actions=[{"by": "A", "do": "pull_paper"}]), "needs paper"),
        (text(*[BRICK] * 5001), "limit of 5000"),
        (text(actions=[{"by": "A", "do": "slap"}] * 10_001), "limit of 10000"),
        (" " * (16 * 2**20 + 1), "limit of 16 MB"),
        (text(BRICK | {"size_mm": [0.025, 0.025, 0.05]}), "look like metres"),
        (text(actions=[{"by": "A", "do": "place", "piece": BRICK | {"position_mm": [0, 0, 0.025]}}]), "like metres"),
        (text(BRICK | {"position_mm": [0, 0, "1,250"]}), "such as 12.5, but got '1,250'"),
        (text(BRICK | {"colour": "blue"}), "two spellings"),
        (text(BRICK | {"id": "\x1b[2J"}), "cannot be printed"),
        (text(BRICK, table={"tilt": 3}), "table: unknown key 'tilt'"),
        (text(BRICK).replace('"', "“"), "straight double quotes"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_files_name_the_cause(tmp_path, content, told):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(InputError) as refusal:
        load_scene(tmp_path / "bad.json")
    assert "bad.json: " in str(refusal.value) and told in str(refusal.value)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    save_scene(samples.gate(), tmp_path / "a.json")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_scene(samples.column(), tmp_path / "a.json")
    assert load_scene(tmp_path / "a.json") == samples.gate()
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]


def test_a_dict_loads_as_its_file_would_and_a_block_has_any_colour(tmp_path):
    box = {"id": "b", "kind": "block", "size_mm": np.array([9, 9, 9]), "mass_g": 1, "position_mm": (0, 0, 4.5)}
    for written, color in (("Dark Orange", "#ff8c00"), ("#0F0", "#00ff00"), ([1, 2, 255], "#0102ff"), ("blau", "blue")):
        scene = load_scene({"pieces": [box | {"color": written}]})
        save_scene(scene, tmp_path / "block.json")
        assert scene.pieces[0].color == color and load_scene(tmp_path / "block.json") == scene
    for wrong, cause in (
        ({"color": "tael"}, "did you mean 'teal'"),
        ({"color": [0.5, 0, 0]}, "three whole numbers"),
        ({"kind": "brick", "color": "teal"}, "the choices are: yellow, purple, red, blue, grey$"),
        ({"position_mm": (0, 0, 1)}, "^piece 'b': .* under the table"),
    ):
        with pytest.raises(InputError, match=cause):
            load_scene({"pieces": [box | wrong]})
