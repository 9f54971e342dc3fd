"""What both games ask of their seats."""

from collections.abc import Sequence

from turmbau.base.errors import InputError, located
from turmbau.base.language import tr
from turmbau.base.names import doubled, look_of, require_visible
from turmbau.base.spelling import shortened

MOST_SEATS = 6
LONGEST_NAME = 40


def require_names(names: Sequence[str]) -> None:
    for name in names:
        with located(shortened(name)):
            require_visible(name)
            if len(name) > LONGEST_NAME:
                raise InputError(tr("a name is one line of at most {most} characters", most=LONGEST_NAME))
        if not look_of(name):
            raise InputError(tr("every player needs a name"))
    if twice := doubled(names):
        raise InputError(tr("two players are called {name!r}; each needs a name of their own", name=twice[0]))
