"""The stored table of the grammar, and the parser that reads it."""

import random
import subprocess
import sys

import pytest
from lark import Lark, Token, UnexpectedToken

from turmbau.base.files import read_text
from turmbau.cards.sentences import SentenceError, parse_table, read_sentence
from turmbau.cards.sentences.parse_table import END, GRAMMAR, STORED_TABLE, build_table, load_table, store_table
from turmbau.cards.sentences.syntax import Node, parse
from turmbau.cards.sentences.words import Fault, Word

TEXT = read_text(GRAMMAR)


@pytest.fixture
def use_files(monkeypatch):
    def use(grammar=GRAMMAR, table=STORED_TABLE):
        monkeypatch.setattr(parse_table, "GRAMMAR", grammar)
        monkeypatch.setattr(parse_table, "STORED_TABLE", table)
        parse_table.parse_table.cache_clear()

    yield use
    parse_table.parse_table.cache_clear()


def test_the_stored_table_is_that_of_the_grammar():
    assert load_table(STORED_TABLE, TEXT) == build_table(TEXT), "run python -m turmbau.cards.sentences.renew_table"


def test_a_table_serves_its_grammar_with_any_line_ends_and_no_other(tmp_path):
    small = "start: A\n%declare A B\n"
    store_table(tmp_path / "table.json", small)
    assert load_table(tmp_path / "table.json", small.replace("\n", "\r\n")) == build_table(small)
    assert load_table(tmp_path / "table.json", small.replace(": A", ": B")) is None


@pytest.mark.parametrize(
    "damage",
    [
        None,
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"[1, 2]",
        lambda data: data.replace(b"checksum", b"\xff\xfe"),
        lambda data: data.replace(b'"TOUCH"', b'"TOUGH"'),
    ],
    ids=["missing", "empty", "cut off", "other JSON", "not text", "changed"],
)
def test_sentences_are_read_even_if_the_table_is_damaged(damage, use_files, tmp_path):
    sentence, path = "Every red brick touches a blue brick.", tmp_path / "table.json"
    expected = read_sentence(sentence)
    if damage:
        path.write_bytes(damage(STORED_TABLE.read_bytes()))
    use_files(table=path)
    assert read_sentence(sentence) == expected


def test_an_edited_grammar_counts_at_once(use_files, tmp_path):
    assert read_sentence("The tower is symmetric.")
    (tmp_path / "clause.lark").write_text(TEXT.replace("(stack | SYMMETRIC | ONE_TOWER)", "(stack | ONE_TOWER)"))
    use_files(grammar=tmp_path / "clause.lark")
    with pytest.raises(SentenceError, match="“symmetric” does not fit here"):
        read_sentence("The tower is symmetric.")


def by_lark(lark, words):
    """The tree, or the word at fault."""

    def node(tree):
        return Node(tree.data, tuple(words[int(c)] if isinstance(c, Token) else node(c) for c in tree.children))

    parser = lark.parse_interactive("")
    try:
        for at, word in enumerate(words):
            parser.feed_token(Token(word.kind, str(at)))
        return node(parser.feed_token(Token(END, "")))
    except UnexpectedToken:
        return word


def test_the_parser_finds_the_trees_and_the_faults_that_lark_finds():
    lark, rng, outcomes = Lark(TEXT, parser="lalr", lexer="basic"), random.Random(0), []
    kinds = sorted({kind for state in build_table(TEXT).states for kind in state.shifts if kind.isupper()})
    for _ in range(60):
        # A clause grows by random words; those that do not fit are dropped.
        words = []
        for _ in range(80):
            tried = [*words, Word(rng.choice(kinds))]
            try:
                outcome, fits = parse(tried), True
            except Fault as fault:
                outcome, fits = fault.word, "unfinished" in fault.reason
            assert outcome == by_lark(lark, tried)
            outcomes.append(type(outcome))
            words = tried if fits else words
    assert min(outcomes.count(Node), outcomes.count(Word)) > 100


def test_reading_and_writing_do_not_load_lark():
    program = (
        "import sys; from turmbau.cards.sentences import read_sentence, write_sentence;"
        "print(write_sentence(read_sentence('Der Turm ist symmetrisch.')), 'lark' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed == "The tower is symmetric. False\n"
