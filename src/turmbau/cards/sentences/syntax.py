"""Parses the words of one clause with assets/grammar/clause.lark."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from turmbau.cards.sentences.words import Fault, Word, first
from turmbau.files import read_text
from turmbau.language import tr
from turmbau.resources import asset

if TYPE_CHECKING:
    from lark import Lark


@dataclass(frozen=True)
class Node:
    rule: str
    children: tuple["Node | Word", ...]

    def nodes(self, rule: str) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node) and child.rule == rule]

    def word(self, *kinds: str) -> Word | None:
        """The first direct child of one of these kinds."""
        return first((child for child in self.children if isinstance(child, Word)), *kinds)

    @property
    def words(self) -> list[Word]:
        return [word for child in self.children for word in (child.words if isinstance(child, Node) else [child])]


def parse(words: Sequence[Word]) -> Node:
    from lark import Token, UnexpectedToken

    parser = _grammar().parse_interactive("")
    for at, word in enumerate(words):
        try:
            parser.feed_token(Token(word.kind, str(at)))
        except UnexpectedToken:
            raise Fault(word, tr("does not fit here")) from None
    try:
        return _node(parser.feed_token(Token("$END", "")), words)
    except UnexpectedToken:
        raise Fault(words[-1], tr("leaves the sentence unfinished")) from None


@cache
def _grammar() -> "Lark":
    from lark import Lark

    return Lark(read_text(asset("grammar", "clause.lark")), parser="lalr", lexer="basic")


def _node(tree: Any, words: Sequence[Word]) -> Node:
    children = (words[int(child)] if isinstance(child, str) else _node(child, words) for child in tree.children)
    return Node(str(tree.data), tuple(children))
