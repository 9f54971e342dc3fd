"""Makes the film of a collapse when a guest first asks for it, while the table goes on."""

import logging
import secrets
from collections.abc import Callable
from concurrent.futures import Executor, Future
from weakref import WeakKeyDictionary

import msgspec

from turmbau.base.language import language, tr
from turmbau.base.stoppable import StoppableWorker
from turmbau.physics.ticks import tick_of
from turmbau.play.hindsight.footage import Footage, collapse_footage
from turmbau.play.table import Fallen
from turmbau.presentation.film import Telling, film_of

_MOST_KEYS = 12_000  # about 400 kB
_MOST_SHARED_WORK = 20_000  # pieces times ticks; a longer rerun gets its own process, or blame would wait behind it
_FALLING_S = 2


def _footage(fall: Fallen) -> Footage:
    return collapse_footage(fall.explained(), fall.record.engine, _MOST_KEYS)


class Showing:
    """One collapse, for all the guests. It lasts as long as the table keeps that."""

    def __init__(self) -> None:
        self.name = secrets.token_hex(4)
        self.trouble = False
        self._footage: Future[Footage] | None = None
        self._films: dict[str, msgspec.Raw] = {}

    def film(self, fall: Fallen, telling: Telling, worker: Executor, wake: Callable[[], object]) -> msgspec.Raw | None:
        """In the present language. None until `wake` has been called."""
        if not self.trouble and language() not in self._films:
            try:
                self._footage = self._footage or _begin(fall, worker, wake)
                if self._footage.done():
                    film = film_of(self._footage.result(), tr("Collapse!"), telling)
                    self._films[language()] = msgspec.Raw(film)
            except Exception as error:  # a replay must never end the evening
                logging.getLogger("turmbau").error("a replay failed: %r", error)
                self.trouble = True
        return self._films.get(language())


def _begin(fall: Fallen, worker: Executor, wake: Callable[[], object]) -> Future[Footage]:
    ticks = tick_of(max((action.at_s for action in fall.record.actions), default=0) + _FALLING_S)
    own = StoppableWorker() if ticks * len(fall.record.start.pieces) > _MOST_SHARED_WORK else None
    footage = (own or worker).submit(_footage, fall)
    footage.add_done_callback(lambda _: (own and own.stop(), wake()))
    return footage


_SHOWINGS: WeakKeyDictionary[Fallen, Showing] = WeakKeyDictionary()


def showing_of(fall: Fallen) -> Showing:
    return _SHOWINGS.get(fall) or _SHOWINGS.setdefault(fall, Showing())
