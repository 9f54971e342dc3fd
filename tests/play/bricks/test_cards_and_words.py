"""A card's picture, and the tower in words."""

import re

import pytest

from turmbau import Scene, check, load_deck, solve
from turmbau.base.language import speaking
from turmbau.base.sizes import ASSUMED
from turmbau.geometry.facts import find_facts
from turmbau.play.bricks import tower_lines
from turmbau.play.bricks.dealer import examples
from turmbau.play.description import Description
from turmbau.scene import samples

pytestmark = pytest.mark.slow


def told(tower):
    facts = find_facts(tower)
    return tower_lines(Description(facts.pieces, facts.height_mm, facts.connected, facts.symmetric), ASSUMED)


def test_the_blind_seat_is_told_the_tower_from_the_table_up():
    assert told(samples.gate().pieces) == [
        "1. The blue brick stands upright on the table.",
        "2. The red brick stands upright on the table, apart from the bricks so far.",
        "3. The yellow brick lies flat on the blue one and the red one.",
        "It ends with the yellow one, 75 mm up. Bricks on the table: 2 of 3.",
    ]
    with speaking("de"):
        assert told(samples.gate().pieces)[2] == "3. Der gelbe Stein liegt flach auf dem blauen und dem roten."
    assert told(samples.gate().pieces[:2])[-1] == "They do not form one tower yet."


@pytest.mark.parametrize("cards", [["A21", "G37"], ["G29", "G43"], ["G27", "G11", "G32"]])
def test_the_words_alone_give_every_contact_and_orientation(cards):
    tower = solve(cards).scene.pieces
    colours, contacts, poses, seen = {}, [], [], set()
    for line in told(tower)[: len(tower)]:
        subject, *objects = re.findall(r"[Tt]he ((?:first |second )?(\w+)) (?:brick|one)", line)
        assert {name for name, _ in objects} <= seen
        seen.add(subject[0])
        colours[subject[0]] = subject[1]
        contacts += [sorted([subject[1], colour]) for _, colour in objects]
        pose = {"lies": "horizontal", "stands": "vertical", "is": "tilted"}[re.search(r"brick (\w+)", line)[1]]
        poses.append((subject[1], pose, "table" in line))
    facts = find_facts(tower).pieces
    pairs = [(one, facts[id]) for one in facts.values() for id in one.touches if id > one.id]
    assert sorted(contacts) == sorted(sorted([one.color, other.color]) for one, other in pairs)
    assert sorted(poses) == sorted((each.color, each.orientation, each.on_floor) for each in facts.values())


def test_a_cards_picture_is_a_few_bricks_that_stand_and_meet_it():
    cards = load_deck("green").cards[::4]
    found = examples(cards, "green")
    for card in cards:
        tower = found[card.id].tower
        assert 2 <= len(tower) <= 6 and check(Scene(tower), [card], static=True).ok, card.text
        assert set(re.findall("red|blue|yellow|purple", card.text)) <= {piece.color for piece in tower}
