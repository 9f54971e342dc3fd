"""The rows in which both games' seats are named."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from turmbau.base.language import tr
from turmbau.play.core import LONGEST_NAME
from turmbau.window.widgets.basics import row


class SeatRow(QWidget):
    def __init__(self, *more: QWidget) -> None:
        super().__init__()
        self.name, self.kind = QLineEdit("Bot", maxLength=LONGEST_NAME), QComboBox()
        self.kind.addItems([tr("a person"), tr("a bot")])
        self.kind.setCurrentIndex(1)
        self.setLayout(row(self.name, self.kind, *more))

    def show_seat(self, name: str, bot: bool) -> None:
        self.kind.setCurrentIndex(bot)
        self.name.setText(name)

    @property
    def seat(self) -> tuple[str, bool]:
        return self.name.text().strip(), bool(self.kind.currentIndex())


def number_unnamed(rows: Sequence[SeatRow]) -> None:
    """Number the seats that nobody has named, as players or as bots."""
    counts = {"Player": 0, "Bot": 0}
    for seat_row in rows:
        name, bot = seat_row.seat
        stem = "Bot" if bot else "Player"
        counts[stem] += 1
        if name.rstrip("0123456789 ") in (*counts, tr("Player")):
            seat_row.name.setText(f"{tr(stem)} {counts[stem]}")
