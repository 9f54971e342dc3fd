"""Makes the film of a collapse when a guest first asks for it, while the table goes on."""

import logging
import secrets
from collections.abc import Callable
from concurrent.futures import Executor, Future
from weakref import WeakKeyDictionary

import msgspec

from turmbau.base.language import language, tr
from turmbau.play.hindsight.footage import Footage
from turmbau.play.hindsight.shooting import fall_footage
from turmbau.play.table import Fallen
from turmbau.presentation.film import Telling, film_of

_MOST_KEYS = 12_000  # about 400 kB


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
                if not self._footage:
                    self._footage = worker.submit(fall_footage, fall, _MOST_KEYS)
                    self._footage.add_done_callback(lambda _: wake())
                if self._footage.done():
                    film = film_of(self._footage.result(), tr("Collapse!"), telling)
                    self._films[language()] = msgspec.Raw(film)
            except Exception as error:  # a replay must never end the evening
                logging.getLogger("turmbau").error("a replay failed: %r", error)
                self.trouble = True
        return self._films.get(language())


_SHOWINGS: WeakKeyDictionary[Fallen, Showing] = WeakKeyDictionary()


def showing_of(fall: Fallen) -> Showing:
    return _SHOWINGS.get(fall) or _SHOWINGS.setdefault(fall, Showing())
