"""Parses the words of one clause with assets/grammar/clause.lark."""

from collections.abc import Sequence

from msgspec import Struct

from turmbau.base.language import tr
from turmbau.cards.sentences.parse_table import END, ParseTable, State, parse_table
from turmbau.cards.sentences.words import Fault, Word, first


class Node(Struct, frozen=True):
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
    parser = _Parser(parse_table())
    for word in words:
        if not parser.shift(word):
            raise Fault(word, tr("does not fit here"), *[{word: "TOUCH _"}] * (word.kind == "FLOOR"))
    if (tree := parser.finish()) is None:
        raise Fault(words[-1], tr("leaves the sentence unfinished"))
    return tree


class _Parser:
    """Shifts and reduces as the table says."""

    def __init__(self, table: ParseTable) -> None:
        self._table = table
        self._stack: list[tuple[int, tuple[Node | Word, ...]]] = [(0, ())]
        """Each state, with the words or nodes that led to it."""

    def shift(self, word: Word) -> bool:
        """Whether the word fits."""
        self._reduce_before(word.kind)
        if word.kind not in self._state.shifts:
            return False
        self._stack.append((self._state.shifts[word.kind], (word,)))
        return True

    def finish(self) -> Node | None:
        self._reduce_before(END)
        state, found = self._stack[-1]
        return found[0] if state == self._table.final_state and isinstance(found[0], Node) else None

    @property
    def _state(self) -> State:
        return self._table.states[self._stack[-1][0]]

    def _reduce_before(self, kind: str) -> None:
        while (number := self._state.reductions.get(kind)) is not None:
            rule = self._table.rules[number]
            start = len(self._stack) - rule.length
            children = tuple(child for _, found in self._stack[start:] for child in found)
            del self._stack[start:]
            has_node = rule.node and not (rule.only_child_replaces_it and len(children) == 1)
            self._stack.append(
                (self._state.shifts[rule.symbol], (Node(rule.node, children),) if has_node else children)
            )
