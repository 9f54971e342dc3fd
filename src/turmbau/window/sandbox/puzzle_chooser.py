"""The puzzles to choose from, each with its picture, its difficulty and the best score so far."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from turmbau.base.language import tr
from turmbau.puzzles import scenery
from turmbau.puzzles.bests import Best, Bests
from turmbau.puzzles.file import Shelf, own_folder
from turmbau.puzzles.goals import MOST_STARS, star_row
from turmbau.puzzles.model import MOST_DIFFICULTY, Puzzle
from turmbau.render.renderer import Overlay
from turmbau.window.widgets.basics import button, column, grid, label, row, scrolling
from turmbau.window.widgets.canvas import Canvas
from turmbau.window.widgets.dialogs import Dialog, ask_what_to_open
from turmbau.window.widgets.keys import explain

_PICTURE = QSize(184, 88)
_COLUMNS, _MOST_COMPLAINTS = 4, 5
_LINE_MM = 2.0
_OVERSAMPLING = 2  # drawn large and scaled down, which smooths the edges


def difficulty_dots(puzzle: Puzzle) -> str:
    return "●" * puzzle.difficulty + "○" * (MOST_DIFFICULTY - puzzle.difficulty)


def best_line(puzzle: Puzzle, best: Best | None) -> str:
    if best is None:
        return star_row(0)
    score = f" {puzzle.score.spelled(best.score)}" if puzzle.score and best.score is not None else ""
    return star_row(puzzle.stars(best.score)) + score


class PuzzleChooser(Dialog):
    def __init__(self, parent: QWidget, shelf: Shelf, bests: Bests) -> None:
        super().__init__(parent, tr("Puzzles"))
        self.chosen: Path | None = None
        found = {file: bests.of(puzzle) for file, puzzle in shelf.puzzles.items()}
        self.tiles = {file: self._tile(file, puzzle, found[file]) for file, puzzle in shelf.puzzles.items()}
        self._undrawn = [(self.tiles[file], puzzle, found[file]) for file, puzzle in shelf.puzzles.items()]
        earned = sum(shelf.puzzles[file].stars(best.score) for file, best in found.items() if best)
        total = label(tr("★ {earned} of {most}", earned=earned, most=MOST_STARS * len(found)), "step", wraps=False)
        complaints = [label(text, "error") for text in shelf.complaints[:_MOST_COMPLAINTS]]
        tiles = scrolling(content := column(grid(self.tiles.values(), _COLUMNS), *complaints, None))
        tip = tr("Puzzles in {folder} are listed here by themselves", folder=own_folder())
        other = button(tr("Open a puzzle file…"), self._open_file, tip)
        close = button(tr("Close"), self.reject, tr("Back to the table"))
        self.setLayout(column(tiles, row(total, None, other, close), margin=10, growing=0))
        self._fit(content.sizeHint() + QSize(44, 66))
        self._canvas = Canvas()
        self._canvas.setFixedSize(_PICTURE * _OVERSAMPLING)
        self.destroyed.connect(self._canvas.deleteLater)
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._draw_next)
        self._timer.start()
        if first := next((self.tiles[file] for file, best in found.items() if not best), None):
            first.setFocus()

    def _fit(self, wanted: QSize) -> None:
        self.resize(wanted.boundedTo(self.screen().availableSize() - QSize(20, 60)))

    def _tile(self, file: Path, puzzle: Puzzle, best: Best | None) -> QToolButton:
        tile = QToolButton()
        title = tile.fontMetrics().elidedText(" ".join(str(puzzle.title).split()), Qt.TextElideMode.ElideRight, 170)
        tile.setText(f"{title.replace('&', '&&')}\n{difficulty_dots(puzzle)}    {best_line(puzzle, best)}")
        tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tile.setProperty("role", "puzzle")
        tile.setProperty("solved", best is not None)
        tile.setIconSize(_PICTURE)
        blank = QPixmap(_PICTURE)
        blank.fill(Qt.GlobalColor.transparent)
        tile.setIcon(QIcon(blank))
        explain(tile, tr("Difficulty {level} of {most}", level=puzzle.difficulty, most=MOST_DIFFICULTY))
        tile.clicked.connect(partial(self._choose, file))
        return tile

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A tool button does not answer Enter by itself."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(tile := self.focusWidget(), QToolButton):
            tile.click()
        else:
            super().keyPressEvent(event)

    def _draw_next(self) -> None:
        """One at a time, so that no click waits for them. A solved puzzle shows the player's best build."""
        if not self._undrawn:
            self._timer.stop()
            return
        (tile, puzzle, best), canvas = self._undrawn.pop(0), self._canvas
        scene = best.build if best else scenery.cover(puzzle)
        canvas.camera = scenery.cover_camera(puzzle, scene, canvas.aspect)
        canvas.display(scene, Overlay(markers=scenery.drawing(puzzle, _LINE_MM).markers))
        ratio = self.devicePixelRatio()
        image = canvas.grabFramebuffer()
        image = image.scaledToWidth(round(_PICTURE.width() * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        tile.setIcon(QIcon(QPixmap.fromImage(image)))

    def _choose(self, file: Path, _checked: bool = False) -> None:
        self.chosen = file
        self.accept()

    def _open_file(self) -> None:
        if file := ask_what_to_open(self, tr("Open a puzzle")):
            self._choose(file)
