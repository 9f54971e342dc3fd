"""A message names pieces as its reader knows them, and leaves all other text alone."""

import pickle

import pytest

from turmbau import IllegalMove, Push, Scene, block, brick, check, die, new_game, simulate
from turmbau.base.language import speaking
from turmbau.base.message import for_players, named, say
from turmbau.play.narration import plain_blame
from turmbau.play.table import Collapse
from turmbau.scene import samples

NAMES_LIKE_IDS = ["d20", "red-1", "block-2", "blue-1 and blue-2", "(d1)", "{id}"]
AT = (0, 0, 50)


@pytest.mark.parametrize("name", NAMES_LIKE_IDS)
@pytest.mark.parametrize(("language", "id", "color"), [("en", "red-2", "red"), ("de", "rot-2", "Rot")])
def test_a_players_name_is_never_taken_for_a_piece(name, language, id, color):
    game = new_game("bricks", [name, "Ben"], mode="intro", filtered=False, seed=1, language=language)
    game.submit(0, {"do": "deal"})
    game.submit(0, {"do": "take", "piece": "red-2"})
    with pytest.raises(IllegalMove) as refusal:
        game.submit(1, {"do": "take", "piece": "red-2"})
    holds = {"en": "is holding", "de": "hält"}[language]
    assert str(refusal.value).startswith(f"{name} {holds}") and id in str(refusal.value)
    assert for_players(refusal.value) == str(refusal.value).replace(id, color)


def test_blame_names_the_player_as_typed_and_counts_the_dice():
    push = Push(by="d20", target="d1", velocity_mm_s=(900, 0, 0))
    causes = simulate(samples.column(3).with_actions(push)).causes
    [(line, fallen)] = plain_blame(Collapse(samples.column(3), (push,), causes))
    assert (for_players(line), fallen) == ("d20 pushed 1 die: 2 dice fell", ["d2", "d3"])


def test_players_read_kinds_in_place_of_serial_ids_and_keep_the_names_that_they_gave():
    dice, bricks = [die(id, AT) for id in ("d1", "die-12")], [brick(id, "red", AT) for id in ("red-1", "red-2")]
    others = [block("block-3", (9, 9, 9), 1, AT), block("d7", (9, 9, 9), 1, AT), brick("blue-1", "red", AT)]
    fell = say("{cause}: {ids} fell", cause="d1", ids=named(*dice, *bricks, *others))
    assert for_players(fell) == "d1: 2 dice, 2 reds, 1 block, d7 and blue-1 fell"
    assert str(fell) == "d1: d1, die-12, red-1, red-2, block-3, d7 and blue-1 fell"


def test_a_verdict_is_told_either_way_in_the_language_in_which_it_was_asked():
    [english] = check(samples.gate(), ["A5"]).cards
    with speaking("de"):
        [german] = pickle.loads(pickle.dumps(check(samples.gate(), ["A5"]).cards))
    assert english.why == "yellow-1 touches 1 red brick (red-1)"
    assert for_players(english.reason) == "yellow touches 1 red brick"
    assert for_players(german.reason) == "Gelb berührt 1 roten Stein"


def test_a_plural_changes_no_id():
    row = Scene(
        [
            brick(id, color, (25 * at, 0, 25))
            for at, (id, color) in enumerate([("a", "red"), ("is", "blue"), ("b", "red")])
        ]
    )
    assert check(row, ["Every red brick touches a blue brick"]).cards[0].why == "a and b touch 1 blue brick (is)"
