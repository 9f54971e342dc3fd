"""The LALR table of assets/grammar/clause.lark.

Importing lark and building the table takes about as long as importing numpy, so a finished table lies beside the
grammar. It is plain data, and is used only for the very text that it was built from. After a change of the grammar,
renew it with: python -m turmbau.cards.sentences.renew_table
"""

import zlib
from functools import cache
from pathlib import Path

import msgspec

from turmbau.base.files import read_text, write_atomically
from turmbau.base.resources import asset

GRAMMAR = asset("grammar", "clause.lark")
STORED_TABLE = asset("grammar", "clause-table.json")
END = "$END"


class Rule(msgspec.Struct, frozen=True, array_like=True):
    symbol: str
    length: int
    node: str
    """The name of its node; empty if its children go straight to its parent."""
    only_child_replaces_it: bool


class State(msgspec.Struct, frozen=True, array_like=True):
    shifts: dict[str, int]
    """The next state, after a kind of word or a rule's symbol."""
    reductions: dict[str, int]
    """The rule that is complete, before a kind of word."""


class ParseTable(msgspec.Struct, frozen=True):
    rules: list[Rule]
    states: list[State]
    """Parsing begins in the first."""
    final_state: int


class _Stored(msgspec.Struct, frozen=True):
    checksum: int
    """Of the grammar and the table together, so that a change to either shows."""
    table: msgspec.Raw


@cache
def parse_table() -> ParseTable:
    grammar = read_text(GRAMMAR)
    return load_table(STORED_TABLE, grammar) or build_table(grammar)


def load_table(path: Path, grammar: str) -> ParseTable | None:
    """None if the file is missing, damaged or for another grammar."""
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=_Stored)
        is_current = stored.checksum == _checksum(grammar, bytes(stored.table))
        return msgspec.json.decode(stored.table, type=ParseTable) if is_current else None
    except (OSError, UnicodeDecodeError, msgspec.DecodeError):
        return None


def store_table(path: Path, grammar: str) -> None:
    table = msgspec.json.encode(build_table(grammar))
    write_atomically(path, msgspec.json.encode(_Stored(_checksum(grammar, table), msgspec.Raw(table))) + b"\n")


def _checksum(grammar: str, table: bytes) -> int:
    lines = "\n".join(grammar.splitlines())  # git may change the line ends
    return zlib.crc32(lines.encode() + table)


def build_table(grammar: str) -> ParseTable:
    from lark import Lark
    from lark.grammar import Rule as LarkRule

    built = Lark(grammar, parser="lalr", lexer="basic").parse_interactive("").parser_state.parse_conf
    # lark's numbers differ from run to run, so states and rules get new ones, in the order in which they are met.
    met, states = [built.start_state], []
    rule_numbers: dict[LarkRule, int] = {}
    for lark_state in met:
        state = State({}, {})
        for symbol, (_, target) in sorted(built.states[lark_state].items()):
            if isinstance(target, LarkRule):
                state.reductions[str(symbol)] = rule_numbers.setdefault(target, len(rule_numbers))
            else:
                met += [] if target in met else [target]
                state.shifts[str(symbol)] = met.index(target)
        states.append(state)

    def plain(rule: LarkRule) -> Rule:
        symbol = str(rule.origin.name)
        node = "" if symbol.startswith("_") else str(rule.alias or symbol)
        return Rule(symbol, len(rule.expansion), node, rule.options.expand1 and not rule.alias)

    return ParseTable([plain(rule) for rule in rule_numbers], states, met.index(built.end_state))
