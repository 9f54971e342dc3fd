"""Messages that speak of pieces. They keep their arguments, and become words once, for whoever reads them.

`str` gives a program's words, which name each piece by its id. `for_players` names it as a game's player knows it.
`phrases` gives each piece a name of its own, and says which words stand for which pieces.

>>> held = say("{name} is holding {piece}", name="d20", piece=Pieces((Mention("red-1", "brick", "red"),)))
>>> str(held), for_players(held)
('d20 is holding red-1', 'd20 is holding red')
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, Protocol

from turmbau.base.language import language, listing, speaking, tr

_MOST_NAMED = 9
_MOST_TOLD_APART = 4
_FENCE = "\0"  # around the number of a phrase; no name may hold it


class _Known(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def color(self) -> str | None: ...


class Mention(NamedTuple):
    id: str
    kind: str
    color: str | None

    @property
    def sort(self) -> str | None:
        """A brick's colour, or another piece's kind. None if its id is no serial number, but a user's name for it."""
        sort = self.color if self.kind == "brick" else self.kind
        stems = (f"{sort}-", "d") if self.kind == "die" else (f"{sort}-",)
        return sort if self.id[-1].isdigit() and self.id.rstrip("0123456789") in stems else None

    @property
    def spoken_id(self) -> str:
        """red-1 is rot-1 in German."""
        return tr(sort) + self.id.removeprefix(sort) if self.kind == "brick" and (sort := self.sort) else self.id


@dataclass(frozen=True)
class Pieces:
    mentions: tuple[Mention, ...]
    aside: bool = False
    """Whether they follow a description, in brackets, which players do not need."""


@dataclass(frozen=True)
class Message:
    text: str
    """In English, as `tr` takes it."""
    values: tuple[tuple[str, object], ...]
    language: str

    def __str__(self) -> str:
        return _words(self, _by_id)


@dataclass(frozen=True)
class _Joined:
    parts: tuple[object, ...]
    between: str | None


class Phrase(NamedTuple):
    words: str
    ids: tuple[str, ...] = ()
    """Of the pieces that they stand for."""


Text = str | Message
_Naming = Callable[[Pieces], list[str]]


def say(text: str, /, **values: object) -> Message:
    """As `tr`, but the words wait. A value may be `Pieces`, or another message."""
    return Message(text, tuple(values.items()), language())


def named(*pieces: _Known, aside: bool = False) -> Pieces:
    return Pieces(tuple(Mention(piece.id, piece.kind, piece.color) for piece in pieces), aside)


def joined(parts: Iterable[object], between: str | None = None) -> Message:
    """By default as a list: "a, b and c"."""
    return Message("{all}", (("all", _Joined(tuple(parts), between)),), language())


def reworded(message: Message, texts: Mapping[str, str]) -> Message:
    """With these texts in place of others, also in the messages that it holds."""

    def changed(value: object) -> object:
        if isinstance(value, _Joined):
            return replace(value, parts=tuple(map(changed, value.parts)))
        return reworded(value, texts) if isinstance(value, Message) else value

    values = tuple((name, changed(value)) for name, value in message.values)
    return Message(texts.get(message.text, message.text), values, message.language)


def for_players(text: Text | Exception) -> str:
    return _words(text, _by_sort)


def phrases(text: Text | Exception, name: Callable[[Mention], str]) -> list[Phrase]:
    """Its words in order, with each piece's `name` as a phrase of its own. A crowd is one phrase: "12 pieces"."""
    names: list[Phrase] = []

    def fenced(pieces: Pieces) -> list[str]:
        first, mentions = len(names), pieces.mentions
        if len(mentions) <= _MOST_TOLD_APART:
            names.extend(Phrase(name(each), (each.id,)) for each in mentions)
        elif not pieces.aside:
            names.append(Phrase(_crowd(mentions), tuple(each.id for each in mentions)))
        return [f"{_FENCE}{number}{_FENCE}" for number in range(first, len(names))]

    words = _words(text, fenced)
    parts = words.split(_FENCE) if names else [words]
    return [names[int(part)] if place % 2 else Phrase(part) for place, part in enumerate(parts) if part]


def _words(text: Text | Exception, names: _Naming) -> str:
    if isinstance(text, Exception) and len(text.args) == 1 and isinstance(text.args[0], Message):
        text = text.args[0]
    if not isinstance(text, Message):
        return str(text)

    def filled(value: object) -> object:
        match value:
            case Message():
                return _words(value, names)
            case _Joined(parts, None):
                items = (names(part) if isinstance(part, Pieces) else [filled(part)] for part in parts)
                return listing([str(item) for item in chain.from_iterable(items)])
            case _Joined(parts, str(between)):
                return between.join(str(filled(part)) for part in parts)
            case Pieces():
                listed = listing(names(value))
                return f" ({listed})" if value.aside and listed else listed
        return value

    with speaking(text.language):
        return tr(text.text, **{name: filled(value) for name, value in text.values})


def _by_id(pieces: Pieces) -> list[str]:
    return first_few([each.spoken_id for each in pieces.mentions])


def _by_sort(pieces: Pieces) -> list[str]:
    """Such as "red", "2 blues" and "1 die"."""
    needed = (each for each in pieces.mentions if not (pieces.aside and each.sort))
    counts = Counter((each.sort, "" if each.sort else each.id) for each in needed)
    return first_few([_counted(sort, count) if sort else id for (sort, id), count in counts.items()])


def _crowd(mentions: Sequence[Mention]) -> str:
    sort, *others = {each.sort for each in mentions}
    return _counted(sort, len(mentions)) if sort and not others else tr("{count} pieces", count=len(mentions))


def first_few(names: Sequence[str]) -> list[str]:
    """A long list ends in "5 more"."""
    if len(names) <= _MOST_NAMED:
        return list(names)
    return [*names[: _MOST_NAMED - 1], tr("{count} more", count=len(names) - _MOST_NAMED + 1)]


def _counted(sort: str, count: int) -> str:
    if sort == "die":
        return tr("1 die") if count == 1 else tr("{count} dice", count=count)
    if sort == "block":
        return tr("1 block") if count == 1 else tr("{count} blocks", count=count)
    color = tr(sort).capitalize() if language() == "de" else sort
    return color if count == 1 else tr("{count} {color}s", count=count, color=color)
