"""What both games ask of the players' names."""

from collections.abc import Sequence

from turmbau.errors import InputError
from turmbau.language import tr


def require_names(names: Sequence[str]) -> None:
    for name in names:
        if not name.strip():
            raise InputError(tr("every player needs a name"))
        if names.count(name) > 1:
            raise InputError(tr("two players are called {name!r}; each needs a name of their own", name=name))
