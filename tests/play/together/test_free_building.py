import pytest

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.processes import AtOnce
from turmbau.games.game import read_command
from turmbau.games.saving import Recorder, resume, save_game
from turmbau.games.starting import start_game
from turmbau.geometry.loading import require_clear
from turmbau.physics.statics import static_verdict
from turmbau.play.building import Clear, PlaceHeld, PutBack, Stow, Take, Undo
from turmbau.play.core import Seat
from turmbau.play.together import MOST_PIECES, READY_MADE, TableSetup, palette
from turmbau.play.together.commands import BuildOn, Play, Roll, SetUp, TakeNew
from turmbau.presentation.together import texts
from turmbau.scene import buildings
from turmbau.scene.toys import toy

ANA, BEN = 0, 1


def table(**setup):
    return start_game(TableSetup([Seat("Ana"), Seat("Ben")], seed=0, **setup), AtOnce())


def put(game, seat, name, x=0, y=0, color=None):
    game.submit(seat, TakeNew(name, color))
    game.submit(seat, PlaceHeld((x, y)))
    game.advance()


def ids(game):
    return [piece.id for piece in game.view(None).table.scene.pieces]


def status(game, seat):
    return texts.status(game.view(seat), lambda command: game.allows(seat, command))


def test_each_has_a_hand_and_a_new_piece_comes_where_there_is_room():
    game = table(scene=buildings.square_tower(2))
    game.submit(ANA, TakeNew("plank", "#102030"))
    game.submit(BEN, TakeNew("plank"))
    game.submit(BEN, TakeNew("red", "#102030"))
    view = game.view(None)
    assert [(hand.held.id, hand.held.color) for hand in view.hands] == [("plank-1", "#102030"), ("red-1", "red")]
    require_clear([*view.table.scene.pieces, *(hand.held for hand in view.hands)])


def test_undo_and_clear_ask_only_about_a_partners_work_and_all_are_told():
    game = table()
    put(game, ANA, "plank")
    assert [offer.question for offer in status(game, ANA).offers] == [None, None]
    undo, clear = status(game, BEN).offers
    assert "Ana" in undo.question and "Ana" in clear.question
    put(game, ANA, "die")
    with pytest.raises(IllegalMove, match="just changed"):
        game.submit(BEN, clear.send)
    game.submit(BEN, Undo())
    assert ids(game) == ["plank-1"] and status(game, ANA).banner == "Ben undid a move by Ana."


@pytest.mark.slow
def test_blame_names_who_rolled_the_ball():
    game = table()
    put(game, ANA, "plank", y=300)
    put(game, ANA, "domino")
    game.submit(BEN, Roll((0, 0, 0), run_up=True, heading_deg=0, strength=0.3))
    game.advance()
    assert status(game, ANA).banner == "Ben rolled a ball: domino 1 fell."
    put(game, ANA, "die", y=300)
    assert not status(game, ANA).banner and status(game, BEN).banner


def test_a_lifted_piece_whose_place_is_taken_is_set_down_beside_the_build():
    game = table()
    put(game, ANA, "plank")
    game.submit(ANA, Take("plank-1"))
    put(game, BEN, "plank")
    game.submit(ANA, PutBack())
    game.advance()
    assert sorted(ids(game)) == ["plank-1", "plank-2"]
    game.submit(ANA, Take("plank-1"))
    game.submit(ANA, Stow())
    assert ids(game) == ["plank-2"]


@pytest.mark.parametrize("name", READY_MADE)
def test_a_building_stands_beside_what_is_there(name):
    game = table(scene=buildings.square_tower(2))
    game.submit(ANA, SetUp(name))
    scene = game.view(None).table.scene
    require_clear(scene.pieces)
    assert len(scene.pieces) > 20 and static_verdict(scene) and game.view(BEN).partners["undo"] == (ANA,)


def test_a_full_table_refuses_pieces_but_can_be_knocked_down():
    game = table(scene=buildings.domino_run(MOST_PIECES - 1))
    game.submit(ANA, TakeNew("plank"))
    game.submit(ANA, TakeNew("die"))
    for command in (TakeNew("plank"), SetUp("wall")):
        with pytest.raises(IllegalMove, match=f"takes {MOST_PIECES} pieces"):
            game.submit(BEN, command)
    assert game.allows(BEN, Roll((0, 0, 0)))


@pytest.mark.parametrize(
    "command",
    [
        {"do": "take_new", "name": "anvil"},
        {"do": "take_new", "name": "plank", "color": "<b>"},
        {"do": "set_up", "name": "palace"},
        {"do": "push", "piece": "nothing"},
        {"do": "roll", "point_mm": [1e9, 0, 0]},
        {"do": "roll", "point_mm": [0, 0, 0], "strength": 9},
        {"do": "play", "layers": 1000},
        {"do": "lay", "place": 0},
    ],
)
def test_a_bad_command_is_refused_and_changes_nothing(command):
    game = table()
    before = game.view(ANA)
    with pytest.raises((IllegalMove, InputError)):
        game.submit(ANA, read_command(game, command))
    assert game.view(ANA) == before


def test_the_build_waits_for_the_take_out_game_with_what_was_lifted():
    game = table()
    put(game, ANA, "plank")
    game.submit(ANA, Take("plank-1"))
    game.submit(BEN, Play(4))
    assert len(ids(game)) == 12 and not game.view(None).hands
    game.submit(ANA, BuildOn())
    assert ids(game) == ["plank-1"]


@pytest.mark.slow
def test_a_saved_table_has_every_kind_of_piece_its_authors_its_undo_and_what_was_lifted(tmp_path):
    game = table()
    recorder = Recorder(game)
    for number, name in enumerate(palette(game.sizes)):
        game.submit(ANA, TakeNew(name))
        game.submit(ANA, PlaceHeld((300 * (number % 6), 150 * (number // 6))))
    game.advance()
    built = game.view(None).table.scene
    game.submit(BEN, Clear())
    game.submit(BEN, Undo())
    game.advance()
    game.submit(BEN, Take("arch-1"))
    game.advance()
    assert recorder.follow()
    save_game(recorder.saved, tmp_path / "game.json")

    again = resume(tmp_path / "game.json", AtOnce()).game
    again.advance()
    scene = again.view(None).table.scene
    assert {piece.id: piece.shape for piece in scene.pieces} == {piece.id: piece.shape for piece in built.pieces}
    assert scene.piece("arch-1").position_mm == pytest.approx(built.piece("arch-1").position_mm, abs=0.1)
    assert again.view(BEN).partners["clear"] == (ANA,) and again.allows(BEN, Undo())
    put(again, BEN, "plank", y=-200)
    assert "plank-2" in ids(again)


def test_many_pieces_of_any_shape_get_the_quick_engine_or_a_lower_limit():
    scene = buildings.domino_run(40)
    scene = scene.with_pieces([*scene.pieces, toy("pillar", "pillar", (900, 0, 70))])
    assert table(scene=scene).state.table.engine == "rapier"
    assert table(engine="mujoco").view(None).most_pieces < table().view(None).most_pieces == MOST_PIECES
