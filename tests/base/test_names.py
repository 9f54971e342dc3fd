"""Every name and id can be seen, and no two look the same."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import turmbau
from turmbau import InputError, Remove, Scene, die, load_scene, new_game
from turmbau.base.names import doubled, look_of, mended, require_visible

UNSEEN = [
    "a\rb",
    "a\nb",
    "a\tb",
    "a\ufffe",
    "a\uffff",
    "a\U0001fffe",
    "a\u2028b",
    "a\x85b",
    "\u200b",
    "\u3164",
    "\u200d",
]
SOUND = ["Zoë", "李雷", "👨\u200d👩\u200d👧", "❤\ufe0f", "1\ufe0f\u20e3", "می\u200cروم", "d20", "red-1", "<b>&"]


def typed(*ids):
    return {"pieces": [{"id": id, "kind": "die", "position_mm": [20 * at, 0, 8]} for at, id in enumerate(ids)]}


@pytest.mark.parametrize("name", UNSEEN, ids=ascii)
def test_a_name_that_cannot_be_seen_or_printed_is_refused_wherever_it_is_given(name):
    for give in (
        lambda: die(name, (0, 0, 8)),
        lambda: Remove(by=name, target="d"),
        lambda: load_scene(typed(name) | {"version": 1}),
        lambda: new_game("dice", [name, "Ben"]),
        lambda: new_game("bricks", [name, "Ben"]),
    ):
        with pytest.raises(InputError, match=r"cannot be printed|empty|needs a name"):
            give()


@pytest.mark.parametrize("twin", ["Zoë A\u200b", "Zoë\u200d A", "Zoe\u0308 A", "Zoë\xa0A", "\u202eZoë  A"], ids=ascii)
def test_a_name_that_looks_like_a_taken_one_is_refused(twin):
    with pytest.raises(InputError, match="two players are called 'Zoë A'"):
        new_game("dice", ["Zoë A", twin])
    with pytest.raises(InputError, match="used 2 times"):
        load_scene(typed("Zoë A", twin))
    with pytest.raises(InputError, match=r"already on the table|cannot be printed"):
        Scene([die("Zoë A", (0, 0, 8))], [turmbau.Place(by="Ada", piece=die(twin, (50, 0, 8)))])


@pytest.mark.parametrize("id", ["a\rb", "a\ufffe", "\u200b", "H1\u200b"], ids=ascii)
def test_a_cards_id_follows_the_same_rule_and_an_older_deck_still_opens(id, tmp_path):
    cards = [{"id": each, "value": 2, "text": "The tower is symmetric"} for each in ("H1", id)]
    for version in (2, 3):
        deck = {"format": "turmbau-deck", "version": version, "bricks": "green", "cards": cards}
        (tmp_path / f"{version}.json").write_text(json.dumps(deck))
    first, second = turmbau.load_deck(tmp_path / "2.json").cards
    assert first.id == "H1" and "\ufffd" in second.id
    with pytest.raises(InputError, match=r"cannot be printed|empty|used 2 times"):
        turmbau.load_deck(tmp_path / "3.json")


def test_a_pasted_zero_width_space_in_a_file_changes_nothing():
    assert load_scene(typed("\ufeffa\u200b")) == load_scene(typed("a"))


def test_names_in_any_script_and_with_emoji_stay_as_they_are(tmp_path):
    turmbau.save_model(load_scene(typed(*SOUND)), tmp_path / "model.xml")
    assert [body.get("name") for body in ElementTree.parse(tmp_path / "model.xml").iter("body")] == SOUND
    assert [seat["name"] for seat in new_game("dice", SOUND[:6]).view(None)["seats"]] == SOUND[:6]


def test_a_scene_that_was_saved_with_such_names_opens_with_a_sign_in_their_place(tmp_path):
    ids = ["a\u200b", "a", "a\rb", "\u200b"]
    pieces = [piece | {"size_mm": [16, 16, 16], "mass_g": 4.9} for piece in typed(*ids)["pieces"]]
    actions = [{"do": "remove", "at_s": 0.0, "by": "A\tB", "target": "a\u200b"}]
    saved = {"format": "turmbau-scene", "version": 1, "pieces": pieces, "actions": actions, "friction": 0.5}
    (tmp_path / "old.json").write_text(json.dumps(saved))
    scene = load_scene(tmp_path / "old.json")
    assert [piece.id for piece in scene.pieces] == ["a\ufffd", "a", "a\ufffdb", "\ufffd"]
    assert scene.actions == (Remove(by="A\ufffdB", target="a\ufffd"),)


@given(st.lists(st.text("aë \r\u200b\u200d\ufe0f\ufffe\u20e3\u0308", max_size=5).filter(str.strip), unique=True))
def test_mended_names_keep_the_rule(names):
    new = mended(names)
    after = [new.get(name, name) for name in names]
    for name in after:
        require_visible(name)
    assert all(map(look_of, after)) and not doubled(after)
