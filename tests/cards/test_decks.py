import json
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from builders import STORED

from turmbau import InputError, card, check, load_deck
from turmbau.cards.sentences import read_sentence
from turmbau.scene import samples
from turmbau.solver.colouring import brick_counts, random_towers

STORED_FILE = STORED / "deck-1.json"


@pytest.mark.parametrize(
    ("name", "values", "printed"),
    [
        ("green", {2: 28, 3: 22}, ["A1", "A4", "A5", "A15", "A21", "A30", "A33"]),
        ("pink", {2: 32, 3: 23}, ["B2", "B4", "B48"]),
    ],
)
def test_the_decks_have_the_games_counts_and_mark_our_cards(name, values, printed):
    cards = load_deck(name).cards
    assert Counter(each.value for each in cards) == values
    assert [each.id for each in cards if each.origin == "printed"] == printed
    assert all(each.id[0] == name[0].upper() for each in cards if each.origin != "printed")
    assert all(read_sentence(each.sentence("de")) == each.condition for each in cards)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["green", "pink"])
def test_no_card_is_always_true_or_a_duplicate_and_no_two_contradict(name):
    rng = np.random.default_rng(0)
    samples_of_towers = [random_towers(name, bricks, 40_000, rng) for bricks in brick_counts(name)]
    met = {
        each.id: np.concatenate([towers.meet(each.condition) for towers in samples_of_towers])
        for each in load_deck(name).cards
    }
    assert [id for id, towers in met.items() if towers.mean() > 0.95] == []
    assert [(a, b) for a, b in combinations(met, 2) if not (met[a] & met[b]).any() or (met[a] == met[b]).all()] == []


def test_a_card_is_an_id_or_a_sentence():
    assert card("b 48").id == "B48"
    assert card("KEIN gelber Stein\nberuehrt einen roten Stein").condition == card("A5").condition
    with pytest.raises(InputError, match="there is no card 'A2'"):
        card("A2")


def test_a_stored_version_1_deck_opens_whole_and_its_ids_come_first():
    deck = load_deck(STORED_FILE)
    assert (deck.name, deck.bricks, [(each.id, each.value) for each in deck.cards]) == (
        "Our box",
        "green",
        [("A2", 2), ("G1", 3)],
    )
    report = check(samples.buttressed_tower(), ["A2", "G1", "A21"], deck=STORED_FILE)
    assert [verdict.holds for verdict in report.cards] == [True, False, True]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"value": 4}, "card 'A2': value must be 2 or 3"),
        ({"id": "g1"}, "id is used 2 times"),
        ({"text": "No blue brick tuches the floor"}, "card 'A2': text: .*tuches"),
        ({"txt": "x"}, "did you mean 'text'"),
    ],
)
def test_a_bad_deck_names_the_card_and_the_field(tmp_path, change, told):
    record = json.loads(STORED_FILE.read_text("utf-8"))
    record["cards"][0] |= change
    (tmp_path / "mine.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match=f"mine.json: .*{told}"):
        load_deck(tmp_path / "mine.json")
