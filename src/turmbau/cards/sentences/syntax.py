"""Parses the words of one clause with assets/grammar/clause.lark."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from msgspec import Struct

from turmbau.base.language import tr
from turmbau.base.resources import asset
from turmbau.cards.sentences.words import Fault, Word, first

GRAMMAR = asset("grammar", "clause.lark")


class Node(Struct, frozen=True):
    rule: str
    children: list["Node | Word"]

    def nodes(self, rule: str) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node) and child.rule == rule]

    def word(self, *kinds: str) -> Word | None:
        """The first direct child of one of these kinds."""
        return first((child for child in self.children if isinstance(child, Word)), *kinds)

    @property
    def words(self) -> list[Word]:
        return [word for child in self.children for word in (child.words if isinstance(child, Node) else [child])]


def parse(words: Sequence[Word]) -> Node:
    from lark import UnexpectedToken  # late, as below: what reads no sentence starts quicker

    parser = lark_parser().parse_interactive("")
    try:
        for word in words:
            parser.feed_token(word)
    except UnexpectedToken:
        raise Fault(word, tr("does not fit here"), *[{word: "TOUCH _"}] * (word.kind == "FLOOR")) from None
    try:
        tree: Node = parser.feed_eof()
    except UnexpectedToken:
        raise Fault(words[-1], tr("leaves the sentence unfinished")) from None
    return tree


@cache
def lark_parser() -> Any:
    """Lark builds its table anew if the cache is missing, broken or stale, and does without one it cannot write."""
    from lark import Lark
    from platformdirs import user_cache_path

    # The cache is a pickle, so it must not lie where Lark would put it, among everyone's temporary files.
    cached: str | bool = False
    with suppress(OSError, RuntimeError):  # the folder cannot be made, or the user has no home
        cached = str(user_cache_path("turmbau", appauthor=False, ensure_exists=True) / "clause.pickle")
    return Lark(GRAMMAR.read_text("utf-8-sig"), parser="lalr", lexer="basic", tree_class=Node, cache=cached)
