"""What makes an evening of TowerBrix: cards that read well, hands that obey, and no loss by a slip of the finger."""

import re
from dataclasses import replace

import pytest
from builders import named
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from turmbau import Card, Deck
from turmbau.play.bricks import BrickSetup, Stage
from turmbau.play.bricks.progress import load_progress
from turmbau.play.building import PlaceHeld, Take
from turmbau.play.core import Seat
from turmbau.presentation.bricks.scenery import highlighted
from turmbau.render.looks import SEAT_PAINTS
from turmbau.scene.rotations import LYING, LYING_ACROSS
from turmbau.solver.hints import Hint
from turmbau.solver.rebuilding import Change
from turmbau.solver.solving import Solution

ADA, BEN = Seat("Ada"), Seat("Ben")
ID = re.compile(r"\b(yellow|purple|red|blue|grey)-\d|\b[ABGPT]\d+\b")
BLOCK = [((0, y), LYING) if level % 2 else ((y, 0), LYING_ACROSS) for level in range(4) for y in (-12.5, 12.5)]


def deck_of(*texts, value=3):
    return Deck("easy", "green", tuple(Card(f"T{number}", text, value) for number, text in enumerate(texts)))


EASY = deck_of(*["No brick is tilted"] * 4)


def build(person, screen, poses):
    for at_mm, rotation in poses:
        screen.give(Take(screen.view.supply[0].id))
        screen.give(PlaceHeld(at_mm, rotation))
        person.until(lambda: not screen.game.pending)


def at_the_last_step(person, challenge):
    """By pressing Space far too often."""
    screen, game = person.start_bricks(BrickSetup([ADA], "challenge", EASY, challenge, False, seed=1))
    build(person, screen, BLOCK)
    person.press(*["space"] * 12, "Return")
    assert game.stage is Stage.FINALE and not person.question
    return screen, game


def stroke(person, screen, pixels, seen):
    start = QPointF(screen.viewport.width() / 3, screen.viewport.height() * 0.7)
    person.point_at(screen.viewport, start)
    person.xdotool("mousedown", 1)
    person.point_at(screen.viewport, start + QPointF(pixels, 0))
    assert screen.viewport.arrow.isVisible() and re.fullmatch(seen, screen.viewport.arrow.caption)
    person.xdotool("mouseup", 1)
    person.until(lambda: screen.view.result)


@pytest.mark.long
def test_space_never_gives_up_and_a_lost_challenge_loses_its_tick(person):
    screen, game = at_the_last_step(person, 5)
    person.click_button("Give up")
    person.focus(person.until(lambda: person.question))
    person.press("space")
    person.until(lambda: not person.question)
    person.focus(person.window)
    assert game.stage is Stage.FINALE and screen.cards.faces[0].line.text().startswith("✓")

    stroke(person, screen, 40, r"Slap \d\d%")
    assert screen.cards.faces[0].line.text() == "✗ On the floor after the slap: 2. It needs at least 6."
    person.press(*["space"] * 4)
    assert person.window.result_screen.isVisible() and "The challenge is lost." in person.reads


@pytest.mark.long
@pytest.mark.parametrize("by_drag", [True, False])
def test_the_paper_is_pulled_by_a_drag_or_by_keys(person, by_drag):
    screen, _ = at_the_last_step(person, 12)
    if by_drag:
        stroke(person, screen, 300, "Pull the paper 100%")
    else:
        person.press(*["Right"] * 6, "Return")
    person.until(lambda: screen.footer.title.text() == "The round is won!")
    person.until(lambda: load_progress().mastered == {12: 12})


@pytest.mark.long
def test_finishing_a_tower_that_would_lose_is_asked_about(person):
    screen, game = person.start_bricks(BrickSetup([ADA], "challenge", EASY, 9, False, seed=1))
    build(person, screen, BLOCK)
    person.press("space")
    assert "The challenge is not met" in person.question.text() and not ID.search(person.question.text())
    person.answer("Cancel")
    assert game.stage is Stage.BUILD


@pytest.mark.long
def test_a_first_try_is_never_a_second_attempt(person):
    screen, game = person.start_bricks(BrickSetup([ADA], "intro", deck_of(*["No brick is tilted"] * 3, value=2)))
    build(person, screen, BLOCK)
    standings = []
    while not (game.stage is Stage.BUILD and game.state.match.attempts):
        person.press("space")
        person.until(lambda: not game.pending)
        standings.append(screen.team.standing.text())
    assert list(dict.fromkeys(standings)) == ["Round 1 of 3", "Round 2 of 3"]
    person.click_button("Give up")
    person.answer("Give up")
    person.until(lambda: not game.pending)
    person.press("space")
    assert screen.team.standing.text() == "Round 2 of 3"
    person.press("space")
    assert screen.team.standing.text() == "Round 2 of 3 · attempt 2"


@pytest.mark.long
def test_cards_have_a_picture_a_value_a_line_and_an_owner_and_nothing_shows_an_id(person):
    deck = deck_of("At least 2 bricks are tilted", *["No red brick touches a blue brick"] * 3)
    screen, game = person.start_bricks(BrickSetup([ADA, BEN], "base", deck, None, False, False, seed=1))
    assert [tuple(mate.backs.values) for mate in screen.team.mates.widgets] == [(3, 3), (3, 3)]
    build(person, screen, BLOCK)
    person.point_at(screen.viewport, screen.viewport.pixel_of((0, 12.5, 100)))
    assert screen.footer.advice.text().endswith("\nBlue: horizontal, topmost; touches blue and 2 reds")
    for mate in screen.team.mates.widgets:
        person.click(person.button("Thumb", mate))
    person.press("space")
    while game.stage is not Stage.RESULT:
        person.press("space")
        assert not ID.search(person.reads)
    faces = {face.sentence.text(): face for face in screen.cards.faces}
    tilted = faces["At least 2 bricks are tilted"]
    assert (tilted.line.text(), tilted.picture.value, tilted.picture.pixmap.isNull()) == ("✗ 0 of 2 tilted", 3, False)
    assert [face.owner.text() for face in screen.cards.faces] == ["Ben’s card"] * 2 + ["Ada’s card"] * 2
    assert "“At least 2 bricks are tilted”" in screen.footer.advice.text()


@pytest.mark.long
def test_a_held_key_shows_its_cards_without_a_flicker(person):
    screen, _ = person.start_bricks(BrickSetup([ADA, BEN], "base", EASY, filtered=False, seed=1))
    person.xdotool("keydown", 1)
    faces, counts = list(screen.cards.faces), []
    screen.shown.connect(lambda: counts.append(len(screen.cards.faces)))
    person.pause(1)  # long enough for the display's own repeats
    for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress) * 3:  # as from a system that does not mark them
        QApplication.sendEvent(screen, QKeyEvent(kind, Qt.Key.Key_1, Qt.KeyboardModifier.NoModifier))
    assert len(faces) == 2 and screen.cards.faces == faces and 0 not in counts
    person.xdotool("keyup", 1)
    person.until(lambda: not screen.cards.faces)


@pytest.mark.long
def test_a_hints_ghost_stays_while_its_brick_is_carried_and_takes_the_brick(person):
    deck = deck_of("At least 1 brick is tilted", value=2)
    screen, game = person.start_bricks(BrickSetup([ADA], "solo", deck, filtered=False, seed=1))
    build(person, screen, BLOCK)
    person.press("h")
    ghost = person.until(lambda: screen.grip.hinted)
    screen.give(Take(ghost.id))
    person.until(lambda: not game.pending)
    assert game.state.hint is None and screen.grip.hinted is ghost

    screen.viewport.look(replace(screen.viewport.camera, pitch_deg=89))
    person.click_at(screen, ghost.position_mm)
    person.until(lambda: screen.view.seats[0].thumb)
    assert screen.grip.hinted is None


def test_a_click_on_the_ghost_of_a_hint_for_two_hands_holds_the_first_brick(person):
    screen, game = person.start_bricks(BrickSetup([ADA], "solo", EASY, filtered=False, seed=1))
    post, beam, weight = (
        named("red-1", (0, 0, 25)),
        named("blue-1", (16, 0, 62.5), LYING),
        named("red-2", (3.5, 0, 100)),
    )
    screen.give(Take(post.id))
    screen.give(PlaceHeld(post.position_mm, post.rotation))
    person.until(lambda: not game.pending)
    change = Change("add", (beam.id, weight.id), (post, beam, weight))
    game.state.hint = Hint(Solution(status="solved", deck="green", search_s=0, engine="pybullet"), (change,))
    screen.viewport.look(replace(screen.viewport.camera, pitch_deg=89))
    for brick in (beam, weight):
        screen.give(Take(brick.id))
        person.until(lambda brick=brick: screen.grip.hinted == brick)
        person.click_at(screen, brick.position_mm)
        person.until(lambda: not game.state.builder.hands[0].held and not game.pending)
    assert len(game.state.table.last_rest.pieces) == 3 and not game.state.table.fell


@pytest.mark.long
def test_a_partner_waits_for_the_first_brick_and_its_answer_is_lit(person):
    screen, game = person.start_bricks(BrickSetup([ADA, Seat("Bot 1", True)], "base", EASY, filtered=False, seed=1))
    assert not game.busy and screen.footer.advice.text().startswith("You begin.")
    build(person, screen, BLOCK[:1])
    person.until(lambda: screen.footer.advice.text().startswith("Your move"))
    _, answer = screen.view.table.scene.pieces
    assert highlighted(screen.view, None) == {answer.id: SEAT_PAINTS[1]}
    person.click(person.button("The bots help out"), QPointF(8, 8))
    person.until(lambda: len(screen.view.facts.pieces) > 3)
