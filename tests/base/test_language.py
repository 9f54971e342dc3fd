import ast
import re
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

import turmbau
from turmbau import card, check
from turmbau.base.language import catalogue, speaking, tr
from turmbau.base.resources import asset
from turmbau.scene import samples


def texts_in_the_source():
    for file in sorted(Path(turmbau.__file__).parent.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "marked", "say"):
                yield from (argument.value for argument in node.args if isinstance(argument, ast.Constant))
    for file in Path(str(asset("page"))).rglob("*.js"):
        yield from re.findall(r'\btr\(\s*"([^"]+)"', file.read_text("utf-8"))


def fields(text):
    return sorted(name for _, name, _, _ in Formatter().parse(text) if name)


@pytest.fixture
def german():
    with speaking("de"):
        yield


@pytest.mark.slow
def test_every_text_has_its_german_with_the_same_blanks():
    german = catalogue("de")
    assert set(texts_in_the_source()) - german.keys() == set()
    assert [text for text, translated in german.items() if fields(text) != fields(translated)] == []
    assert {page.name for page in asset("help", "de").iterdir()} == {
        page.name for page in asset("help", "en").iterdir()
    }


def test_the_compiled_catalogue_is_up_to_date():
    with asset("translations", "de", "LC_MESSAGES", "turmbau.po").open("rb") as file:
        assert {entry.id: entry.string for entry in read_po(file) if entry.id} == catalogue("de"), "make translations"


def test_cards_and_their_reasons_are_in_german(german):
    assert card("A5").label == "A5: Kein gelber Stein berührt einen roten Stein."
    assert [verdict.why for verdict in check(samples.gate(), ["A5", "A15", "A1"]).cards] == [
        "gelb-1 berührt 1 roten Stein (rot-1)",
        "blau-1 und rot-1 sind senkrecht; das macht 1, und verlangt sind mindestens 3",
        "rot-1 berührt keinen lila Stein",
    ]


def test_german_decimals_have_a_comma(german):
    assert tr("the tower is {mm:.1f} mm high", mm=175.0) == "der Turm ist 175,0 mm hoch"
