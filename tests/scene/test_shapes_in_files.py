import json
import pickle

import msgspec
import numpy as np
import pytest
from builders import STORED

import turmbau
from turmbau import InputError, Place, Scene, Throw, load_scene, save_scene, turn
from turmbau.base.records import build
from turmbau.base.sizes import ASSUMED
from turmbau.scene.file import scene_from_json, scene_to_json
from turmbau.scene.shapes.parts import CORNER_SIGNS

TETRAHEDRON = [[0, 0, 0], [40, 0, 0], [0, 40, 0], [0, 0, 40]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
BARS = [(CORNER_SIGNS * (30, 10, 10) + (30, 0, 10)).tolist(), (CORNER_SIGNS * (10, 10, 20) + (10, 0, 40)).tolist()]
ROUNDED_SET = msgspec.structs.replace(ASSUMED, die_style="rounded", brick_edge_radius_mm=1.0)


def typed(version=4, sizes=ASSUMED, shapes=None, **keys):
    piece = {"id": "p", "kind": "block", "mass_g": 5, "position_mm": [0, 0, 50]} | keys
    record = {"format": "turmbau-scene", "version": version, "pieces": [piece], "shapes": shapes}
    return scene_from_json(json.dumps(record), sizes).pieces[0]


def pebble(id, seed, corners=30, **keys):
    points = np.random.default_rng(seed).normal(size=(corners, 3))
    return turmbau.convex(id, points / np.linalg.norm(points, axis=1, keepdims=True) * (20, 15, 10), 7, **keys)


def every_kind():
    own = {"friction": 0.3, "bounce": 0.9, "center_of_mass_mm": (0.1, 0, -1), "rotation": turn((1, 2, 3), 40)}
    return [
        turmbau.block("soft", (20, 30, 40), 9, (0, 0, 50), edge_radius_mm=1 / 3, inertia_g_mm2=(900, 800, 700), **own),
        turmbau.cylinder("log", 10 / 3, 40, 5, (100, 0, 50), color="teal", **own),
        turmbau.ball("ball", 7.7, 5, (200, 0, 50), spin_rad_s=(1, 2, 3), **own),
        pebble("pebble", 1, position_mm=(300, 0, 50), **own),
        turmbau.compound("l", BARS, 20, (400, 0, 50), **own),
        *(turmbau.die(style, (100 * at, 99, 8), style=style) for at, style in enumerate(("rounded", "cut_corners"))),
        turmbau.die("casino", (0, 200, 8), style="casino", friction=0),
        turmbau.brick("red", "red", (0, 300, 25), bounce=0),
    ]


@pytest.mark.parametrize("sizes", [ASSUMED, ROUNDED_SET])
def test_every_shape_comes_back_bit_for_bit_with_any_set(sizes):
    scene = Scene(every_kind())
    text = scene_to_json(scene)
    again = scene_from_json(text, sizes)
    assert again == scene and scene_to_json(again) == text


def test_the_stored_file_with_every_shape_opens_whole():
    scene = load_scene(STORED / "scene-4-shapes.json")
    assert scene_from_json(scene_to_json(scene)) == scene
    volumes = {id: scene.piece(id).solid.volume_mm3 for id in ("ball", "l", "cup", "bridge")}
    cup_mm3 = 3 * np.sin(np.pi / 3) * (34**2 * 50 - 30**2 * 46)
    assert volumes == pytest.approx({"ball": 4 / 3 * np.pi * 7.7**3, "l": 40_000, "cup": cup_mm3, "bridge": 6 * 35**3})
    soft = scene.piece("soft")
    assert (soft.edge_radius_mm, soft.friction, soft.bounce, soft.inertia_g_mm2) == (1 / 3, 0.3, 0.9, (900, 800, 700))
    assert scene.actions[0].piece.shape is scene.piece("bridge").shape


def test_shapes_survive_a_saved_game_and_the_way_to_a_worker():
    scene = Scene(every_kind())
    assert build(Scene, json.loads(msgspec.json.encode(scene))) == scene
    sent = pickle.loads(pickle.dumps(scene))
    assert sent == scene and sent.piece("l").solid is scene.piece("l").solid


def test_a_polyhedron_is_stored_once_and_printed_in_short():
    first, second, third, fourth = (pebble(id, 2, 300, position_mm=(0, 0, 50)) for id in "abcd")
    actions = [Place(by="A", piece=third), Throw(by="A", piece=fourth, velocity_mm_s=(1.0, 0.0, 0.0))]
    scene = Scene([first, second, pebble("other", 3)], actions)
    text = scene_to_json(scene)
    assert list(json.loads(text)["shapes"]) == ["shape_1", "shape_2"] and text.count("parts_mm") == 2
    assert scene_from_json(text) == scene
    assert len(repr(first)) < 500 and "300 points" in repr(first)


def test_a_scene_that_could_not_be_opened_again_is_not_saved(tmp_path, monkeypatch):
    small = Scene([turmbau.die("d", (0, 0, 8))])
    save_scene(small, tmp_path / "a.json")
    monkeypatch.setattr("turmbau.scene.file.MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="the limit is"):
        save_scene(Scene([pebble("p", 1)]), tmp_path / "a.json")
    assert load_scene(tmp_path / "a.json") == small


def test_typed_shapes_are_those_of_the_builders():
    at = (0, 0, 50)
    assert typed(shape="Cylinder", radius_mm="7,5", height_mm=40) == turmbau.cylinder("p", 7.5, 40, 5, at)
    assert typed(shape="ball", radius_mm=8) == turmbau.ball("p", 8, 5, at)
    assert typed(shape={"vertices_mm": TETRAHEDRON}) == turmbau.convex("p", TETRAHEDRON, 5, at)
    assert typed(shape={"Vertices_mm": [["0", 0, 0], *TETRAHEDRON]}, position_mm=None).position_mm == (10, 10, 10)
    assert typed(shape="My L", shapes={"my l": {"parts_mm": BARS}}) == turmbau.compound("p", BARS, 5, at)
    assert typed(shape={"vertices_mm": BARS[0]}) == turmbau.block("p", (60, 20, 20), 5, at)
    assert typed(kind="die", mass_g=None, style="cut corners") == turmbau.die("p", at, style="cut_corners")
    loaded = typed(size_mm=[9, 9, 9], centre_of_mass_mm=[0, 0, -1], inertia_g_mm2=[[60, 1, 0], [1, 60, 0], [0, 0, 70]])
    assert (loaded.center_of_mass_mm, loaded.inertia_g_mm2) == ((0, 0, -1), (60, 60, 70, 1, 0, 0))


@pytest.mark.parametrize("keys", [{"kind": "die"}, {"kind": "brick", "color": "red"}])
def test_only_a_typed_piece_of_a_new_file_has_the_sets_edges(keys):
    assert typed(4, ROUNDED_SET, **keys).edge_radius_mm > 0
    assert typed(3, ROUNDED_SET, **keys).is_sharp_box
    assert typed(4, ROUNDED_SET, size_mm=[20, 20, 20], **keys).is_sharp_box
    cut_set = msgspec.structs.replace(ASSUMED, die_style="cut_corners")
    assert typed(4, cut_set, edge_radius_mm=3, **keys).edge_radius_mm == 3


def skinned(**keys):
    return {"shape": {"parts_mm": [TETRAHEDRON], "vertices_mm": TETRAHEDRON, "triangles": FACES} | keys}


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"shape": "cilinder"}, "did you mean 'cylinder'"),
        ({"shape": 7}, "unknown shape 7"),
        ({"shape": "cylinder", "radius_mm": 5}, "height_mm is missing"),
        ({"shape": "ball", "radius_mm": "big"}, "radius_mm: expected a number"),
        ({"shape": "ball", "radius_mm": 5, "size_mm": [10, 10, 10]}, "either size_mm or radius_mm"),
        ({"shape": "ball", "radius_mm": 5, "height_mm": 5}, "unknown key 'height_mm'"),
        ({"radius_mm": 5}, "radius_mm needs the shape"),
        ({"kind": "die", "shape": "ball"}, "only a block"),
        ({"kind": "die", "style": "round"}, "did you mean 'rounded'"),
        ({"shape": {}}, "parts_mm is missing"),
        ({"shape": {"vertexes_mm": TETRAHEDRON}}, "did you mean 'vertices_mm'"),
        ({"shape": {"vertices_mm": [[0, 0], *TETRAHEDRON]}}, r"vertices_mm\[0\]: expected a list of length 3"),
        ({"shape": {"vertices_mm": [[0, 0, float("nan")], *TETRAHEDRON]}}, "must be a number"),
        ({"shape": {"vertices_mm": TETRAHEDRON}, "size_mm": [40, 40, 50]}, "measures 40 × 40 × 40"),
        ({"shapes": {"ball": {"vertices_mm": TETRAHEDRON}}}, "shapes: ball: a shape of that name exists"),
        ({"shapes": [1]}, "shapes: expected an object"),
        (skinned(triangles=[*FACES[1:], [0, 2, 4]]), "three indices"),
        (skinned(triangles=[*FACES[1:], [0, 2, -1]]), "three indices"),
        (skinned(triangles=FACES[1:]), "closed surface"),
        (skinned(triangles=[face[::-1] for face in FACES]), "counter-clockwise"),
        (skinned(triangles=[]), "triangles is missing"),
        (skinned(vertices_mm=(np.array(TETRAHEDRON) * 1.1).tolist()), "not the surface of parts_mm"),
    ],
)
def test_a_badly_typed_shape_is_refused_with_the_cause(keys, told):
    with pytest.raises(InputError, match=told):
        typed(**keys)
