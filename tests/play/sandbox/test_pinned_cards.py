import json

import pytest
from builders import STORED

from turmbau import card, check, load_scene
from turmbau.base.errors import InputError
from turmbau.base.settings import user_file
from turmbau.games.autosave import Autosave, sandbox_autosave
from turmbau.play.sandbox import load_pinned, save_with_cards
from turmbau.scene import samples


def test_a_stored_version_2_scene_opens_with_its_cards():
    scene, cards = load_scene(STORED / "scene-2.json"), load_pinned(STORED / "scene-2.json")
    assert cards == [card("A5"), card("Mindestens 1 roter Stein berührt den Boden.")] and check(scene).stands
    assert load_pinned(STORED / "scene-1.json") == []


@pytest.mark.parametrize("names", [(), ("A5",)])
def test_a_scene_is_the_same_with_or_without_cards(names, tmp_path):
    save_with_cards(samples.gate(), [card(name) for name in names], file := tmp_path / "gate.json")
    assert load_scene(file) == samples.gate()


@pytest.mark.parametrize("cards", ["A5", [["A5"]], ["A999"], ["red is nice"], ["A5"] * 51])
def test_bad_cards_are_refused_with_the_file_and_the_key(cards, tmp_path):
    (file := tmp_path / "bad.json").write_text(
        json.dumps({"format": "turmbau-scene", "version": 2, "pieces": [], "cards": cards})
    )
    with pytest.raises(InputError, match=r"bad\.json.*cards"):
        load_pinned(file)


def test_the_autosave_follows_the_cards_and_keeps_that_of_the_last_run():
    autosave, gate = Autosave(), samples.gate()
    for cards in ([], [card("A5")]):
        autosave.keep_sandbox(gate, cards)
        assert load_pinned(sandbox_autosave()) == cards
    autosave = Autosave()
    for count in (1, 2):
        autosave.keep_sandbox(samples.column(count))
    assert load_scene(user_file("sandbox-before.json")) == gate
