"""owners_cards.tsv holds model-written cards, as a new owner of the box might type them.

Beside each is its meaning in plain words, or "?" if it has no single one.
"""

from pathlib import Path

import pytest
from comparing import mean_the_same

from turmbau.cards.sentences import SentenceError, read_sentence

ROWS = [line.split("\t") for line in Path(__file__).with_name("owners_cards.tsv").read_text("utf-8").splitlines()]
PARTS = 8


@pytest.mark.long
@pytest.mark.parametrize("part", range(PARTS))
def test_each_card_means_what_its_author_meant(part):
    cards = [(text, meaning) for text, meaning in ROWS[part::PARTS] if meaning != "?"]
    assert [text for text, meaning in cards if not mean_the_same(read_sentence(text), read_sentence(meaning))] == []


@pytest.mark.slow
@pytest.mark.parametrize("text", [text for text, meaning in ROWS if meaning == "?"])
def test_an_unclear_card_is_refused_and_its_offers_differ(text):
    with pytest.raises(SentenceError) as caught:
        read_sentence(text)
    offered = list(map(read_sentence, caught.value.suggestions))
    assert len(set(offered)) == len(offered)
