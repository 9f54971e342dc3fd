"""Whose view the shared screen shows: a lone person's; else a watcher's, but for while a seat's key is down."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent

# A held key repeats as a release and a press, and not every system marks them as repeats.
_REPEAT_GAP_MS = 120


class Peeking(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.people: Sequence[int] = ()
        self.peekers: Sequence[int] = ()
        """Those of the people whose cards are hidden until they ask."""
        self._seat: int | None = None
        self._scan_code = -1
        self._letting_go = QTimer(self, singleShot=True, interval=_REPEAT_GAP_MS)
        self._letting_go.timeout.connect(self.stop)

    @property
    def viewer(self) -> int | None:
        return self._seat if self.peekers else next(iter(self.people), None)

    def seat(self, people: Sequence[int], has_company: bool) -> None:
        """`people` play at this screen. With company, others can see it."""
        self.people, self.peekers, self._seat = people, people if has_company else (), None

    def peek(self, seat: int | None) -> None:
        self._letting_go.stop()
        if seat != self._seat and (seat is None or seat in self.people):
            self._seat = seat
            self.changed.emit()

    def stop(self) -> None:
        self.peek(None)

    def press(self, event: QKeyEvent) -> None:
        if (seat := event.key() - Qt.Key.Key_1) in self.people:
            self._scan_code = event.nativeScanCode()
            self.peek(seat)

    def release(self, event: QKeyEvent) -> None:
        # Shift may have come in between, and then the key has another name.
        same_key = event.key() - Qt.Key.Key_1 == self._seat or event.nativeScanCode() == self._scan_code
        if same_key and not event.isAutoRepeat():
            self._letting_go.start()
