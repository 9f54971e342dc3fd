"""TowerBrix's table as it is drawn: the supply, the foundations and the box's heights, or words for the blind seat."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget

from turmbau.base.sizes import sizes
from turmbau.cards import demands
from turmbau.cards.decks import Card
from turmbau.cards.meaning import Verdict, evaluate
from turmbau.geometry.facts import find_facts
from turmbau.geometry.foundations import foundations
from turmbau.geometry.picking import Hit
from turmbau.play.bricks.game import BrickGame, Stage
from turmbau.play.bricks.supply import supply_area
from turmbau.play.description import tower_lines
from turmbau.render.camera import Camera
from turmbau.render.looks import SEAT_PAINTS, Rgb
from turmbau.render.renderer import Overlay
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, block
from turmbau.window.widgets.basics import label
from turmbau.window.widgets.building_controls import POINTED_AT, verdict_glows
from turmbau.window.widgets.viewport import Viewport

HOME = Camera(target_mm=(0, -25, 48), distance_mm=740, heading_deg=100, pitch_deg=29)
_PICTURE_PIXELS = 84
_SUPPLY_PAINT, _CARD_PAINT, _FOUNDATION_PAINT = (74, 62, 52), (236, 230, 214), (120, 124, 130)


def highlighted(
    game: BrickGame, hovered: Verdict | None, hit: Hit | None, ghost: Piece | None, glows: dict[str, Rgb]
) -> tuple[Piece | None, dict[str, Rgb]]:
    """The hand's ghost and glows, with what a card, a hint or a teammate points at."""
    if verdict := hovered or (game.rulings[-1].verdict if game.stage is Stage.JUDGE and game.rulings else None):
        glows = verdict_glows(verdict)
    elif game.hint and game.hint.changes:
        change = game.hint.changes[0]
        glows = dict.fromkeys(change.bricks, POINTED_AT)
        if change.kind in ("add", "move") and not ghost:
            ghost = next(piece for piece in change.after if piece.id == change.bricks[0])
    if game.round.pointing:
        glows[game.round.pointing[1]] = SEAT_PAINTS[game.round.pointing[0]]
    if lit := ghost or (hit and game.stage in (Stage.BUILD, Stage.OPEN, Stage.FINALE) and hit.piece):
        glows.setdefault(lit.id, POINTED_AT)
    return ghost, glows


class BrickStage(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view, self.words = Viewport(), QPlainTextEdit(readOnly=True)
        self.words.setFocusPolicy(self.focusPolicy())
        self.words.setProperty("role", "words")
        self.addWidget(self.view)
        self.addWidget(self.words)
        sides = zip(sizes().box_sides_mm, (-160, -138), strict=True)
        self._poles = [
            block(f"box side {index}", (7, 7, side), 1, (x, 20, side / 2)) for index, (side, x) in enumerate(sides)
        ]
        self._pole_labels = [label(f"+{points}", "tag") for points in (1, 3)]
        for tag in self._pole_labels:
            tag.setParent(self.view)
            tag.adjustSize()

    def show_table(self, game: BrickGame, covered: bool, in_the_air: Sequence[Piece], overlay: Overlay) -> None:
        round = game.round
        self.setCurrentWidget(self.words if covered else self.view)
        if covered:
            if (words := "\n".join(tower_lines(round.signal.facts))) != self.words.toPlainText():
                self.words.setPlainText(words)
            return
        marks = [(supply_area(), _SUPPLY_PAINT)]
        if round.challenge and (count := demands.challenge(round.challenge).foundations):
            layout = foundations(count)
            marks += [(layout.card, _CARD_PAINT), *((area, _FOUNDATION_PAINT) for area in layout.areas)]
        poles = self._poles if game.setup.mode in ("base", "solo") else []
        for tag, pole in zip(self._pole_labels, self._poles, strict=True):
            top = self.view.pixel_of((*pole.position_mm[:2], pole.size_mm[2])).toPoint()
            tag.move(top.x() - tag.width() // 2, top.y() - tag.height() - 5)
            tag.setVisible(bool(poles))
        scene = round.table.scene
        pieces = {
            piece.id: piece
            for piece in (*poles, *round.supply, *scene.pieces, *filter(None, [round.steadied]), *in_the_air)
        }
        self.view.display(
            scene.with_pieces(pieces.values()),
            replace(overlay, table_offset_mm=round.table.offset_mm, marks=tuple(marks)),
        )

    def picture(self, card: Card, example: Scene | None) -> QPixmap | None:
        """A small tower that meets the card, with the bricks that matter lit."""
        if not example or not example.pieces:
            return None
        glows = verdict_glows(evaluate(card.condition, find_facts(example.pieces)))
        camera = Camera(heading_deg=120, pitch_deg=24).framing(example, 1, room=1.05)
        return self.view.snapshot(example, camera, Overlay(glows=glows), _PICTURE_PIXELS)
