"""Toys, shapes of any size and a user's own mesh, through the real window."""

import json
import math

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from turmbau import card, load_scene, save_scene
from turmbau.games.autosave import sandbox_autosave
from turmbau.geometry.posing import solids_of
from turmbau.render.orbit import Orbit
from turmbau.scene import samples
from turmbau.window.sandbox.mesh_dialog import MeshDialog


@pytest.fixture
def screen(person):
    return person.open_sandbox()


def click_on(person, screen, point_mm):
    person.click_at(screen, point_mm)
    person.until_calm(screen)


def add(person, screen, name, point_mm):
    person.click(screen.pieces.buttons[name])
    click_on(person, screen, point_mm)
    person.press("Escape")
    return screen.sandbox.scene.pieces[-1]


def save_as(monkeypatch, file):
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(file)])
    return file


def build_an_arch(person, screen):
    """Of seven stones, on a centring that is then taken out."""
    x, y, _ = add(person, screen, "centring", (-130, -60, 0)).position_mm
    for number in (0, 6, 1, 5, 2, 4, 3):
        angle = math.pi * (number + 0.5) / 7
        add(person, screen, "arch_stone", (x + 68 * math.cos(angle), y - 10, 68 * math.sin(angle)))
    person.point_at(screen.viewport, screen.viewport.pixel_of((x, y - 22, 30)))
    person.press("Delete")
    person.until_calm(screen)


def build_a_temple(person, screen):
    """Four round pillars, under a beam, the toy box's arch and two gables."""
    for y, lintel, height_mm in ((130, "beam", 175), (20, "arch", 210)):
        for x in (40, 145):
            add(person, screen, "pillar", (x, y, 0))
        x, y, _ = add(person, screen, lintel, (92, y, 0)).position_mm
        add(person, screen, "gable", (x, y, height_mm))


@pytest.mark.long
def test_an_arch_and_a_temple_get_the_same_verdict_and_blame_from_the_command_line(
    person, screen, turmbau_command, tmp_path, monkeypatch
):
    box = screen.sandbox
    screen.viewport.look(Orbit((0, 0, 110), 1000, heading_deg=82, pitch_deg=30))
    build_an_arch(person, screen)
    build_a_temple(person, screen)
    built, verdict = box.scene, screen.stability.text()
    assert len(built.pieces) == 15 and not screen.log.collapses
    assert sorted(solids_of(built.pieces).tops)[-1] == pytest.approx(280, abs=0.5)

    screen.tools.players.setEditText("Ada")
    screen.pieces.own.masses["ball"].setValue(500)
    person.press("v", "space")
    view = screen.viewport
    person.drag(view, view.pixel_of((-150, -150, 0)), view.pixel_of((78, 54, 0)))
    person.press("period")
    rolling = save_as(monkeypatch, tmp_path / "rolling.json")
    person.press("ctrl+s", "space")
    [collapse] = person.until(lambda: screen.log.collapses, seconds=120)
    last = save_as(monkeypatch, tmp_path / "last.json")
    person.click_button("Save the last move…")

    fallen = {id: cause.by for id, cause in collapse.causes.items()}
    assert screen.log.toPlainText().startswith(f"Ada rolled a ball: {len(fallen)} pieces fell.")
    assert {built.pieces[6].id, built.pieces[-1].id} <= fallen.keys()  # the keystone and a gable
    assert rolling.read_text() == last.read_text()
    assert json.loads(turmbau_command("simulate", last, "--json").stdout)["fallen"] == fallen
    report = json.loads(turmbau_command("check", last, "--json").stdout)
    assert report["stands"] and verdict.startswith(f"It stands up to a tilt of {report['tilt_margin_deg']:.1f}°")


def enter(person, field, text):
    person.click(field, QPoint(20, 10))
    person.press("ctrl+a")
    person.type(text)
    person.press("Return")


def test_a_piece_keeps_its_shape_and_material_through_pick_up_undo_and_the_autosave(person, screen):
    box, pieces = screen.sandbox, screen.pieces
    person.press("7")
    for field, text in ((pieces.own.sides[2], "7,5"), (pieces.own.edge_radius, "2.5"), (pieces.friction, "0.8")):
        enter(person, field, text)
    click_on(person, screen, (0, 0, 0))
    person.press("Escape")
    [placed] = box.scene.pieces
    assert (placed.size_mm, placed.edge_radius_mm, placed.friction, placed.bounce) == ((100, 40, 7.5), 2.5, 0.8, None)

    click_on(person, screen, (0, 0, 7.5))
    enter(person, pieces.bounce, "0.9")
    click_on(person, screen, (60, 0, 0))
    [moved] = load_scene(sandbox_autosave()).pieces
    assert (moved.solid, moved.friction, moved.bounce) == (placed.solid, 0.8, 0.9) and pieces.bounce.number is None
    person.press("ctrl+z")
    assert box.scene.pieces == (placed,)


def test_a_size_takes_either_decimal_mark_in_german_too_and_enter_gives_the_keys_back(person, screen):
    person.choose_language("de")
    screen = person.window.sandbox_screen
    person.press("7")
    for field, text in zip(screen.pieces.own.sides, ("7.5", "12,25"), strict=False):
        enter(person, field, text)
    person.press("7")
    assert screen.sandbox.hand.held.size_mm == (7.5, 12.25, 10) and screen.viewport.hasFocus()


def drop(person, screen, *files):
    """On the view, from where it must find its way."""
    data, place = QMimeData(), screen.viewport.mapTo(person.window, QPoint(100, 100))
    data.setUrls([QUrl.fromLocalFile(file) for file in files])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for event in (QDragEnterEvent(place, *how), QDropEvent(QPointF(place), *how)):
        QApplication.sendEvent(person.window.windowHandle(), event)


@pytest.mark.filterwarnings("ignore:Function.*QDragEnterEvent")  # its successor is not in the oldest Qt allowed
def test_a_dropped_scene_opens_a_mesh_comes_to_hand_and_the_rest_is_refused(person, screen, tmp_path):
    save_scene(samples.gate(), scene := tmp_path / "gate.json")
    drop(person, screen, scene)
    person.until(lambda: screen.document.file == scene)
    for name in ("notes.txt", "broken.json"):
        (tmp_path / name).write_text("{")
    refused = {"notes.txt": ["notes.txt"], "broken.json": ["broken.json"], "one file": [scene] * 2, "Only a": ["."]}
    for reason, names in refused.items():
        drop(person, screen, *(tmp_path / name for name in names))
        assert reason in person.until(lambda: person.question).text()
        person.question.accept()
    (mesh := tmp_path / "WEDGE.OBJ").write_text(
        "v 0 0 0\nv 60 0 0\nv 0 40 0\nv 0 0 20\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"
    )
    drop(person, screen, mesh)
    person.until(lambda: screen.findChild(MeshDialog)).load_button.click()
    assert person.until(lambda: screen.sandbox.hand.held).size_mm == pytest.approx((60, 40, 20))
    assert len(screen.sandbox.scene.pieces) == 3


def test_a_mesh_is_refused_in_the_wrong_unit_and_then_taken_with_its_mass(person, screen, tmp_path, monkeypatch):
    file = tmp_path / "wedge.obj"
    file.write_text("v 0 0 0\nv .06 0 0\nv 0 .04 0\nv 0 0 .02\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(file), ""))
    person.click_button("Any size")
    person.click_button("A shape from a file…")
    dialog = screen.findChild(MeshDialog)
    dialog.load_button.click()
    assert not dialog.load_button.isEnabled()
    assert "wedge.obj: it measures" in person.until(dialog.refusal.text)

    dialog.unit.setCurrentText("m")
    dialog.mass.setValue(12)
    dialog.load_button.click()
    held = person.until(lambda: screen.sandbox.hand.held)
    assert (*held.size_mm, held.mass_g) == pytest.approx((60, 40, 20, 12))
    person.choose_language("de")
    assert person.window.sandbox_screen.pieces.sample("mesh").solid is held.solid


@pytest.mark.filterwarnings("ignore:Function.*QDragEnterEvent")  # its successor is not in the oldest Qt allowed
def test_a_dropped_scene_asks_about_unsaved_cards_as_open_does(person, screen, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(
        QMessageBox, "question", lambda *about: asked.append(about[2]) or QMessageBox.StandardButton.Cancel
    )
    save_scene(samples.gate(), scene := tmp_path / "gate.json")
    screen.card_panel.pin(card("A30"))
    drop(person, screen, scene)
    person.until(lambda: asked)
    assert asked == ["Save your build first?"]
    assert screen.card_panel.cards == [card("A30")]
    assert not screen.sandbox.scene.pieces
