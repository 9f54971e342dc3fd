"""What the screens of both games and the sandbox share: they show a table, act on it, and tick it while it is busy."""

from collections.abc import Callable
from typing import ParamSpec

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.hand.gestures import Stroke
from turmbau.window.widgets.clock import Clock
from turmbau.window.widgets.dialogs import showing_errors
from turmbau.window.widgets.keys import Work, is_typing
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.viewport import Viewport

_Arguments = ParamSpec("_Arguments")


class TableScreen(QWidget):
    shown = Signal()

    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self.shared, self.viewport = shared, Viewport()
        self.clock = Clock(self, self._step, self._show)
        self.viewport.clicked.connect(self.guarded(self._click))
        self.viewport.stroked.connect(self.guarded(self._stroke))

    def _click(self) -> None:
        raise NotImplementedError

    def _stroke(self, stroke: Stroke) -> None:
        raise NotImplementedError

    def _step(self) -> None:
        raise NotImplementedError

    def _show(self) -> bool:
        """Whether the clock must go on."""
        raise NotImplementedError

    def do(self, work: Work = lambda: None) -> None:
        """Every move goes through here; a refused one is answered with its reason."""
        with showing_errors(self):
            try:
                work()
            except (IllegalMove, InputError) as error:
                self.viewport.announce(tr("Not now: {error}.", error=for_players(error)), 3)
        if not is_typing():
            self.setFocus()
        self.refresh()

    def guarded(self, work: Callable[_Arguments, object]) -> Callable[_Arguments, None]:
        """The work as a move, for a signal or a button."""
        return lambda *arguments, **named: self.do(lambda: work(*arguments, **named))

    def refresh(self) -> None:
        if self._show() and self.isVisible():
            self.clock.wake()

    def hideEvent(self, event: QHideEvent) -> None:
        self.clock.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self.clock.wake()
