from PySide6.QtCore import QTimer

from turmbau.puzzles.bests import Bests
from turmbau.puzzles.file import puzzle_files
from turmbau.window.sandbox.puzzle_chooser import PuzzleChooser


def test_a_puzzle_is_chosen_solved_and_left(person):
    screen = person.open_sandbox()
    puzzling, box = screen.puzzling, screen.sandbox
    QTimer.singleShot(0, lambda: person.window.findChild(PuzzleChooser).tiles[puzzle_files()[0]].click())
    screen.do(puzzling.choose)
    person.focus(person.window)
    edge = puzzling.attempt.puzzle
    person.click(screen.viewport, screen.viewport.pixel_of((-17, 0, 60)))
    person.until(puzzling.card.isVisible)
    assert str(edge.lesson) in person.reads and not box.hand.held
    assert Bests().of(edge).score == puzzling.judgement.score and 30 < puzzling.judgement.score < 36

    person.click_button("Next puzzle")  # nothing is asked, since the best build is stored
    assert "A gate" in person.reads and "footing-1" in box.locked and not puzzling.card.isVisible()
    person.press("ctrl+n")
    assert puzzling.attempt is None and "footing-1" not in box.locked and not puzzling.side.isVisible()
