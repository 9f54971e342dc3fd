import re
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QWidget,
)

from turmbau.base.language import speaking
from turmbau.base.settings import has_seen_tour, user_file
from turmbau.geometry.posing import solids_of
from turmbau.scene import samples
from turmbau.window.sandbox.findable import actions_in, findables
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.shell.help_pages import page_text
from turmbau.window.widgets.keys import bound_keys, key_name

CONTROLS = QAbstractButton | QAbstractSpinBox | QComboBox | QLineEdit | QSlider
POINTING = re.compile(r"(Shift\+|Alt\+)?(Up|Down|Left|Right)|Return|Enter")
SECOND_KEYS = {"Backspace", "="}


def controls_of(screen):
    """But for those that are part of another."""
    widgets = screen.findChildren(QWidget)
    return [each for each in widgets if isinstance(each, CONTROLS) and not isinstance(each.parent(), CONTROLS)]


def test_everything_has_a_tip_and_each_key_one_meaning_that_the_search_and_the_help_know(person):
    screen, bar = person.open_sandbox(), person.window.menuBar()
    actions = [action for _, action in actions_in(bar)]
    assert [each.text() for each in actions if not each.property("tip")] == []
    untold = [each for each in controls_of(screen) if not each.toolTip()]
    assert [(each.parent(), each.property("text")) for each in untold] == []

    of_menus = [each.shortcut().toString() for each in actions if not each.shortcut().isEmpty()]
    of_screen = [each.key().toString() for each in screen.findChildren(QShortcut) if each.isEnabled()]
    assert [keys for keys, count in Counter(of_menus + of_screen).items() if count > 1] == []

    found = {each.keys for each in findables(bar, screen, screen.tools)}
    bound = {keys for keys in bound_keys(screen) if not POINTING.fullmatch(keys)} - SECOND_KEYS
    assert bound - found == set()
    for control in controls_of(screen):
        if keys := control.property("keys"):
            assert keys in (*of_menus, *bound_keys(screen)) and key_name(keys) in control.toolTip()
    for code, names in (("en", {}), ("de", {"Ctrl": "Strg", "Shift": "Umschalt", "Home": "Pos1"})):
        with speaking(code):
            listed = set(re.findall(r"[\w+]+", page_text("keys")))
        assert {"+".join(names.get(part, part) for part in keys.split("+")) for keys in of_menus} - listed == set()


@pytest.mark.long
def test_the_search_runs_tools_pieces_keys_and_menus_and_gives_the_keys_back(person):
    person.choose_language("de")
    screen = person.open_sandbox()
    search, box = screen.guidance.search, screen.sandbox

    def run(letters, *keys):
        person.press("ctrl+k")
        person.type(letters)
        person.press(*keys, "Return")
        assert not search.isVisible() and screen.viewport.hasFocus()

    run("harm")
    assert box.scene == samples.staircase()
    run("pust")
    assert screen.tools.tool is Tool.BLOW
    run("plank")
    run("upri")
    assert np.ptp(solids_of([screen.grip.piece]).corners[0, :, 2]) == pytest.approx(117.4)
    run("zoom", "Down")
    assert screen.viewport.camera.distance_mm == pytest.approx(1.2 * screen.framing.distance_mm)

    person.click(screen.guidance.bar.buttons["Ctrl+K"])
    person.type("save as")
    assert search.list.currentItem().text(2) == "Strg+Umschalt+S"
    person.type(" qq")
    person.press("Return")
    assert search.isVisible() and not search.matches
    person.press("Escape")
    assert not search.isVisible() and box.hand.held
    person.press("ctrl+k")
    person.click(screen.viewport, QPoint(60, screen.viewport.height() - 120))
    assert not search.isVisible() and screen.viewport.hasFocus() and box.scene == samples.staircase()


def test_the_tour_comes_once_lights_each_control_and_goes_on_when_it_is_used(person):
    person.window.shared.tour_is_due = True
    assert not has_seen_tour()
    screen = person.open_sandbox()
    tour = screen.guidance.tour
    assert person.until(lambda: tour.lit) is screen.pieces.buttons["plank"]
    assert has_seen_tour() and not user_file("settings.json").exists()

    person.click(tour.lit)
    person.click_at(screen, (0, 0, 0))
    assert (tour.at, tour.lit) == (1, screen.tools.tool_buttons[Tool.SELECT])
    person.click(tour.lit)
    person.click_at(screen, (0, 0, 5))
    person.click(tour.lit)
    assert tour.lit is screen.repeating.buttons["ring"]
    person.click(screen.repeating.buttons["upward"])
    person.press("Return")
    for is_on in (True, False):
        assert tour.at == 2
        person.click(tour.lit)
        assert screen.xray.on == screen.guidance.bar.buttons["I"].isChecked() == is_on
    assert tour.lit is screen.tools.tool_buttons[Tool.PUSH]

    person.click(tour.next_button)
    person.press("ctrl+k", "Escape")
    assert tour.at == 5
    person.click(tour.end_button)
    assert not (tour.isVisible() or [each for each in controls_of(screen) if each.property("toured")])
    person.press("ctrl+k")
    person.type("tour")
    person.press("Return")
    assert tour.isVisible() and tour.at == 0


def test_a_piece_is_placed_where_it_is_pointed_in_the_top_and_the_front_view(person):
    screen = person.open_sandbox()
    view = screen.viewport
    person.press("3")
    for keys, pitch_deg, aim_mm in (("ctrl+3", 90, (40, -30, 0)), ("ctrl+1", 0, (40, -30, 90))):
        person.press(keys)
        person.until_calm(screen)
        assert view.camera.pitch_deg == pitch_deg
        person.click_at(screen, aim_mm)
    lower, upper = (piece.position_mm for piece in screen.sandbox.scene.pieces)
    assert lower[:2] == pytest.approx((40, -30), abs=1) and upper == pytest.approx((*lower[:2], 3 * lower[2]), abs=0.1)


def test_not_even_german_is_cut_off_on_a_small_screen(person):
    person.choose_language("de")
    window, screen = person.window, person.open_sandbox()
    screen.guidance.tour.go_to(2)
    person.press("y")
    for size in ((1366, 690), (960, 500)):
        window.resize(*size)
        person.press("Escape")  # by then the layouts have followed
        assert (screen.width(), window.height()) == size
        assert screen.tools.area.verticalScrollBar().isVisible() == (size[1] < 690)
        for area in screen.findChildren(QScrollArea):
            assert not area.isVisible() or area.widget().width() <= area.viewport().width()
        for widget in filter(QWidget.isVisible, screen.findChildren(QAbstractButton)):
            assert widget.parentWidget().rect().contains(widget.geometry())
            if isinstance(widget, QPushButton) or widget in screen.tools.tool_buttons.values():
                assert widget.fontMetrics().size(0, widget.text()).width() < widget.width(), widget.text()
