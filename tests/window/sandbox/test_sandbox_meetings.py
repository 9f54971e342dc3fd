"""Where the sandbox's features meet each other, or the window around them."""

from concurrent.futures import Future

from PySide6.QtWidgets import QMessageBox

from turmbau.games.autosave import autosaved_puzzle
from turmbau.puzzles.file import puzzle_files
from turmbau.render.orbit import Orbit
from turmbau.scene.builders import block
from turmbau.scene.model import Scene
from turmbau.window.sandbox.handles import LEGEND_PIXELS


def test_a_puzzle_minds_its_stock_fits_a_small_window_and_is_recovered(person):
    screen = person.open_sandbox()
    screen.do(lambda: screen.puzzling.open(puzzle_files()[0]))
    puzzle, view = screen.puzzling.attempt.puzzle, screen.viewport
    person.click_at(screen, (-17, 0, 60))
    person.until(screen.puzzling.card.isVisible)
    person.window.resize(960, 500)
    person.until(lambda: view.width() < 500 and view.rect().contains(screen.puzzling.card.geometry()))
    assert screen.log.height() < 40
    person.press("ctrl+r")
    assert "Not in the puzzle's stock" in person.reads

    person.press("Escape")
    ids = [piece.id for piece in screen.sandbox.scene.pieces]
    screen.show_scene(Scene())
    screen.recover()
    assert screen.puzzling.attempt.puzzle == puzzle and [piece.id for piece in screen.sandbox.scene.pieces] == ids
    screen.do(screen.puzzling.playing.leave)
    assert not autosaved_puzzle()


def test_a_selection_keeps_clear_of_the_xray_and_a_draft_says_that_nothing_falls(person):
    screen = person.open_sandbox()
    screen.show_scene(Scene([block("post", (20, 20, 100), 5, (0, 0, 50))], draft=True))
    selecting, view = screen.selecting, screen.viewport
    view.look(Orbit(target_mm=(0, 0, 50), distance_mm=330, heading_deg=90, pitch_deg=10))
    person.press("ctrl+a")
    assert selecting.handles.anchor_mm == (0, 0, 100)
    person.press("i")
    assert not selecting.selection.ids
    person.press("ctrl+a")
    assert selecting.handles.anchor_mm == (0, 0, 0)

    person.press("i")
    view.look(Orbit(target_mm=(0, 0, -20), distance_mm=330, heading_deg=90, pitch_deg=10))
    assert 0 < view.pixel_of((0, 0, 50)).y() < LEGEND_PIXELS
    person.press("i")
    person.until(lambda: view.pixel_of((0, 0, 100)).y() > LEGEND_PIXELS)
    person.until_calm(screen)

    person.press("i", "1")
    person.point_at(view, view.pixel_of((-60, 0, 0)))
    person.press(*"xxxxx")
    person.until(lambda: "once you let go" in screen.hint.text())


def test_closing_asks_about_an_unfinished_clip(person, monkeypatch, tmp_path):
    screen, choices = person.open_sandbox(), QMessageBox.StandardButton
    screen.timeline.clips.under_way.append((tmp_path / "fall.gif", Future()))
    for answer, closes in ((choices.Cancel, False), (choices.Discard, True)):
        monkeypatch.setattr(QMessageBox, "question", lambda *_, answer=answer: answer)
        assert person.window.close() == closes
