"""What the screens of both games share: they show a game's view, send it commands, and tick it while it is busy."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.window.widgets.clock import Clock
from turmbau.window.widgets.offers import Offer
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.viewport import Viewport


class GameScreen(QWidget):
    shown = Signal()

    def __init__(self, shared: Shared, viewport: Viewport) -> None:
        super().__init__()
        self._shared, self.viewport = shared, viewport
        self.clock = Clock(self, self._step, self._show)

    def _step(self) -> None:
        raise NotImplementedError

    def _show(self) -> bool:
        """Whether the clock must go on."""
        raise NotImplementedError

    def do(self, work: Callable[[], object] = lambda: None) -> None:
        """Every move goes through here; a refused one is answered with its reason."""
        try:
            work()
        except TurmbauError as error:
            self.viewport.announce(tr("Not now: {error}.", error=for_players(error)), 3)
        self.setFocus()
        self._show()
        if self.isVisible():
            self.clock.wake()

    def _guarded(self, offers: Iterable[Offer]) -> list[Offer]:
        return [(text, partial(self.do, work)) for text, work in offers]

    def hideEvent(self, event: QHideEvent) -> None:
        self.clock.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self.clock.wake()
