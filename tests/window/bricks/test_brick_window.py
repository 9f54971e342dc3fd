import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QPlainTextEdit

from turmbau import Card, Deck
from turmbau.physics.statics import Structure
from turmbau.play.bricks import BrickSetup, Stage
from turmbau.play.bricks.progress import load_progress
from turmbau.play.core import Seat
from turmbau.window.sandbox.card_panel import CardPanel


def click_on(person, screen, point_mm):
    person.click_at(screen, point_mm)
    person.until(lambda: not screen.game.pending)


def everything_written(screen):
    """In every widget of the application, shown or not; but for the sandbox's list of all the cards there are."""
    catalogue = screen.window().findChild(CardPanel)
    texts = []
    for widget in QApplication.allWidgets():
        if widget is not catalogue.menu and widget.parent() is not catalogue.menu:
            texts += [widget.toolTip(), widget.statusTip(), widget.accessibleName(), widget.windowTitle()]
            texts += [action.text() for action in widget.actions() if isinstance(action, QAction)]
            if isinstance(widget, QLabel | QAbstractButton):
                texts.append(widget.text())
            elif isinstance(widget, QPlainTextEdit):
                texts.append(widget.toPlainText())
    return "\n".join(texts)


def seats_whose_cards_show(screen):
    written = everything_written(screen)
    return {
        seat
        for seat, hand in enumerate(screen.game.state.match.shares)
        if any(card.text in written or re.search(rf"\b{card.id}\b", written) for card in hand)
    }


@pytest.mark.long
def test_a_solo_game_by_mouse_and_keys_through_to_its_result_picture_and_rematch(person, tmp_path, monkeypatch):
    texts = ["No blue brick touches the floor", "The topmost brick is blue", "At least 3 bricks are horizontal"]
    deck = Deck("three cards", "green", tuple(Card(f"T{number}", text, 2) for number, text in enumerate(texts)))
    screen, game = person.start_bricks(BrickSetup([Seat("Ada")], "solo", deck, seed=1))
    assert len(screen.cards.faces) == 3 and not screen.cards.faces[0].picture.pixmap.isNull()

    for round_number in range(3):
        for level in range(8):
            if level == 7 and not round_number:
                person.press("space")
                assert "all eight bricks" in screen.viewport.banner.text()
                person.press("h")
                person.until(lambda: game.state.hint)
                assert screen.viewport.banner.text().startswith("Add blue so that")
            if level % 2:
                person.press("n")
            else:
                click_on(person, screen, screen.view.supply[0].position_mm)
            click_on(person, screen, (0, 0, 25 * level))
        assert screen.team.mates.widgets[0].thumb.text() == "▲ thumb up"
        person.click_button("Finished!")
        person.until(lambda: not game.pending)
        for judged in range(1, 4):
            person.press("space")
            assert len(screen.cards.faces) == judged
        person.press("space")
        assert screen.footer.advice.text() == "Every card is met. 6 for the cards + 5 bonus = 11 points."
        person.press("space")
        if round_number < 2:
            person.press("space")
            person.until(lambda: game.stage is Stage.BUILD)
    assert load_progress().best_scores == {"solo three cards": 33}

    result = person.window.result_screen
    person.press(*["space"] * 3, "Return")
    assert result.isVisible() and "★☆☆☆☆☆\n33 points. From 43, you are Apprentices." in person.reads
    assert person.reads.count("6\n+5\n11\n") == 3 and "Total\n\n\n33" in person.reads
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(tmp_path / "ours.png")])
    person.click_button("Save a picture…")
    picture = QImage(str(tmp_path / "ours.png"))
    top = picture.pixelColor(result.viewport.pixel_of((0, 0, 187)).toPoint())
    assert picture.width() == result.width() and top.blue() > 1.5 * top.red()

    person.window.brick_setup.show_setup(BrickSetup())
    person.click_button("Rematch")
    assert (
        screen.isVisible()
        and screen.game is not game
        and screen.game.state.setup == replace(game.state.setup, seed=None)
    )


@pytest.mark.long
def test_no_secret_card_shows_for_the_wrong_seat(person):
    team = [Seat("Ada"), Seat("Ben"), Seat("Bot 1", bot=True)]
    screen, game = person.start_bricks(BrickSetup(team, "challenge", challenge=9, seed=4))
    person.click(person.button("The bots wait"), QPointF(8, 8))
    assert seats_whose_cards_show(screen) == set()

    for seat, expected in ((0, {0}), (1, {1}), (2, set())):
        person.xdotool("keydown", seat + 1)
        assert seats_whose_cards_show(screen) == expected
        person.xdotool("keyup", seat + 1)
        person.until(lambda: seats_whose_cards_show(screen) == set())

    person.point_at(screen.team.mates.widgets[1].peek_button)
    person.xdotool("mousedown", 1)
    assert seats_whose_cards_show(screen) == {1}
    person.xdotool("mouseup", 1)

    person.press("n")
    click_on(person, screen, (0, 0, 0))
    person.press("h")
    assert "secret" in screen.viewport.banner.text()
    person.press("space")
    screen.team.mates.widgets[2].waive_menu.actions()[0].trigger()
    assert game.state.waived and seats_whose_cards_show(screen) == set()

    person.click_button("Give up")
    assert seats_whose_cards_show(screen) == set()
    person.answer("Give up")
    assert seats_whose_cards_show(screen) >= {0, 1}


@pytest.mark.long
def test_after_giving_up_the_solution_has_a_plan(person):
    person.start_bricks(BrickSetup([Seat("Ada")], "solo", seed=1))
    assert not person.button("Building plan")
    person.click_button("Give up")
    person.answer("Give up")
    person.click_button("Building plan")
    person.until(lambda: "You need 2" in person.reads and "8. " in person.reads)


@pytest.mark.long
def test_the_blind_seat_gets_words_and_no_view(person):
    screen, game = person.start_bricks(BrickSetup([Seat("Ada"), Seat("Ben")], "challenge", challenge=10, seed=1))
    person.press("n")
    click_on(person, screen, (0, 0, 0))
    person.xdotool("keydown", 2)
    assert not screen.viewport.isVisible() and "1. The yellow brick lies flat on the table." in person.reads
    assert [view.verdict for view in screen.cards.faces] == [None] * len(game.state.shares[1])
    person.xdotool("keyup", 2)
    person.until(screen.viewport.isVisible)


@pytest.mark.long
def test_the_margin_is_worked_out_off_the_windows_thread(person, monkeypatch):
    screen, _ = person.start_bricks(BrickSetup([Seat("Ada")], "solo", filtered=False, seed=1))
    monkeypatch.setattr(Structure, "limit", None)  # only in this process
    person.press("n")
    click_on(person, screen, (0, 0, 0))
    person.press("F4")
    person.until(lambda: "It stands up to a tilt of 26." in screen.cards.tower.text())
    person.until(lambda: not screen.clock.running)


@pytest.mark.long
def test_clicking_undo_once_too_often_does_not_give_up(person):
    screen, game = person.start_bricks(BrickSetup([Seat("Ada")], "solo", filtered=False, seed=1))
    person.press("n")
    click_on(person, screen, (0, 0, 0))
    person.click_button("Undo")
    person.xdotool("click", "--repeat", 2, "--delay", 50, 1)
    assert game.stage is Stage.BUILD and "no move to undo" in screen.viewport.banner.text()


@pytest.mark.long
def test_a_lone_person_reads_their_cards_and_then_starts_the_clock(person):
    screen, game = person.start_bricks(BrickSetup([Seat("Ada"), Seat("Bot 1", True)], "challenge", challenge=2, seed=1))
    assert seats_whose_cards_show(screen) == {0} and not game.busy
    person.press("space")
    assert not game.busy
    person.click_button("Start the clock")
    person.until(lambda: screen.footer.title.text() < "Time left: 2:30")


@pytest.mark.long
def test_an_ampersand_in_a_name_is_no_shortcut_in_the_waive_menu(person):
    team = [Seat("Ada"), Seat("Ben&Jo"), Seat("Bot 1", bot=True)]
    screen, _ = person.start_bricks(BrickSetup(team, "challenge", challenge=9, seed=4))
    menu = screen.team.mates.widgets[1].waive_menu
    assert "Ben&Jo" in menu.actions()[0].iconText()  # the text as it is drawn
