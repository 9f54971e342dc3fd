"""Writes any condition as text that reads back to it."""

import re
from typing import Protocol

from msgspec.structs import replace

from turmbau.base.errors import unknown
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    AllOf,
    Amount,
    AnyOf,
    Compare,
    Condition,
    Count,
    Height,
    Not,
    OneTower,
    PerColor,
    Related,
    Symmetric,
    Total,
    TouchesColors,
)
from turmbau.cards.sentences import english, german
from turmbau.cards.sentences.vocabulary import LANGUAGES, Language
from turmbau.cards.sentences.wording import literals

_ALWAYS = Total(Amount("at_least", 0))


class _Writer(Protocol):
    AND: str
    OR: str
    NOT: str
    UNTRUE_CLAUSE: str
    UNTRUE_STATEMENT: str
    ALL_OF: str
    ANY_OF: str
    SYMMETRIC: str
    NOT_SYMMETRIC: str
    ONE_TOWER: str
    NOT_ONE_TOWER: str

    def count(self, condition: Count, say_every: bool = False) -> str: ...
    def total(self, condition: Total) -> str: ...
    def per_color(self, condition: PerColor) -> str: ...
    def conditional(self, premise: str, conclusion: str) -> str | None: ...
    def compare(self, condition: Compare) -> str: ...
    def height(self, condition: Height) -> str: ...


def write_sentence(condition: Condition, language: Language = "en") -> str:
    """
    >>> write_sentence(Not(Symmetric()), "de")
    'Der Turm ist nicht symmetrisch.'
    """
    if language not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    writer: _Writer = english
    if language == "de":
        writer = german
    condition = sayable(condition)
    parts: tuple[Condition, ...] = (condition,)
    if isinstance(condition, AllOf) and (len(condition.parts) > 2 or not _chain(condition, writer)):
        parts = condition.parts
    text = " ".join(f"{_statement(part, writer)}." for part in parts)
    text = re.sub(r",+(?=[,.;])", "", text)  # the one that closes a German relative clause
    starts = r"^\w|(?<=[.:] )\w" if language == "de" else r"^\w|(?<=\. )\w"
    return re.sub(starts, lambda letter: letter[0].upper(), text)


def sayable(condition: Condition) -> Condition:
    """An equivalent condition without the forms that no sentence tells apart, such as a list of one."""
    match condition:
        case AllOf(()):
            return _ALWAYS
        case AnyOf(()):
            return Not(_ALWAYS)
        case AllOf((part,)) | AnyOf((part,)):
            return sayable(part)
        case AllOf(parts) | AnyOf(parts):
            return type(condition)(tuple(map(sayable, parts)))
        case Not(part):
            return Not(sayable(part))
        case Total(Amount("every"), bricks):
            return Total(Amount("at_least", 0), bricks)
        case Total(Amount("both"), bricks):
            return Total(Amount("exactly", 2), bricks)
        case Count(amount, bricks, trait, negated):
            if isinstance(trait, Related | TouchesColors):
                trait = replace(trait, amount=_without_unused_number(trait.amount))
            return Count(_without_unused_number(amount), bricks, trait, negated)
    return condition


def _without_unused_number(amount: Amount) -> Amount:
    return Amount(amount.kind) if amount.kind in ("every", "both") else amount


def _statement(condition: Condition, writer: _Writer) -> str:
    if text := _clause(condition, writer):
        return text
    if isinstance(condition, Not):
        opening = writer.UNTRUE_CLAUSE if _clause(condition.part, writer) else writer.UNTRUE_STATEMENT
        return f"{opening} {_statement(condition.part, writer)}"
    assert isinstance(condition, AllOf | AnyOf)
    if text := _conditional(condition, writer):
        return text
    # A nested list has no brackets, so it says how long it is.
    opening = (writer.ALL_OF if isinstance(condition, AllOf) else writer.ANY_OF).format(len(condition.parts))
    return _chain(condition, writer) or f"{opening} {'; '.join(_statement(part, writer) for part in condition.parts)}"


def _conditional(condition: AllOf | AnyOf, writer: _Writer) -> str | None:
    match condition:
        case AnyOf((Not(premise), conclusion)):
            halves = _clause(premise, writer), _clause(conclusion, writer)
            return writer.conditional(halves[0], halves[1]) if halves[0] and halves[1] else None
    return None


def _chain(condition: AllOf | AnyOf, writer: _Writer) -> str | None:
    clauses = [clause for part in condition.parts if (clause := _clause(part, writer))]
    joiner = writer.AND if isinstance(condition, AllOf) else writer.OR
    return joiner.join(clauses) if len(clauses) == len(condition.parts) else None


def _clause(condition: Condition, writer: _Writer) -> str | None:
    """None for what takes more than one clause."""
    match condition:
        case Count():
            return writer.count(condition)
        case Total():
            return writer.total(condition)
        case PerColor():
            return writer.per_color(condition)
        case Compare():
            return writer.compare(condition)
        case Height():
            return writer.height(condition)
        case Symmetric():
            return writer.SYMMETRIC
        case OneTower():
            return writer.ONE_TOWER
        case Not(Symmetric()):
            return writer.NOT_SYMMETRIC
        case Not(OneTower()):
            return writer.NOT_ONE_TOWER
        case Not(Count(amount, negated=False) as count) if amount in (EVERY, BOTH) and not literals(count.trait)[0][1]:
            return f"{writer.NOT} {writer.count(count, say_every=True)}"
    return None
