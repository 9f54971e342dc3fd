"""The errors that turmbau raises on purpose. Each message is fit to show to a user."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from turmbau.base.language import marked, tr


class TurmbauError(Exception):
    """The base of every error that turmbau raises on purpose."""


class InputError(TurmbauError):
    """A file, argument or value is malformed."""


class IllegalMove(TurmbauError):
    """A well-formed move that the rules do not allow now."""


class SimulationError(TurmbauError):
    """An engine failed in a step, so there is no result."""


class SetupError(TurmbauError):
    """The machine lacks a display or a library."""


class Cancelled(TurmbauError):
    """Raised by whoever watches the progress of long work, to stop it."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` (a file, a piece) in front of any InputError or SimulationError raised inside."""
    try:
        yield
    except (InputError, SimulationError) as error:
        kind = InputError if isinstance(error, InputError) else SimulationError
        raise kind(f"{place}: {error}" if place else str(error)) from None


def unknown(what: str, given: object, choices: Iterable[str]) -> InputError:
    """An error for a name that is not among `choices`, with the nearest one if any is near."""
    from difflib import get_close_matches

    names = list(choices)
    near = get_close_matches(str(given)[:100].lower(), names, n=1)
    guess = tr(" (did you mean {near!r}?)", near=near[0]) if near else ""
    listed = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
    shown = given if len(str(given)) <= 100 else f"{str(given)[:100]}…"
    return InputError(
        tr(
            "unknown {what} {given!r}{guess}; the choices are: {listed}",
            what=what,
            given=shown,
            guess=guess,
            listed=listed or "none",
        )
    )


def require_at_most(key: str, count: int, most: int) -> None:
    if count > most:
        raise InputError(tr("{key}: {count} are more than the limit of {most}", key=key, count=count, most=most))


def require_between(field: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:  # also refuses NaN
        shown = f"{value:g}" if isinstance(value, float) else value
        told = marked("{field} must be between {low:g} and {high:g}, not {value}")
        raise InputError(tr(told, field=field, low=low, high=high, value=shown))
