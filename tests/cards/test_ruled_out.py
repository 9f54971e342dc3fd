import pytest

from turmbau import check
from turmbau.scene import samples


@pytest.mark.parametrize(
    ("text", "decks"),
    [
        ("Der graue Stein wird nicht verbaut", ["pink"]),
        ("The grey brick touches only the floor", ["green", "pink"]),
        ("The grey brick is vertical", ["green"]),
        ("One red brick stays in the box", ["green"]),
        ("A red brick touches nothing", ["green", "pink"]),
        ("Every tilted brick touches nothing", []),
        ("No grey brick is tilted", []),
        ("There is no tilted brick", []),
    ],
)
def test_a_check_says_if_the_brick_rule_forbids_what_a_card_asks(text, decks):
    told = {deck: check(samples.buttressed_tower(), [text], deck=deck, static=True) for deck in ("green", "pink")}
    assert [deck for deck, report in told.items() if "brick rule" in report.cards[0].why] == decks
