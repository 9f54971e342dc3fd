import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QComboBox, QMessageBox

from turmbau.base.language import speaking
from turmbau.base.sizes import ASSUMED
from turmbau.bots import dice as bots
from turmbau.play.dice import STEADINESS_PRESETS, DiceSeat, DiceSetup, Stage, Steadiness
from turmbau.rules.dice import BYSTANDER, Phase
from turmbau.window.dice.setup import DiceSetupScreen


def start(person, seats, edition="en", seed=2):
    window = person.window
    person.click(window.start_screen.buttons["dice"])
    window.dice_setup.show_setup(DiceSetup(seats, edition, seed=seed))
    person.click(window.dice_setup.start_button)
    return window.dice_screen, window.dice_screen.game


def throw_until_it_fits(person, screen):
    while screen.game.state.match.phase is not Phase.STACK:
        person.press("space")
        person.until_calm(screen)
        assert len(screen.game.state.thrown) == 6


def scrub_through_the_replay(person, screen, culprit):
    person.until_calm(screen)
    bar, wide = screen.replay_bar, screen.viewport.camera
    person.press("space", "space", "space", "space", "Left")
    replay = screen.showing
    assert screen.game.state.fall and not replay.playing and replay.frame.scene != screen.game.state.table.scene

    person.click(bar.slider, QPoint(bar.slider.width() - 20, 17))
    late = replay.tick
    person.press("Left", "Left", "Right")
    assert replay.giving_way.tick < replay.tick == late - 1 == bar.slider.value()
    assert f"{culprit} shook the table" in bar.caption.text() and "gives way first" in bar.caption.text()

    person.until_calm(screen)
    close = screen.viewport.camera
    assert close.target_mm == replay.giving_way.at_mm and close.distance_mm < wide.distance_mm / 2
    person.press("c")
    person.until(lambda: screen.viewport.camera.distance_mm > 1.5 * close.distance_mm)


@pytest.mark.long
def test_turns_by_mouse_and_keys_with_a_shake_out_of_turn(person):
    screen, game = start(
        person, [DiceSeat(name, steadiness=STEADINESS_PRESETS["no-sway"]) for name in ("Ada", "<b>=1+1")]
    )
    throw_until_it_fits(person, screen)
    mover, other = game.state.match.turn, 1 - game.state.match.turn
    assert screen.turn.title.text() == f"{game.state.seats[mover].name}’s turn"
    assert screen.turn.needed.faces == (4,) and screen.turn.thrown.marked == 4

    person.click(
        screen.viewport, screen.viewport.pixel_of(game.state.table.position_of(game.state.fitting_die)).toPoint()
    )
    pointer = screen.viewport.pointer.toPoint()
    person.point_at(screen.viewport, pointer + QPoint(25, 0))
    person.xdotool("keydown", "Shift_L")
    person.until(lambda: game.state.arm.steadying and game.state.arm.held_s > 0.6)
    person.xdotool("click", "--delay", 0, 1, "keyup", "Shift_L")
    person.until_calm(screen)
    assert game.state.match.height == 10 and game.state.column[-1].position_mm[0] == pytest.approx(2, abs=0.4)
    assert screen.seats.frames[mover].note.text() == "5 dice"

    assert game.state.match.turn == mover
    person.click(person.button("Shake", screen.seats.frames[other]))
    person.until(lambda: game.state.fall and not screen.clock.running)
    assert (game.state.match.owned[mover], game.state.match.owned[other]) == (5, 16)
    assert screen.viewport.banner.text().startswith(f"{game.state.seats[other].name} shook the table: ")

    scrub_through_the_replay(person, screen, game.state.seats[other].name)
    person.press("Return")
    person.until_calm(screen)
    assert not game.state.fall and not game.state.column and screen.seats.frames[other].note.text() == "16 dice"
    assert screen.turn.needed.faces == (1,) and screen.viewport.banner.isHidden()


def test_a_wrong_move_is_answered_with_its_reason(person):
    screen, game = start(person, [DiceSeat("Ada"), DiceSeat("Ben")])
    throw_until_it_fits(person, screen)
    wrong = next(index for index, face in enumerate(screen.turn.thrown.faces) if face != 4)
    person.click(screen.turn.thrown, screen.turn.thrown.square(wrong).center().toPoint())
    assert "the tower needs a 4" in screen.viewport.banner.text() and game.state.arm is None


def test_a_bystander_joins_in_the_french_edition(person):
    screen, game = start(person, [DiceSeat(name) for name in "ABCD"], "fr")
    for _ in range(2):
        person.click(person.button("Push", screen.seats.frames[BYSTANDER]))
    person.until(lambda: game.state.fall and not screen.clock.running)
    person.press("Return")
    person.until_calm(screen)
    person.press("space", "Return")
    assert game.stage is Stage.BYSTANDER

    person.click(screen.turn.newcomer)
    person.press("ctrl+a", "Up")
    person.type("C 1 f0")
    person.press("Return")
    assert game.state.names[-1] == screen.seats.frames[4].name.text() == "C 1 f0"
    assert screen.viewport.hasFocus()
    assert (game.state.match.owned[4], game.state.match.height) == (1, 0)


@pytest.mark.long
def test_bots_play_to_the_winner_and_a_new_game_can_start(person, monkeypatch):
    monkeypatch.setattr(bots, "WATCHED_PAUSE_S", 0.05)
    screen, game = start(
        person, [DiceSeat(f"Bot {n}", True, STEADINESS_PRESETS["no-sway"]) for n in range(1, 7)], seed=0
    )
    person.until(lambda: not screen.clock.running, 200)
    assert (
        person.window.result_screen.isVisible() and f"{game.state.names[game.state.match.winner]} wins!" in person.reads
    )
    person.click_button("Rematch")
    assert screen.game is not game and screen.game.state.match.winner is None


def test_the_setup_fits_a_hand_and_refuses_twin_names(person):
    setup = person.window.dice_setup
    person.click(person.window.start_screen.buttons["dice"])
    setup.hands[0].setCurrentText("own figures")
    setup.falls_at.setValue(8)
    assert setup.falls_at.isVisible() and setup.take_setup().seats[0].steadiness == Steadiness.falling_at(8)
    for seat_row in setup.rows[:2]:
        seat_row.name.setText("Ada")
    setup.figures[0].setValue(3.5)
    with speaking("de"):
        german = DiceSetupScreen(ASSUMED)
        german.take_over(setup)
    assert german.take_setup().seats[:2] == setup.take_setup().seats[:2] and "3,50 mm" in german.figures[0].text()
    person.click(setup.start_button)
    assert "two players are called 'Ada'" in person.window.findChild(QMessageBox).text()


def test_nobody_makes_mischief_in_a_bots_name(person):
    screen, game = start(person, [DiceSeat("Ada"), DiceSeat("Ben"), DiceSeat("Bot 1", True)], seed=1)
    assert [bool(widget.buttons.widgets) for widget in screen.seats.frames.values()] == [True, True, False]
    person.press("3")
    assert "Bot 1 is a bot" in screen.viewport.banner.text()
    assert "shake" not in [getattr(event, "do", "") for event in game.state.events]


@pytest.mark.long
def test_strokes_throw_and_push_and_a_typed_count_shakes_nothing(person, monkeypatch):
    screen, game = start(person, [DiceSeat("Ada"), DiceSeat("Ben")])
    view, mover, other, done = screen.viewport, game.state.match.turn, 1 - game.state.match.turn, []
    act = game.state.table.act
    monkeypatch.setattr(game.state.table, "act", lambda action: done.append(action) or act(action))
    person.until_calm(screen)
    person.click(screen.turn.dice_count, QPoint(10, 12))
    person.press("ctrl+a", "2")
    assert not done

    person.drag(view, view.pixel_of((70, 0, 0)), view.pixel_of((120, 0, 0)))
    assert len(done) == 2 and done[0].by == game.state.seats[mover].name and view.hasFocus()
    assert done[0].piece.position_mm[:2] == pytest.approx((70, 0), abs=3)
    assert abs(done[0].velocity_mm_s[1]) < 0.1 * done[0].velocity_mm_s[0]
    person.until_calm(screen)

    done.clear()
    person.click(person.button("Blow", screen.seats.frames[other]))
    person.press("Escape")
    person.click(person.button("Push", screen.seats.frames[other]))
    assert not done and screen.turn.title.text() == f"{game.state.seats[other].name} is about to push"
    target = game.state.column[2]
    x, y, z = target.position_mm
    person.drag(view, view.pixel_of((x, y - 8, z)), view.pixel_of((x - 60, y - 8, z)))
    [push] = done
    assert (push.by, push.target) == (game.state.seats[other].name, target.id)
    assert abs(push.velocity_mm_s[1]) < -0.1 * push.velocity_mm_s[0]


@pytest.mark.long
def test_the_kind_of_dice_is_chosen_shown_and_kept_for_the_next_setup(person):
    window = person.window
    person.click(window.start_screen.buttons["dice"])
    person.click(next(box for box in window.dice_setup.findChildren(QComboBox) if box.findData("rounded") >= 0))
    person.press("Down", "Return")
    person.click(window.dice_setup.start_button)
    assert window.dice_screen.game.sizes.die_style == "rounded" and "Rounded dice" in person.reads
    person.choose_language("de")
    assert window.dice_setup.take_setup().sizes.die_style == "rounded"
