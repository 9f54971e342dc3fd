"""The reach of "only", "no", "not", "each" and "exactly", on the towers that tell the two scopes apart."""

import random
from collections import defaultdict

import pytest
from builders import named
from comparing import towers
from scope_cards import cards

from turmbau import Scene, check
from turmbau.cards.meaning import evaluate
from turmbau.cards.sentences import SentenceError, read_sentence

CARDS = list(cards(random.Random(27)))


def planted(meant, rival):
    """A few towers for each pair of verdicts that the two scopes can give."""
    found = defaultdict(list)
    for facts, bricks in towers():
        found[meant(bricks), rival(bricks)].append(facts)
        if sum(min(len(each), 8) for each in found.values()) >= 24:
            break
    assert any(one != other for one, other in found)
    return [(facts, verdicts) for verdicts, each in found.items() for facts in each[:8]]


@pytest.mark.slow
@pytest.mark.parametrize(("text", "frame", "meant", "rival"), CARDS, ids=[text for text, *_ in CARDS])
def test_a_card_has_the_scope_that_was_meant_or_is_offered_both(text, frame, meant, rival):
    samples = planted(meant, rival)
    by_meant, by_rival = ([verdicts[side] for _, verdicts in samples] for side in (0, 1))

    def verdicts(sentence):
        condition = read_sentence(sentence)
        return [evaluate(condition, facts).holds for facts, _ in samples]

    if not frame.is_unclear:
        assert verdicts(text) == by_meant
        return
    with pytest.raises(SentenceError) as caught:
        read_sentence(text)
    assert sorted(map(verdicts, caught.value.suggestions)) == sorted([by_meant, by_rival])


@pytest.mark.parametrize(("neighbour", "holds"), [("red-1", False), ("yellow-2", True)])
def test_the_floor_does_not_excuse_a_yellow_brick_that_may_touch_only_yellow(neighbour, holds):
    scene = Scene([named("yellow-1", (0, 0, 25)), named(neighbour, (25, 0, 25))])
    (verdict,) = check(scene, ["Yellow bricks touch only other yellow bricks or the floor."], static=True).cards
    assert verdict.holds == holds
    assert holds or verdict.why == "yellow-1 touches 1 red brick (red-1)"
