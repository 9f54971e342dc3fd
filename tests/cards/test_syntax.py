"""The parser of clauses, and its cache."""

import os
import subprocess
import sys

import pytest

from turmbau.base.files import read_text
from turmbau.cards.conditions import Symmetric
from turmbau.cards.sentences import SentenceError, read_sentence, syntax

SENTENCE = "The tower is symmetric."


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield tmp_path / "cache" / "turmbau"
    syntax.lark_parser.cache_clear()


def read_afresh():
    syntax.lark_parser.cache_clear()
    return read_sentence(SENTENCE)


def test_the_table_is_built_once_and_kept_in_the_users_own_folder(cache_folder):
    assert read_afresh() == Symmetric()
    (cached,) = cache_folder.iterdir()
    os.utime(cached, (0, 0))
    assert read_afresh() == Symmetric()
    assert cached.stat().st_mtime == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"[1, 2]", lambda data: data[:99] + data],
    ids=["empty", "cut off", "no pickle", "mixed"],
)
def test_a_broken_cache_is_replaced_in_silence(damage, cache_folder, capfd):
    read_afresh()
    (cached,) = cache_folder.iterdir()
    cached.write_bytes(broken := damage(cached.read_bytes()))
    assert read_afresh() == Symmetric()
    assert cached.read_bytes() != broken
    assert capfd.readouterr() == ("", "")


def test_sentences_are_read_where_no_cache_can_be_written(cache_folder, capfd):
    cache_folder.parent.write_text("a file is in the way")
    assert read_afresh() == Symmetric()
    assert capfd.readouterr() == ("", "")


def test_sentences_are_read_where_the_cache_cannot_be_opened(cache_folder, capfd):
    (cache_folder / "clause.pickle").mkdir(parents=True)
    assert read_afresh() == Symmetric()
    assert capfd.readouterr() == ("", "")


def test_an_edited_grammar_counts_at_once(cache_folder, tmp_path, monkeypatch):
    read_afresh()
    edited = read_text(syntax.GRAMMAR).replace("(stack | SYMMETRIC | ONE_TOWER)", "(stack | ONE_TOWER)")
    (tmp_path / "clause.lark").write_text(edited)
    monkeypatch.setattr(syntax, "GRAMMAR", tmp_path / "clause.lark")
    with pytest.raises(SentenceError, match="“symmetric” does not fit here"):
        read_afresh()


@pytest.mark.slow
def test_processes_that_start_together_share_the_cache(tmp_path):
    program = f"from turmbau.cards.sentences import read_sentence; print(read_sentence({SENTENCE!r}))"

    def started():
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
        return subprocess.Popen([sys.executable, "-c", program], env=environment, stdout=subprocess.PIPE, text=True)

    printed = [process.communicate()[0] for process in [started(), started()]]
    assert [*printed, started().communicate()[0]] == ["Symmetric()\n"] * 3


def test_writing_does_not_load_lark():
    program = (
        "import sys; from turmbau.cards.conditions import Symmetric;"
        "from turmbau.cards.sentences import write_sentence; print(write_sentence(Symmetric()), 'lark' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed == "The tower is symmetric. False\n"
