import json

import pytest

from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.geometry.loading import load_scene
from turmbau.hand.together import Slide
from turmbau.host import messages
from turmbau.host.builds import BuildFiles, builds_folder
from turmbau.host.page_files import toy_meshes
from turmbau.host.party import Party
from turmbau.host.screens.screens import screens_of
from turmbau.play.together import Stage
from turmbau.presentation.choices import Choices


def sit(party, name):
    party.hear(guest := party.admit(messages.Hello()), messages.Sit(name))
    return guest


def begin(*names, **fields):
    """From the lobby of another game, which has a bot."""
    party = Party(AtOnce(), Choices("dice", seed=0))
    guests = [sit(party, name) for name in names]
    party.hear(guests[0], messages.AddBot())
    for field, value in ({"game": "sandbox"} | fields).items():
        party.hear(guests[0], messages.Choose(field, value))
    party.hear(guests[0], messages.Start())
    return party, *guests


def place_new(party, guest, name):
    party.hear(guest, messages.Move({"do": "take_new", "name": name}))
    party.hear(guest, messages.Move({"do": "place", "position_mm": [0, 0]}))


@pytest.mark.slow
def test_a_latecomer_joins_the_turns_and_whoever_leaves_is_skipped():
    party, ana = begin("Ana", opening="4")
    ben, watcher = sit(party, "Ben"), party.admit(messages.Hello())
    assert [seat.name for seat in party.game.view(None).seats] == ["Ana", "Ben"]
    for other in (ben, watcher):
        with pytest.raises(IllegalMove):
            party.hear(other, Slide("block-1-2", 0))
    screens = screens_of(party)
    assert [b"block-1-2" in screens[guest]["sandbox"] for guest in (ana, ben, watcher)] == [True, False, False]

    party.hear(ana, Slide("block-1-2", 0))
    party.hear(ana, messages.Stand())
    party.follow_up()
    party.game.advance()
    view = party.game.view(None)
    assert (view.turn, view.stage, len(view.table.scene.pieces)) == (1, Stage.DRAW, 12)


@pytest.mark.slow
def test_a_builder_is_sent_only_those_shapes_of_the_palette_that_the_page_cannot_fetch():
    party, ana = begin("Ana")
    screen = screens_of(party)[ana]
    known = {*json.loads(toy_meshes().content), *(name.removeprefix("meshes/") for name in screen)}
    assert {sample["drawn"]["mesh"] for sample in json.loads(screen["stock"])["pieces"]} <= known
    assert sum(map(len, screen.values())) < 30_000


def test_going_back_to_the_lobby_keeps_the_build_even_with_a_piece_that_has_only_just_been_placed():
    (party, ana), files = begin("Ana"), BuildFiles()
    assert not files.follow(party.game)
    place_new(party, ana, "plank")
    party.hear(ana, messages.End())
    assert files.follow(party.game) and files.write() is None
    assert [piece.id for file in builds_folder().iterdir() for piece in load_scene(file).pieces] == ["plank-1"]


def test_a_build_that_cannot_be_written_is_told_once_and_kept_for_later():
    (party, ana), files = begin("Ana"), BuildFiles()
    builds_folder().parent.mkdir(parents=True, exist_ok=True)
    builds_folder().touch()
    place_new(party, ana, "plank")
    party.hear(ana, messages.Move({"do": "clear"}))
    files.follow(party.game)
    assert "not being kept" in str(files.write()) and files.write() is None
    builds_folder().unlink()
    assert files.write() is None and len(list(builds_folder().iterdir())) == 1
