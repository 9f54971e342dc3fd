import pytest

from turmbau.base.language import LANGUAGES, speaking
from turmbau.base.message import Phrase, for_players, joined, named, say
from turmbau.play.sandbox.naming import by_name, name_of, named_phrases, stem_of
from turmbau.scene.builders import ball, block, brick, cylinder, die
from turmbau.scene.toys import toy, toy_box

AT = (0, 0, 50)


def planks(count):
    return [toy(f"plank-{number}", "plank") for number in range(1, count + 1)]


def test_a_new_piece_is_called_after_its_form():
    assert [stem_of(toy("a", name, color="#123456")) for name in toy_box()] == [f"{name}-" for name in toy_box()]
    others = [brick("a", "red", AT), die("a", AT), ball("a", 9, 1, AT), cylinder("a", 9, 9, 1, AT)]
    assert list(map(stem_of, [*others, block("a", (9, 9, 9), 1, AT)])) == ["red-", "d", "ball-", "cylinder-", "block-"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_pieces_share_a_name(language):
    blocks = [f"{stem}-{number}" for stem in (*toy_box(), "block", "ball", "cylinder") for number in ("1", "01", "1-1")]
    pieces = [*(toy(id, "plank") for id in (*blocks, "d1", "red-1")), die("d2", AT), brick("red-2", "red", AT)]
    with speaking(language):
        assert len(set(map(name_of, pieces))) == len(pieces)


def test_serial_ids_are_words_and_other_ids_stay_as_typed():
    serial = [toy("plank-12", "plank"), toy("l_block-6-1", "l_block"), brick("red-3", "red", AT), die("d4", AT)]
    own = [toy(id, "plank") for id in ("Keystone", "plank-007", "d7", "lintel-1")] + [brick("blue-1", "red", AT)]
    assert list(map(name_of, serial)) == ["plank 12", "L block 6-1", "red 3", "die 4"]
    with speaking("de"):
        assert list(map(name_of, serial)) == ["Brettchen 12", "L-Stein 6-1", "Rot 3", "Würfel 4"]
        assert list(map(name_of, own)) == [piece.id for piece in own]


def test_each_name_knows_its_pieces_and_a_crowd_is_one_name():
    fell = say("{cause}: {ids} fell", cause=joined(["plank 1 and", named(*planks(2))], " "), ids=named(*planks(5)))
    assert named_phrases(fell) == [
        *(Phrase("plank 1 and "), Phrase("plank 1", ("plank-1",)), Phrase(" and "), Phrase("plank 2", ("plank-2",))),
        *(Phrase(": "), Phrase("5 pieces", tuple(piece.id for piece in planks(5))), Phrase(" fell")),
    ]


def test_games_and_programs_keep_their_own_words():
    reds = [brick(f"red-{number}", "red", AT) for number in range(1, 6)]
    few, many = (joined(["bricks", named(*bricks, aside=True)], "") for bricks in (reds[:2], reds))
    assert (by_name(few), for_players(few), str(few)) == (
        "bricks (red 1 and red 2)",
        "bricks",
        "bricks (red-1 and red-2)",
    )
    assert by_name(many) == "bricks"
    assert by_name(ValueError(say("nothing holds {piece}", piece=named(*reds)))) == "nothing holds 5 reds"
