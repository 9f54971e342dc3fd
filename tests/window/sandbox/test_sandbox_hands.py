import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from turmbau.scene import samples
from turmbau.scene.actions import Blow, PullPaper, Push, Slap, Throw


@pytest.fixture
def screen(person):
    screen = person.open_sandbox()
    screen.show_scene(samples.gate())
    return screen


def test_each_tool_takes_its_direction_and_strength_from_a_stroke(person, screen, monkeypatch):
    view, done = screen.viewport, []
    monkeypatch.setattr(screen.sandbox, "act", done.append)
    for key, end_x in (("p", -30), ("p", -60), ("b", -60), ("w", -60), ("h", -60), ("o", -60)):
        person.press(key)
        person.drag(view, view.pixel_of((-18, -12.5, 30)), view.pixel_of((end_x, -12.5, 30)))
    assert [type(action) for action in done] == [Push, Push, Blow, Throw, Slap, PullPaper]
    gentle, hard, blow, throw, slap, pull = done
    assert hard.target == "red-1" and hard.velocity_mm_s[0] < 2 * gentle.velocity_mm_s[0] < 0
    assert [each.heading_deg for each in (blow, slap, pull)] == pytest.approx([180] * 3, abs=3)
    assert throw.piece.position_mm[:2] == pytest.approx((-18, -12.5), abs=1) and throw.velocity_mm_s[0] < -400


def test_letters_stay_text_in_every_field_until_esc_or_a_click(person, screen):
    box, tools, entry = screen.sandbox, screen.tools, screen.card_panel.entry
    person.click(entry)
    person.type("A5")
    person.press("Return", "Up", "F2")
    person.type("s 1")
    assert entry.text() == "s 1" and "Esc" in screen.hint.text()

    person.click(tools.players, QPoint(100, 12))
    person.press("Return", "Left")
    person.type("js")
    assert tools.player == "Player js1"

    person.click(tools.tilt, QPoint(60, 10))
    person.press("Up", "s", "Down", "j")
    person.until(lambda: not screen.clock.running)
    assert tools.tilt.hasFocus() and box.scene == samples.gate() and not box.hand.held

    person.press("Escape", "1")
    assert box.hand.held.color == "yellow"
    person.press("Escape")
    for way_back in (lambda: person.click(screen.viewport, QPoint(60, 400)), lambda: person.click(tools.slow_button)):
        person.click(entry)
        way_back()
        assert screen.viewport.hasFocus()


def test_no_id_is_shown_and_a_blame_line_lights_its_pieces(person, screen):
    view = screen.viewport
    person.point_at(view, view.pixel_of((0, -12.5, 62)))
    person.until(lambda: "tilt" in screen.stability.text())
    assert screen.hint.text().startswith("yellow 1: horizontal, topmost; touches blue 1 and red 1")
    person.press("Return", "Escape")
    person.until(lambda: not screen.clock.running)
    person.click(view, view.pixel_of((-18, -12.5, 20)))
    person.press("Delete")
    person.until(screen.log.toPlainText)
    shown = [screen.log.toPlainText(), *(each.text() for each in screen.findChildren(QLabel))]
    assert shown[0] == "Player 1 took red 1 away: yellow 1 fell."
    assert [text for text in shown if re.search(r"[a-z]-\d", text)] == []

    person.press("3")
    person.click(view, view.pixel_of((70, 0, 0)))
    assert screen.log.lit == []
    person.point_at(screen.log, QPoint(30, 12))
    assert view._overlay.glows.keys() - {screen.sandbox.hand.held.id} == {"yellow-1"}
