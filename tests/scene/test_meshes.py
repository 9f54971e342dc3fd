import json
import struct

import numpy as np
import pytest
import trimesh
from builders import seeds
from hypothesis import given, settings
from mesh_samples import bar, bowl, cup, saved
from trimesh.util import concatenate

from turmbau import InputError, Scene, block, load_scene, mesh, save_scene, turn
from turmbau.scene import mesh_file
from turmbau.scene.rotations import axes
from turmbau.scene.shapes.polyhedra import MOST_CORNERS
from turmbau.scene.shapes.volumes import hull_volume, joined, volume_within

L_CORNERS = [(60, 0), (60, 20), (20, 20), (20, 60), (0, 60), (0, 0)]
L_AS_POLYGONS = "\n".join(
    [
        "mtllib missing.mtl\no Würfel # remark\nusemtl wood\nvt 0 0\nvn 0 0 1",
        *(f"v {x} {y} {z} 0.5 0.5 0.5" for y in (0, 20) for x, z in L_CORNERS),
        "f 1/1/1 2/1/1 3/1/1 \\\n 4/1/1 5/1/1 6/1/1\nf -1//1 -2//1 -3//1 -4//1 -5//1 -6//1",
        *(f"f {at + 1} {at + 7} {(at + 1) % 6 + 7} {(at + 1) % 6 + 1}" for at in range(6)),
    ]
)
BOX = bar((0, 0, 0), (40, 30, 20))


def inertia_of(piece):
    rows = np.array(axes(piece.mass_frame.rotation))
    return piece.mass_g * rows.T @ np.diag(piece.mass_frame.gyration_mm2) @ rows


def colliding(piece):
    return joined([hull_volume(part.corners + piece.position_mm) for part in piece.solid.parts])


def assert_true_to(piece, original):
    assert piece.solid.volume_mm3 == pytest.approx(original.volume, rel=1e-5)
    assert piece.position_mm == pytest.approx(original.center_mass, abs=1e-4)
    expected = original.moment_inertia * piece.mass_g / original.mass
    assert inertia_of(piece) == pytest.approx(expected, abs=1e-5 * expected.trace())


def assert_an_l(piece):
    assert (piece.solid.volume_mm3, *piece.position_mm) == pytest.approx((40_000, 22, 10, 22), rel=1e-5)
    assert trimesh.Trimesh(*piece.solid.skin, process=False).area == pytest.approx(8800, rel=1e-5)
    assert len(piece.solid.parts) == 2 and colliding(piece).volume() == pytest.approx(40_000, rel=1e-4)


def inverted(shell):
    return trimesh.Trimesh(shell.vertices, shell.faces[:, ::-1], process=False)


@pytest.mark.parametrize(
    ("name", "options"), [("a.stl", {}), ("b.STL", {"file_type": "stl_ascii"}), ("ö c.obj", {}), ("d.glb", {})]
)
def test_a_cup_stays_hollow_and_has_its_true_mass_in_every_format(tmp_path, name, options):
    original = cup().apply_transform(trimesh.transformations.rotation_matrix(0.7, (1, 2, 3), (90, 0, 20)))
    piece = mesh("cup", saved(original, tmp_path / name, **options), 80)
    assert_true_to(piece, original)
    assert len(piece.solid.parts) == 24 + 1
    assert colliding(piece).volume() == pytest.approx(original.volume, rel=5e-4)


def test_a_scene_holds_the_mesh_itself(tmp_path):
    path = saved(cup(), tmp_path / "cup.stl")
    scene = Scene([mesh("cup", path, 80, position_mm=(5, 0, 90), rotation=turn((1, 0, 0), 30), color="teal", bounce=0)])
    assert mesh("cup", path, 80).shape == scene.pieces[0].shape
    save_scene(scene, tmp_path / "scene.json")
    path.unlink()
    assert load_scene(tmp_path / "scene.json") == scene


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "most_parts"),
    [
        (lambda: bowl(sections=24, rings=6), 160),
        (lambda: trimesh.creation.torus(30, 10, 64, 16), 40),
        (lambda: trimesh.creation.annulus(20, 25, 60, 200), 40),
    ],
)
def test_what_collides_is_within_a_tenth_of_a_millimetre_of_a_curved_mesh(tmp_path, make, most_parts):
    original = make()
    piece = mesh("m", saved(original, tmp_path / "m.stl"), 50)
    assert_true_to(piece, original)
    assert len(piece.solid.parts) <= most_parts
    hulls = [trimesh.convex.convex_hull(part.corners + piece.position_mm) for part in piece.solid.parts]
    planes = [(hull.face_normals, (hull.face_normals * hull.triangles[:, 0]).sum(axis=1)) for hull in hulls]
    points, faces = trimesh.sample.sample_surface(original, 1500, seed=0)

    def are_in_a_part(lift_mm):
        lifted = points + lift_mm * original.face_normals[faces]
        return np.any([(lifted @ normals.T < offsets + 2e-3).all(axis=1) for normals, offsets in planes], axis=0)

    assert are_in_a_part(-0.01).all() and not are_in_a_part(0.12).any()


@pytest.mark.slow
@settings(max_examples=6)
@given(seeds)
def test_a_random_heap_of_boxes_is_split_exactly(tmp_path_factory, seed):
    rng = np.random.default_rng(seed)
    boxes = [trimesh.creation.box(rng.uniform(10, 50, 3)).apply_translation(rng.uniform(-4, 4, 3)) for _ in range(3)]
    boxes[0].apply_transform(trimesh.transformations.rotation_matrix(rng.uniform(0, 3), rng.normal(size=3)))
    whole = joined([volume_within(box.vertices, box.faces) for box in boxes])
    piece = mesh("heap", saved(concatenate(boxes), tmp_path_factory.mktemp("heap") / "heap.stl"), 9)
    assert piece.solid.volume_mm3 == pytest.approx(whole.volume(), rel=1e-4)
    assert colliding(piece).volume() == pytest.approx(whole.volume(), rel=5e-3)


def test_a_few_triangles_that_cross_do_no_harm(tmp_path):
    ring = trimesh.creation.torus(30, 10, 12, 8)
    ring.vertices[0] += 1.1 * (ring.vertices[1] - ring.vertices[0])
    piece = mesh("ring", saved(ring, tmp_path / "ring.stl"), 9)
    assert colliding(piece).volume() == pytest.approx(ring.volume, rel=5e-3)


@pytest.mark.slow
def test_a_fine_convex_mesh_is_one_part_with_few_corners(tmp_path):
    original = trimesh.creation.icosphere(4, 40)
    piece = mesh("globe", saved(original, tmp_path / "globe.stl"), 50)
    assert_true_to(piece, original)
    (part,) = piece.solid.parts
    assert len(part.corners) <= MOST_CORNERS
    assert part.reach(original.vertex_normals) == pytest.approx(40, abs=0.3)


@pytest.mark.parametrize(("unit", "mm"), [("mm", 1), ("CM", 10), ("metres", 1000), ("in", 25.4), ("inches", 25.4)])
def test_a_box_in_any_unit_is_a_block(tmp_path, unit, mm):
    piece = mesh("b", saved(BOX.copy().apply_scale(1 / mm), tmp_path / "b.stl"), 9, unit)
    assert piece.is_sharp_box and piece.size_mm + piece.position_mm == pytest.approx((40, 30, 20, 20, 15, 10))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_files_as_people_save_them(tmp_path, encoding):
    (tmp_path / "l.obj").write_bytes(L_AS_POLYGONS.replace("\n", "\r\n").encode(encoding))
    assert_an_l(mesh("l", tmp_path / "l.obj", 9))
    facets = BOX.export(file_type="stl_ascii").partition("\n")[2].upper().replace(".", ",")
    facets = facets.replace("NORMAL 0,0", "NORMAL -1,#IND")
    (tmp_path / "b.stl").write_bytes(f"solid Vertex Würfel\n{facets}".replace("\n", "\r\n").encode(encoding))
    assert mesh("b", tmp_path / "b.stl", 9) == block("b", (40, 30, 20), 9, (20, 15, 10))


def test_binary_stl_files_as_programs_save_them(tmp_path):
    data = BOX.export(file_type="stl")
    doubled = data[:80] + struct.pack("<I", 13) + data[84:] + data[84:134]
    for variant in (b"solid x" + data[7:], data + b"\0\r\n", data[:80] + bytes(4) + data[84:], doubled):
        (tmp_path / "b.stl").write_bytes(variant)
        assert mesh("b", tmp_path / "b.stl", 9) == block("b", (40, 30, 20), 9, (20, 15, 10))


@pytest.mark.parametrize("flipped_share", [0, 0.5, 1])
@pytest.mark.parametrize(
    "shells",
    [
        [((0, 0, 0), (60, 20, 20)), ((0, 0, 20), (20, 20, 60))],
        [((0, 0, 0), (60, 20, 20)), ((0, 0, 0), (20, 20, 60))],
        [((0, 0, 0), (20, 20, 20)), ((20, 0, 0), (60, 20, 20)), ((0, 0, 20), (20, 20, 60))],
    ],
    ids=["touching", "overlapping", "sharing faces"],
)
def test_shells_of_any_winding_make_one_body(tmp_path, shells, flipped_share):
    soup = concatenate([bar(*ends) for ends in shells])
    flipped = np.random.default_rng(1).random((len(soup.faces), 1)) < flipped_share
    soup.faces = np.where(flipped, soup.faces[:, ::-1], soup.faces)
    assert_an_l(mesh("l", saved(soup, tmp_path / "l.stl"), 9))


def test_a_seam_whose_sides_differ_in_the_last_digit_is_closed(tmp_path):
    corners = BOX.triangles.reshape(-1, 3) + np.random.default_rng(0).uniform(-2e-5, 2e-5, (36, 3))
    loose = trimesh.Trimesh(corners, np.arange(36).reshape(-1, 3), process=False)
    assert mesh("b", saved(loose, tmp_path / "b.obj"), 9).solid.volume_mm3 == pytest.approx(24_000, rel=1e-5)


def test_a_shell_within_another_is_a_hollow_if_it_faces_inwards(tmp_path):
    inner, strut = bar((5, 5, 5), (25, 25, 15)), bar((10, 10, 2), (14, 14, 18))
    hollow = concatenate([BOX, inverted(inner)])
    for variant in (hollow, inverted(hollow)):
        piece = mesh("h", saved(variant, tmp_path / "h.stl"), 9)
        assert_true_to(piece, hollow)
        assert len(piece.solid.parts) == 6
    assert mesh("h", saved(concatenate([BOX, inner]), tmp_path / "h.stl"), 9).is_sharp_box
    propped = mesh("h", saved(concatenate([hollow, strut]), tmp_path / "h.stl"), 9)
    assert propped.solid.volume_mm3 == pytest.approx(hollow.volume + 4 * 4 * 10, rel=1e-5)


def with_description(data, change):
    length = int.from_bytes(data[12:16], "little")
    description = json.loads(data[20 : 20 + length])
    change(description)
    text = json.dumps(description).encode()
    text += b" " * (-len(text) % 4)
    rest = struct.pack("<I", len(text)) + b"JSON" + text + data[20 + length :]
    return data[:8] + struct.pack("<I", 12 + len(rest)) + rest


def test_the_nodes_of_a_glb_place_its_meshes_and_its_textures_may_be_missing(tmp_path):
    scene = trimesh.Scene()
    scene.graph.update("group", matrix=np.diag([0.02, 0.02, 0.02, 1]))
    for name, matrix in (("foot", np.diag([3.0, 1, 1, 1])), ("post", np.diag([1.0, 1, -2, 1]))):
        matrix[2, 3] = 3 if name == "post" else 0
        scene.add_geometry(bar((0, 0, 0), (1, 1, 1)), node_name=name, parent_node_name="group", transform=matrix)
    textured = {"images": [{"uri": "gone.png"}], "textures": [{"source": 0}]}
    (tmp_path / "l.glb").write_bytes(with_description(scene.export(file_type="glb"), lambda it: it.update(textured)))
    assert_an_l(mesh("l", tmp_path / "l.glb", 9, unit="m"))


def stl(shell):
    return shell.export(file_type="stl")


GLB = BOX.export(file_type="glb")
FOLDED = trimesh.creation.icosphere(1, 40)
FOLDED.vertices[FOLDED.vertices[:, 2] > 30, 2] -= 90
SHEET = b"v 0 0 0\nv 30 0 9\nv 0 30 9\nf 1 2 3\n"


@pytest.mark.parametrize(
    ("name", "data", "told"),
    [
        ("a.ply", b"ply", "must end in .stl, .obj or .glb"),
        ("a.stl", None, "cannot be read"),
        ("a.stl", b"", "is empty"),
        ("a.stl", bytes(84), "holds no triangles"),
        ("a.stl", b"solid a\nendsolid a\n", "holds no triangles"),
        ("a.stl", b"<html>Not found</html>", "not an STL file"),
        ("a.stl", bytes(10), "cut off"),
        ("a.stl", stl(BOX)[:-30], "cut off"),
        ("a.stl", BOX.export(file_type="stl_ascii")[:-200].encode(), "cut off"),
        ("a.stl", BOX.export(file_type="stl_ascii").replace("40.0", "x", 1).encode(), "not a sound STL"),
        ("a.stl", stl(BOX)[:96] + struct.pack("<f", np.nan) + stl(BOX)[100:], "not a finite number"),
        ("a.stl", stl(trimesh.Trimesh(BOX.vertices, BOX.faces[1:])), "not closed: 3 edges are open, one at"),
        ("a.stl", stl(bar((0, 0, 0), (0.04, 0.03, 0.02))), r'0\.04 × 0\.03 × 0\.02 mm.* fit with unit="m"$'),
        ("a.stl", stl(bar((0, 0, 0), (2, 1, 0.5))), 'unit="cm" and unit="in"'),
        ("a.stl", stl(bar((0, 0, 0), (4e4, 3e4, 2e4))), "from 1 mm to 2 m$"),
        ("a.stl", stl(concatenate([BOX, bar((41, 0, 0), (50, 9, 9))])), "2 pieces that do not touch"),
        ("a.stl", stl(FOLDED), "crosses itself"),
        ("a.obj", b"# nothing\nv 0 0 0\n", "holds no triangles"),
        ("a.obj", SHEET, "not closed"),
        ("a.obj", SHEET + b"f 3 2 1", "encloses nothing"),
        ("a.obj", SHEET.replace(b"9", b"0"), "it is flat"),
        ("a.obj", SHEET + b"f 1 2", "line 5 is broken: 'f 1 2'"),
        ("a.obj", SHEET + b"f 1 2 4", "does not have"),
        ("a.obj", SHEET + b"f 0 1 2", "does not have"),
        ("a.obj", SHEET.replace(b"30", b"1e999"), "not a finite number"),
        ("a.obj", stl(BOX), "not a text file"),
        ("a.glb", GLB[:-40], "not a sound GLB"),
        ("a.glb", stl(BOX), "not a sound GLB"),
        ("a.glb", with_description(GLB, lambda it: it["buffers"][0].update(uri="a.bin")), "not a sound GLB"),
        ("a.glb", with_description(GLB, lambda it: it.update(extensionsUsed=["KHR_draco_mesh_compression"])), "compr"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_mesh_is_refused_with_the_cause(tmp_path, name, data, told):
    (tmp_path / "a.bin").write_bytes(GLB[28 + int.from_bytes(GLB[12:16], "little") :])
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: .*{told}"):
        mesh("m", tmp_path / name, 9)


@pytest.mark.parametrize("suffix", mesh_file.SUFFIXES)
def test_too_many_triangles_or_parts_are_refused(tmp_path, monkeypatch, suffix):
    path = saved(cup(), tmp_path / f"cup{suffix}")
    monkeypatch.setattr("turmbau.scene.shapes.splitting.MOST_PARTS", 5)
    with pytest.raises(InputError, match="more than 5 convex parts"):
        mesh("m", path, 9)
    monkeypatch.setattr(mesh_file, "MOST_READ_TRIANGLES", 100)
    with pytest.raises(InputError, match="limit of 100 triangles"):
        mesh("m", path, 9)


def test_bad_arguments_are_refused(tmp_path):
    path = saved(BOX, tmp_path / "b.stl")
    for arguments, told in (((path, 9, "ft"), "mm, cm, m, in"), ((BOX, 9), "from a path"), ((path, -1), "mass_g")):
        with pytest.raises(InputError, match=told):
            mesh("m", *arguments)
