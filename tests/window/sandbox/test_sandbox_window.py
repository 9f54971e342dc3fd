import json

import pytest
import shiboken6
from PySide6.QtCore import QPointF, Qt
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QFileDialog, QMessageBox

from turmbau import card, check, load_scene
from turmbau.base.own_set import changed_sizes
from turmbau.base.sizes import ASSUMED
from turmbau.render.orbit import Orbit
from turmbau.scene import samples
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.shell.main_window import MainWindow
from turmbau.window.widgets import plan_dialog
from turmbau.window.widgets.plan_dialog import PlanDialog
from turmbau.window.widgets.shared import Shared


@pytest.fixture
def screen(person):
    return person.open_sandbox()


def click_on(person, screen, point_mm):
    person.click(screen.viewport, screen.viewport.pixel_of(point_mm))
    person.until(lambda: not screen.clock.running)


def test_a_gate_built_by_mouse_turns_a_card_false(person, screen):
    person.click(screen.card_panel.entry)
    person.type("A5")
    person.press("Return")
    [pinned] = screen.card_panel.pinned.widgets

    person.click_button("Games")
    for color, x in (("red", -17), ("blue", 17)):
        person.click(screen.pieces.buttons[color])
        click_on(person, screen, (x, 0, 0))
    assert pinned.title.text().startswith("✓ A5")

    person.click(screen.pieces.buttons["yellow"])
    person.press("t")
    click_on(person, screen, (-5.5, 0, 50))

    report = check(screen.sandbox.scene)
    assert report.stands and report.facts.connected
    assert report.facts.pieces["yellow-1"].touches == ("blue-1", "red-1")
    assert report.facts.pieces["yellow-1"].orientation == "horizontal"
    assert pinned.title.text().startswith("✗ A5")
    assert "yellow 1 touches 1 red brick (red 1)" in pinned.why.text() and "-1" not in pinned.why.text()

    person.press("ctrl+z")
    assert pinned.title.text().startswith("✓ A5")


def test_a_brick_is_dragged_leant_put_back_and_removed(person, screen):
    screen.show_scene(samples.gate())
    view, box = screen.viewport, screen.sandbox
    person.drag(view, view.pixel_of((0, 0, 75)), view.pixel_of((70, 0, 0)))
    person.until(lambda: not screen.clock.running)
    assert box.scene.piece("yellow-1").position_mm == pytest.approx((70, 0, 12.5), abs=4)

    click_on(person, screen, (70, 0, 25))
    person.press("x", "x", "x", "x", "x", "x", "x", "x", "x")
    click_on(person, screen, (30.5, 0, 35))
    assert box.facts.pieces["yellow-1"].orientation == "tilted"
    assert box.facts.pieces["yellow-1"].touches == ("blue-1",)

    before = box.scene.piece("red-1")
    click_on(person, screen, (-18, 0, 50))
    assert box.hand.held.id == "red-1"
    person.press("r", "t", "Escape")
    assert box.scene.piece("red-1").position_mm == pytest.approx(before.position_mm, abs=0.01)
    person.press("Delete")
    assert {piece.id for piece in box.scene.pieces} == {"blue-1", "yellow-1"}


@pytest.mark.long
@pytest.mark.parametrize(
    ("tool", "deed"), [(None, "shook the table"), (Tool.BLOW, "blew"), (Tool.PUSH, "pushed die 9")]
)
def test_the_chosen_player_is_blamed(person, screen, tool, deed):
    screen.show_scene(samples.column(10))
    screen.tools.players.setEditText("<b>=1+1")
    if tool:
        person.click(screen.tools.tool_buttons[tool])
        click_on(person, screen, (0, -8, 136))
    else:
        person.click(screen.tools.shake_button)
    person.until(screen.log.toPlainText)
    assert screen.log.toPlainText().startswith(f"<b>=1+1 {deed}: ")
    fallen = "die 9 and die 10" if tool is Tool.PUSH else f"{len(screen.log.lit)} dice"
    assert screen.viewport.banner.text().endswith(f": {fallen} fell.") and "d10" in screen.log.lit
    assert screen.viewport.banner.textFormat() == Qt.TextFormat.PlainText


def test_the_camera_orbits_pans_and_zooms_and_the_picture_follows(person, screen):
    screen.show_scene(samples.gate())
    view, start = screen.viewport, screen.viewport.camera
    person.drag(view, QPointF(60, 60), QPointF(120, 80))
    assert view.camera.heading_deg < start.heading_deg and view.camera.pitch_deg > start.pitch_deg
    person.drag(view, QPointF(60, 60), QPointF(120, 80), button=2)
    assert view.camera.target_mm != start.target_mm
    person.xdotool("click", 4)
    assert view.camera.distance_mm < start.distance_mm

    color = view.grabFramebuffer().pixelColor(view.pixel_of((-18, -12.5, 20)).toPoint())
    assert color.red() > 2 * max(color.green(), color.blue())


def test_scenes_are_saved_and_opened_and_a_bad_file_changes_nothing(person, screen, tmp_path, monkeypatch):
    good, bad = tmp_path / "gate.json", tmp_path / "bad.json"
    bad.write_text(json.dumps({"format": "turmbau-scene", "version": 1, "pieces": [{"id": "x", "kind": "ball"}]}))
    screen.show_scene(samples.gate())
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(good)])
    person.press("ctrl+s")
    assert load_scene(good) == samples.gate()

    person.press("ctrl+n")
    assert not screen.sandbox.scene.pieces
    for file in (good, bad):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, file=file: (str(file), ""))
        person.press("ctrl+o")
        assert screen.sandbox.scene == samples.gate()
    assert "piece 'x': unknown kind 'ball'" in screen.findChild(QMessageBox).text()


def test_a_pinned_card_lights_its_bricks(person, screen):
    screen.show_scene(samples.gate())
    screen.card_panel.pin(card("A30"))
    spot = screen.viewport.pixel_of((18, -12.5, 0.8)).toPoint()
    person.point_at(screen.tools)
    plain = screen.viewport.grabFramebuffer().pixelColor(spot)
    person.point_at(screen.card_panel.pinned.widgets[0])
    assert screen.viewport.grabFramebuffer().pixelColor(spot).red() > plain.red() + 100


def test_the_rulebooks_tower_takes_at_most_25_gestures(person, screen):
    hand = ["A4", "A15", "A21", "A30", "A33"]
    screen.viewport.look(Orbit((0, 0, 80), 620))
    gestures = 0
    for level, key in enumerate("14422"):
        person.press(key, "l")
        click_on(person, screen, (0, 0, 25 * level))
        gestures += 3
    person.press("3")
    click_on(person, screen, (0, 0, 125))
    gestures += 2
    for key, x in (("3", -60), ("1", 60)):
        person.press(key, "k")
        click_on(person, screen, (x, 0, 0))
        gestures += 3
    assert gestures <= 25 and check(screen.sandbox.scene, hand, deck="green").ok
    leaning = screen.sandbox.scene.piece("red-2").position_mm
    assert leaning == pytest.approx((-50.645, 0, 27.186), abs=1)


def test_keys_alone_build_a_counterweight_with_the_second_hand_and_swap(person, screen):
    box = screen.sandbox
    person.press("3", "Up", "Return", "4", "l", "alt+Right", "Right", "Right", "Right")
    person.until(lambda: "would fall" in screen.hint.text())
    person.press("g", "1", "alt+Left")
    assert "would fall" not in screen.hint.text()
    person.press("Return")
    person.until(lambda: not screen.clock.running)
    assert box.scene.piece("blue-1").position_mm == pytest.approx((15.5, 0, 62.5), abs=0.1)
    assert box.scene.piece("yellow-1").position_mm == pytest.approx((3, 0, 100), abs=0.1)

    person.press("Escape", "c", "Right", "Right", "c")
    assert box.scene.piece("yellow-1").position_mm == pytest.approx((15.5, 0, 62.5), abs=0.1)


def test_pause_step_tilt_and_solve(person, screen):
    box = screen.sandbox
    screen.show_scene(samples.column(5))
    person.press("space")
    screen.tools.tilt.setValue(20)
    paused = box.scene
    person.pause(0.2)
    assert box.scene == paused and box.table.moving
    person.press("period")
    assert box.scene != paused
    person.press("space")
    person.until(screen.log.toPlainText)

    screen.card_panel.pin(card("A21"))
    person.click(screen.card_panel.solve_button)
    person.until(lambda: screen.card_panel.pinned.widgets[0].verdict.holds)


@pytest.mark.long
def test_a_typed_card_shows_its_reading_and_its_solution_a_plan(person, screen, tmp_path, monkeypatch):
    assert not person.button("Building plan")
    screen.card_panel.pin(card("A red brick lies across both yellow ones"))
    person.until(lambda: "Read as: At least 1 red brick rests on both yellow bricks." in person.reads)
    person.click(screen.card_panel.solve_button)
    person.click_button("Building plan")
    dialog = person.until(lambda: screen.findChild(PlanDialog))
    person.until(lambda: "8. " in person.reads)
    assert [each.renderer().isValid() for each in dialog.findChildren(QSvgWidget)] == [True] * 16

    monkeypatch.setattr(plan_dialog, "ask_where_to_save", lambda *_: tmp_path / "plan.html")
    person.button("Save for printing…", dialog).click()
    assert (tmp_path / "plan.html").read_text("utf-8").count("<svg") == 16


def test_impacts_knock_unless_muted_and_a_missing_player_is_no_error(person, screen, monkeypatch):
    speaker, played = person.window.shared.speaker, []
    speaker._player = "/no/such/player"
    start = speaker._start
    monkeypatch.setattr(speaker, "_start", lambda path: played.append(path.read_bytes()[:4]) or start(path))
    for muted in (True, False):
        speaker.muted = muted
        screen.show_scene(samples.staircase(5, 1.3))
        person.until(lambda: not screen.clock.running)
        assert set(played) == (set() if muted else {b"RIFF"})


def test_wood_is_the_table_of_ones_own_set(qt):
    window = MainWindow(Shared(qt, sizes=changed_sizes({"table_friction": 0.37}, ASSUMED)))
    window.start_screen.buttons["sandbox"].click()
    tools = window.sandbox_screen.tools
    shown = tools.surface.currentText(), tools.table.friction
    shiboken6.delete(window)
    assert shown == ("Wood", 0.37)
