"""Several hands over one table."""

import pytest

from turmbau import IllegalMove, InputError, new_game

ADA, BEN = 0, 1


@pytest.fixture
def game():
    game = new_game("bricks", ["Ada", "Ben"], seed=1, filtered=False)
    game.submit(ADA, {"do": "deal"})
    return game


def do(game, seat, name, **values):
    game.submit(seat, {"do": name, **values})
    game.advance()


def put(game, seat, id, x):
    do(game, seat, "take", piece=id)
    do(game, seat, "place", position_mm=[x, 0])


def placed(game):
    return {piece["id"]: round(piece["position_mm"][0]) for piece in game.view(None)["table"]["scene"]["pieces"]}


def held(game):
    return {hand["seat"]: hand["held"]["id"] for hand in game.view(None)["hands"] if hand["held"]}


def test_each_seat_holds_and_places_only_its_own_brick(game):
    do(game, ADA, "take", piece="red-1")
    for name, values, told in (
        ("place", {}, "into the hand first"),
        ("stow", {}, "into the hand"),
        ("take", {"piece": "red-1"}, "Ada is holding red-1"),
    ):
        with pytest.raises(IllegalMove, match=told):
            do(game, BEN, name, **values)
    do(game, BEN, "take", piece="blue-1")
    do(game, BEN, "hold", position_mm=[10, 20, 90])
    assert held(game) == {ADA: "red-1", BEN: "blue-1"}
    assert [hand["held"]["position_mm"] for hand in game.view(ADA)["hands"] if hand["seat"] == BEN] == [[10, 20, 90]]
    do(game, BEN, "place", position_mm=[50, 0])
    assert (held(game), placed(game)) == ({ADA: "red-1"}, {"blue-1": 50})


def test_no_brick_goes_where_another_seat_steadies_one(game):
    do(game, ADA, "take", piece="red-1")
    do(game, ADA, "steady", position_mm=[0, 0, 12.5])
    do(game, BEN, "take", piece="blue-1")
    with pytest.raises(InputError, match="overlap 'red-1'"):
        do(game, BEN, "place", position_mm=[3, 0, 12.5])
    do(game, BEN, "place", position_mm=[60, 0])
    assert placed(game) == {"blue-1": 60}


def test_an_undo_takes_no_brick_out_of_another_persons_hand(game):
    put(game, ADA, "red-1", 0)
    do(game, ADA, "take", piece="red-1")
    with pytest.raises(IllegalMove, match="Ada is holding red-1"):
        do(game, BEN, "undo")
    do(game, ADA, "undo")
    assert (held(game), placed(game)) == ({}, {"red-1": 0})


def test_moves_that_interleave_are_undone_one_at_a_time(game):
    put(game, ADA, "red-1", 0)
    do(game, ADA, "take", piece="red-1")
    put(game, BEN, "blue-1", 50)
    do(game, ADA, "place", position_mm=[-50, 0])
    for expected in ({"blue-1": 50}, {}, {"red-1": 0}, {}):
        do(game, BEN, "undo")
        assert placed(game) == expected


def test_putting_back_returns_a_brick_to_its_place_and_takes_back_no_move_of_another_seat(game):
    put(game, ADA, "red-1", 0)
    put(game, ADA, "red-2", 0)
    do(game, ADA, "take", piece="red-2")
    put(game, BEN, "blue-1", 80)
    do(game, ADA, "put_back")
    assert (held(game), placed(game)) == ({}, {"red-1": 0, "red-2": 0, "blue-1": 80})
    with pytest.raises(IllegalMove, match="into the hand"):
        do(game, ADA, "put_back")


@pytest.mark.parametrize(("brick", "x"), [("blue-1", 0), ("red-1", 80)], ids=["place taken", "support gone"])
def test_a_brick_that_has_lost_its_place_is_put_back_in_the_supply(game, brick, x):
    put(game, ADA, "red-1", 0)
    put(game, ADA, "red-2", 0)
    do(game, ADA, "take", piece="red-2")
    put(game, BEN, brick, x)
    do(game, ADA, "put_back")
    assert not held(game) and placed(game) == {"red-1": 0, brick: x}
