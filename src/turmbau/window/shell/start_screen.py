"""The first screen: the table, and what to play, to learn or to go on with."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from turmbau.base.language import marked, tr
from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Overlay
from turmbau.scene import samples
from turmbau.scene.builders import die
from turmbau.scene.model import Scene
from turmbau.scene.pieces import FACE_UP, carried
from turmbau.scene.rotations import Z, then, turn
from turmbau.window.widgets.basics import button, column, label, restyle, row, scrolling
from turmbau.window.widgets.viewport import Viewport

_CREDIT = marked(
    "turmbau is unofficial. Würfelturm was invented by Georg Rönnau. "
    "TowerBrix was invented by Simon Thomas and is published by Kosmos."
)
_DICE_OFFSETS_MM = ((0, 0), (1, 0), (0, 1), (-1, 0), (1, -1), (2, 0), (0, 1), (1, 0), (-1, 1))
_THROWN = ((4, 52, -45, 20), (2, 84, -18, 65), (6, 20, -72, 40))  # the face, x, y and the turn


def _both_games() -> Scene:
    stack = samples.dice_at(_DICE_OFFSETS_MM)
    height = stack.pieces[0].position_mm[2]
    thrown = [die(f"thrown-{face}", (x, y, height), then(FACE_UP[face], turn(Z, deg))) for face, x, y, deg in _THROWN]
    bricks = carried(samples.buttressed_tower().pieces, (-125, 10, 0), -15)
    return stack.with_pieces((*stack.pieces, *thrown, *bricks))


class StartScreen(QWidget):
    def __init__(self, choose: Callable[[str], None]) -> None:
        super().__init__()
        self.buttons = buttons = {
            name: button(text, partial(choose, name), role=role)
            for name, text, role in (
                ("resume", tr("Go on with the last game"), "primary"),
                ("recover", tr("Bring the last sandbox back"), ""),
                ("bricks", tr("TowerBrix\nOne tower for everyone’s secret cards, for 1–6"), "choice"),
                ("learn_bricks", tr("Lesson"), "large"),
                ("dice", tr("Würfelturm\nThrow dice and stack them, for 2–6"), "choice"),
                ("learn_dice", tr("Lesson"), "large"),
                ("invite", tr("Invite\nPlay together, each with their own phone or laptop"), "choice"),
                ("sandbox", tr("Sandbox\nBuild freely, see why it stands, and solve puzzles"), "choice"),
                ("guide", tr("Guide"), ""),
                ("decks", tr("Deck editor"), ""),
                ("settings", tr("Settings"), ""),
            )
        }
        self._welcome = label(tr("New here? A lesson takes a few minutes."), "heading")
        choices = column(
            None,
            label("turmbau", "title"),
            label(tr("What would stand stands. What would fall falls."), "lead"),
            self._welcome,
            buttons["resume"],
            row(buttons["bricks"], buttons["learn_bricks"], growing=0),
            row(buttons["dice"], buttons["learn_dice"], growing=0),
            buttons["invite"],
            buttons["sandbox"],
            buttons["recover"],
            row(buttons["guide"], buttons["decks"], buttons["settings"]),
            None,
            label(tr(_CREDIT), "quiet"),
            margin=24,
            spacing=10,
        )
        self.viewport, self._table = Viewport(), _both_games()
        self.viewport.display(self._table, Overlay())
        side = scrolling(choices)
        side.setFixedWidth(560)
        self.setLayout(row(side, self.viewport))

    def offer(self, newcomer: bool, has_game: bool, has_sandbox: bool) -> None:
        self._welcome.setVisible(newcomer)
        for game in ("bricks", "dice"):
            restyle(self.buttons[f"learn_{game}"], "role", "primary" if newcomer else "large")
        self.buttons["resume"].setVisible(has_game)
        self.buttons["recover"].setVisible(has_sandbox)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.viewport.look(Orbit(heading_deg=108, pitch_deg=20).framing(self._table, self.viewport.aspect, room=1.2))
