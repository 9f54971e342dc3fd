"""A learner who knows nothing of the lessons' order: they read the bar, look at the table, and do as it says."""

import re

import pytest
from PySide6.QtCore import QPointF

from turmbau.base.language import catalogue
from turmbau.base.settings import load_settings
from turmbau.games.autosave import game_autosave

MOST_DEEDS = 120


class Learner:
    def __init__(self, person, screen):
        self.person, self.screen, self.bar, self.titles = person, screen, person.window.lesson, []

    def follow(self, deeds):
        """Each deed belongs to the words that ask for it. A name in quotes is a button to press."""
        for _ in range(MOST_DEEDS):
            if not self.bar.isVisible():
                return list(dict.fromkeys(self.titles))
            self.titles.append(self.bar.title.text().partition(": ")[2])
            said = self.said = self.read()
            asked = [(found.start(), deed) for words, deed in deeds.items() if (found := re.search(words, said))]
            if pressing := re.search("[Pp]ress “(.+?)”", said):
                asked.append((pressing.start(), lambda name=pressing[1]: self.person.click_button(name)))
            assert asked, f"nothing to do in: {said}"
            for _, deed in sorted(asked, key=lambda each: each[0]):
                deed()
            self.person.until(self.calm)
        raise AssertionError(f"stuck at: {said}")

    def read(self):
        self.person.pause(0.06)
        return self.bar.text.text()

    def calm(self):
        return not (self.screen.view.table.moving or self.screen.view.stage == "dealing") and self.read() == self.read()

    def wait(self):
        self.person.until(lambda: self.read() != self.said or not self.screen.game.busy)

    def click_at(self, point_mm):
        self.person.click_at(self.screen, point_mm)

    def drag(self, start, right, down=0):
        self.person.drag(self.screen.viewport, start, start + QPointF(right, down))


class BrickLearner(Learner):
    def __init__(self, person):
        super().__init__(person, person.window.brick_screen)
        self.free_places = iter([(70, 0, 0), (-70, -40, 0), (-70, 40, 0), (110, -60, 0)])

    @property
    def tower(self):
        return self.screen.view.table.scene.pieces

    def take(self):
        self.click_at(self.screen.view.supply[0].position_mm)

    def put_down_freely(self):
        self.click_at(next(self.free_places))

    def lean(self):
        upright = next(piece for piece in self.tower if piece.position_mm[2] > 20)
        x, y, _ = upright.position_mm
        self.click_at((x, y - 12.5, 35))

    def stand_another(self):
        self.take()
        self.person.press("u")
        self.put_down_freely()

    def add_to_the_tower(self):
        """On top, from above, and as the card would like it."""
        self.person.until(lambda: not self.screen.view.hands and not any(seat.doing for seat in self.screen.view.seats))
        if not (supply := self.screen.view.supply):
            return
        card = self.screen.cards.faces[0]
        wanted = [] if card.verdict.holds else [piece for piece in supply if piece.color == "purple"]
        assert card.sentence.text() == "At least 1 purple brick is vertical."
        self.click_at((wanted or supply)[0].position_mm)
        self.person.press("u" if wanted else "l")
        places = [piece.position_mm[:2] for piece in self.tower] or [(0, 0)]
        for place in places:  # until the ghost is not red
            self.screen.viewport.keyed = place
            self.screen.viewport.pointed.emit()
            if "would fall" not in self.screen.footer.advice.text():
                break
        self.person.press("Return")

    def ask_for_help(self):
        if not (box := self.person.button("The bots help out")).isChecked():
            self.person.click(box, QPointF(8, 8))
        self.wait()

    def deeds(self):
        return {
            "Drag the table": lambda: self.drag(QPointF(300, 150), 60),
            "Click a(nother)? brick in the supply": self.take,
            "Click the middle of the table": lambda: self.click_at((0, 0, 0)),
            "click a free place": self.put_down_freely,
            "Point at a side of the upright brick": self.lean,
            "card is on the right. Point at it": lambda: self.person.point_at(self.screen.cards.faces[0]),
            "Stand another brick upright": self.stand_another,
            "Put more bricks straight on the table": lambda: (self.take(), self.put_down_freely()),
            "Add a brick from the supply": self.add_to_the_tower,
            "It is the bot’s move": self.wait,
            "tick “The bots help out”": self.ask_for_help,
        }


class DiceLearner(Learner):
    def __init__(self, person):
        super().__init__(person, person.window.dice_screen)

    def calm(self):
        return self.screen.view.stage != "settle" and self.read() == self.read()

    def pixel(self, point_mm):
        """Once the camera has stopped."""
        seen = None
        while seen != (seen := self.screen.viewport.pixel_of(point_mm)):
            self.person.pause(0.15)
        return seen

    def take_the_lit_die(self):
        view = self.screen.view
        die = next(die for die in view.thrown if die.face_up == view.needed)
        self.person.click(self.screen.viewport, self.pixel((*die.position_mm[:2], 16)))

    def let_go(self):
        self.person.until(lambda: self.screen.view.held.held_s > 0.6)
        self.person.xdotool("click", 1)
        self.person.xdotool("keyup", "shift")

    def scrub(self):
        slider = self.screen.replay_bar.slider
        self.person.drag(slider, QPointF(slider.rect().center()), QPointF(slider.width() - 2, slider.height() / 2))
        assert slider.value() == slider.maximum()

    def deeds(self):
        return {
            "drag over the table, away from the tower": lambda: self.drag(self.pixel((90, -60, 0)), 10, -70),
            "Click the die that is lit green": self.take_the_lit_die,
            "Wait for": self.wait,
            "Click to let go": self.let_go,
            "hold Shift": lambda: (self.person.xdotool("keydown", "shift"), self.wait()),
            "drag sideways from the top die": lambda: self.drag(
                self.pixel(self.screen.view.tower[-1].position_mm), -200
            ),
            "Drag the slider": self.scrub,
        }


@pytest.mark.long
@pytest.mark.parametrize(("game", "learner", "steps"), [("bricks", BrickLearner, 14), ("dice", DiceLearner, 7)])
def test_a_lesson_is_finished_by_doing_only_what_the_screen_says(person, game, learner, steps):
    person.click(person.window.start_screen.buttons[f"learn_{game}"])
    someone = learner(person)
    titles = someone.follow(someone.deeds())
    assert len(titles) >= steps, titles  # a swaying hand may fell the dice before it is asked to
    assert (person.window.dice_setup if game == "dice" else person.window.brick_setup).isVisible()
    assert load_settings().guide_seen and not game_autosave().exists()


def test_the_german_lessons_name_the_buttons_as_they_are_written():
    german = catalogue("de")
    named = [(text, name) for text in german for name in re.findall("(?:[Pp]ress|tick) “(.+?)”", text)]
    assert len(named) > 10 and [text for text, name in named if f"„{german[name]}“" not in german[text]] == []


@pytest.mark.long
def test_a_lesson_goes_on_in_a_new_language(person):
    person.click(person.window.start_screen.buttons["learn_bricks"])
    person.click_button("Deal")
    person.until(lambda: "Step 2 of 14" in person.reads)
    person.choose_language("de")
    person.until(lambda: "Schritt 2 von 14" in person.reads)
    assert "Mindestens 2 Steine stehen senkrecht." in person.reads and not person.button("Aufgeben")
