"""What is asked before an undo, a redo or a clearing removes the work of others, and what all are told after it."""

from collections.abc import Callable, Sequence

from turmbau.base.language import listing, marked, tr
from turmbau.play.authorship import Rewound
from turmbau.play.building import Rewinding
from turmbau.play.messages import name_of

_QUESTIONS = {
    "undo": marked("Undo the last move? It was made by {names}."),
    "redo": marked("Redo that move? It moves or removes what was built by {names}."),
    "clear": marked("Clear the table? That removes what was built by {names}."),
}
_OF_OTHERS_WORK = {
    "undo": marked("{name} undid a move by {names}."),
    "redo": marked("{name} redid a move, and so changed what was built by {names}."),
    "clear": marked("{name} cleared the table of what was built by {names}."),
}
_OF_OWN_WORK = {
    "undo": marked("{name} undid a move."),
    "redo": marked("{name} redid a move."),
    "clear": marked("{name} cleared the table."),
}


def question_before(command: Rewinding, names: Sequence[str]) -> str | None:
    """`names` are of those whose work it would remove."""
    return tr(_QUESTIONS[name_of(type(command))], names=listing(names)) if names else None


def rewound_line(rewound: Rewound, name_at: Callable[[int], str]) -> str:
    told = (_OF_OTHERS_WORK if rewound.whose else _OF_OWN_WORK)[rewound.do]
    return tr(told, name=name_at(rewound.seat), names=listing([name_at(seat) for seat in rewound.whose]))
