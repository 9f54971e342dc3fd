"""The search for the slips that come out of MuJoCo's solver as they were guessed."""

import numpy as np

from turmbau.base.tolerances import TINY
from turmbau.geometry.boxes import Bools, Floats, Ints

_FARTHEST = 1000.0  # times the last change of the answer


class SlipSearch:
    """The secant method, in each island of pieces that touch.

    Taking each answer for the next guess would do for a lone piece. But the answer for a light piece under a heavy load
    hardly differs from the guess, however wrong that is.
    """

    def __init__(self, islands: Ints) -> None:
        self._islands = islands
        self._last: tuple[Floats, Floats] | None = None

    def next_guess(self, guess: Floats, answer: Floats, counting: Bools) -> Floats:
        miss = answer - guess
        last, self._last = self._last, (answer, miss)
        if last is None:
            return answer
        last_answer, last_miss = last
        gained = (last_miss - miss) * counting
        ahead = np.bincount(self._islands, miss * gained) / (np.bincount(self._islands, gained * gained) + TINY)
        return np.asarray(np.maximum(answer + ahead.clip(0, _FARTHEST)[self._islands] * (answer - last_answer), 0))
