import re

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QPlainTextEdit

from turmbau import Card, Deck
from turmbau.physics.statics.equilibrium import Equilibrium
from turmbau.play.bricks import BrickSetup, Stage
from turmbau.play.bricks.progress import load_progress
from turmbau.play.core import Seat
from turmbau.window.sandbox.card_panel import CardPanel


def start(person, setup):
    window = person.window
    person.click(window.start_screen.buttons["bricks"])
    window.brick_setup.show_setup(setup)
    person.click(window.brick_setup.start_button)
    screen = window.brick_screen
    person.press("space")
    person.until(lambda: screen.game.stage is Stage.BUILD)
    return screen, screen.game


def click_on(person, screen, point_mm):
    person.click(screen.viewport, screen.viewport.pixel_of(point_mm))
    person.until(lambda: not screen.game.pending)


def offered(screen, text):
    return next(button for button in screen.footer.offers.buttons if button.text() == text)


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
        for seat, hand in enumerate(screen.game.match.shares)
        if any(card.text in written or re.search(rf"\b{card.id}\b", written) for card in hand)
    }


def test_a_solo_game_by_mouse_and_keys_through_to_its_rating(person):
    texts = ["No blue brick touches the floor", "The topmost brick is blue", "At least 3 bricks are horizontal"]
    deck = Deck("three cards", "green", tuple(Card(f"T{number}", text, 2) for number, text in enumerate(texts)))
    screen, game = start(person, BrickSetup([Seat("Ada")], "solo", deck, seed=1))
    assert len(screen.cards.views) == 3 and not screen.cards.views[0].picture.pixmap().isNull()

    for round_number in range(3):
        for level in range(8):
            if level == 7 and not round_number:
                person.press("space")
                assert "all eight bricks" in screen.viewport.banner.text()
                person.press("h")
                person.until(lambda: game.hint)
                assert screen.viewport.banner.text().startswith("Add blue-2")
            if level % 2:
                person.press("n")
            else:
                click_on(person, screen, screen.view.supply[0].position_mm)
            click_on(person, screen, (0, 0, 25 * level))
        assert screen.team.mates[0].thumb.text() == "▲ thumb up"
        person.click(offered(screen, "Finished!"))
        person.until(lambda: not game.pending)
        for judged in range(1, 4):
            person.press("space")
            assert len(screen.cards.views) == judged
        person.press("space")
        assert screen.footer.advice.text() == "Every card is met. 6 for the cards + 5 bonus = 11 points."
        person.press("space")
        if round_number < 2:
            person.press("space")
            person.until(lambda: game.stage is Stage.BUILD)
    assert screen.footer.title.text().startswith("33 points: ")
    assert load_progress().best_scores == {"solo three cards": 33}


def test_no_secret_card_shows_for_the_wrong_seat(person):
    team = [Seat("Ada"), Seat("Ben"), Seat("Bot 1", bot=True)]
    screen, game = start(person, BrickSetup(team, "challenge", challenge=9, seed=4))
    person.click(screen.team.bots_wait)
    assert seats_whose_cards_show(screen) == set()

    for seat, expected in ((0, {0}), (1, {1}), (2, set())):
        person.xdotool("keydown", seat + 1)
        assert seats_whose_cards_show(screen) == expected
        person.xdotool("keyup", seat + 1)
        assert seats_whose_cards_show(screen) == set()

    person.point_at(screen.team.mates[1].peek_button)
    person.xdotool("mousedown", 1)
    assert seats_whose_cards_show(screen) == {1}
    person.xdotool("mouseup", 1)

    person.press("n")
    click_on(person, screen, (0, 0, 0))
    person.press("h")
    assert "secret" in screen.viewport.banner.text()
    person.press("space")
    screen.team.mates[2].waive_menu.actions()[0].trigger()
    assert game.round.waived and seats_whose_cards_show(screen) == set()

    person.click(offered(screen, "Give up"))
    assert seats_whose_cards_show(screen) >= {0, 1}


def test_the_blind_seat_gets_words_and_no_view(person):
    screen, game = start(person, BrickSetup([Seat("Ada"), Seat("Ben")], "challenge", challenge=10, seed=1))
    person.press("n")
    click_on(person, screen, (0, 0, 0))
    person.xdotool("keydown", 2)
    assert (
        not screen.viewport.isVisible()
        and "yellow-1: horizontal, topmost; touches the floor" in screen.table_area.words.toPlainText()
    )
    assert [view.verdict for view in screen.cards.views] == [None] * len(game.round.shares[1])
    person.xdotool("keyup", 2)
    assert screen.viewport.isVisible()


def test_the_player_pulls_the_paper_with_a_click(person):
    deck = Deck("easy", "green", tuple(Card(f"T{number}", "No brick is tilted", 3) for number in range(4)))
    screen, game = start(person, BrickSetup([Seat("Ada")], "challenge", deck, 12, seed=1))
    for level in range(2):
        for x in (-37.5, -12.5, 12.5, 37.5):
            person.press("n")
            click_on(person, screen, (x, 0, 25 * level))
    person.press("space")
    person.until(lambda: not game.pending)
    person.press(*["space"] * 6)
    assert game.stage is Stage.FINALE
    click_on(person, screen, (0, 150, 0))
    assert screen.footer.title.text() == "The round is won!"
    person.until(lambda: load_progress().mastered == {12: 12})


def test_the_margin_is_worked_out_off_the_windows_thread(person, monkeypatch):
    screen, _ = start(person, BrickSetup([Seat("Ada")], "solo", filtered=False, seed=1))
    monkeypatch.setattr(Equilibrium, "limit", None)  # only in this process
    person.press("n")
    click_on(person, screen, (0, 0, 0))
    person.press("F4")
    person.until(lambda: "It stands up to a tilt of 26." in screen.cards.tower.text())
    person.until(lambda: not screen.clock.running)


def test_clicking_undo_once_too_often_does_not_give_up(person):
    screen, game = start(person, BrickSetup([Seat("Ada")], "solo", filtered=False, seed=1))
    person.press("n")
    click_on(person, screen, (0, 0, 0))
    person.click(offered(screen, "Undo"))
    person.xdotool("click", "--repeat", 2, "--delay", 50, 1)
    assert game.stage is Stage.BUILD and "no move to undo" in screen.viewport.banner.text()


def test_a_lone_person_reads_their_cards_and_then_starts_the_clock(person):
    screen, game = start(person, BrickSetup([Seat("Ada"), Seat("Bot 1", True)], "challenge", challenge=2, seed=1))
    assert seats_whose_cards_show(screen) == {0} and not game.busy
    person.click(offered(screen, "Start the clock"))
    person.until(lambda: screen.footer.title.text() < "Time left: 2:30")
