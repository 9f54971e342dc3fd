import pytest

from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.games.saving import Recorder, resume, save_game
from turmbau.games.starting import start_game
from turmbau.hand.gestures import Pointer
from turmbau.hand.together import Feel, Grab, Release, Slide, TowerHand
from turmbau.hand.touching import USUAL_FORCE_N
from turmbau.play.core import Seat
from turmbau.play.together import Did, Loss, Stage, TableSetup, tower
from turmbau.play.together.commands import Lay, Play, Skip
from turmbau.scene.buildings import jenga_tower

ANA, BEN, CEM = range(3)
LOOSE, TIGHT = "block-1-2", "block-1-1"


class Playing:
    """At a tower of four layers, the lowest of which lies along x."""

    def __init__(self):
        seats = [Seat("Ana"), Seat("Ben"), Seat("Cem")]
        self.game = start_game(TableSetup(seats, layers=4, seed=0), AtOnce())
        self.hand, self.most_n = TowerHand(self.game), 0.0

    @property
    def view(self):
        return self.game.view(None)

    def wait(self, ticks=10_000):
        for _ in range(ticks):
            if self.game.busy:
                self.game.tick()
                self.hand.follow()
                self.most_n = max([self.most_n, *(tug.force_n for tug in self.game.state.table.tugs)])

    def slide(self, seat, block, steps=9):
        for _ in range(steps):
            if self.game.stage is Stage.DRAW:
                self.hand.handle(seat, Slide(block, 0))
                self.wait(18)
        self.hand.handle(seat, Release())
        self.wait()


def test_only_the_player_on_turn_touches_it_and_only_below_the_top_complete_layer():
    at = Playing()
    with pytest.raises(IllegalMove, match="Ana’s turn"):
        at.hand.handle(BEN, Feel(LOOSE, 0))
    with pytest.raises(IllegalMove, match="below the top complete layer"):
        at.hand.handle(ANA, Slide("block-4-2", 0))
    assert not at.game.allows(ANA, Lay(0)) and not at.game.allows(ANA, Skip()) and not at.view.table.moving
    assert not at.view.aided


def test_the_places_on_top_fill_a_layer_across_the_last_and_then_begin_another():
    blocks = jenga_tower(4).pieces
    counts = []
    for block in [each for each in blocks if each.id in ("block-1-2", "block-2-2", "block-3-2", "block-1-1")]:
        counts.append(len(places := tower.places_on_top(block, blocks)))
        blocks = (*(each for each in blocks if each is not block), places[-1])
    assert counts == [3, 2, 1, 3]
    assert [tower.layer_of(block) for block in blocks[-4:]] == [4, 4, 4, 5]
    assert max(map(tower.layer_of, tower.drawable(blocks))) == 3


@pytest.mark.slow
def test_a_game_to_its_end_and_a_rematch(tmp_path):
    at = Playing()
    for block in (TIGHT, LOOSE):
        at.hand.handle(ANA, Feel(block, 180))
        at.wait()
    assert at.view.take_out.loose == {TIGHT: False, LOOSE: True}
    at.slide(ANA, LOOSE)
    at.game.submit(ANA, Lay(1))
    at.wait()
    assert at.view.turn == BEN and at.view.table.scene.piece(LOOSE).position_mm[2] == pytest.approx(67.5, abs=1)

    for _ in range(100):  # a hand that holds on does not put off its loss
        if at.game.stage is Stage.DRAW:
            at.hand.handle(BEN, Slide(TIGHT, 0))
            at.wait(6)
    assert at.game.stage is Stage.SETTLE
    at.wait()
    loss = at.view.take_out.loss
    assert loss == Loss(BEN, "drew", 1, loss.fallen) and at.most_n <= USUAL_FORCE_N * 1.001
    assert {cause.by for cause in at.view.collapse.causes.values()} == {"Ben"}
    assert len(at.view.table.scene.pieces) + len(at.view.hands) == 12

    (recorder := Recorder(at.game)).follow()
    save_game(recorder.saved, tmp_path / "game.json")
    again = resume(tmp_path / "game.json", AtOnce()).game
    assert again.view(None).take_out.loss == loss
    again.submit(CEM, Play(4))
    view = again.view(None)
    assert view.turn == BEN and [(score.laid, score.lost) for score in view.take_out.scores] == [(0, 0), (0, 1), (0, 0)]


@pytest.mark.slow
def test_the_next_player_goes_on_with_a_block_that_is_half_out_or_in_an_absent_hand():
    at = Playing()
    at.slide(ANA, LOOSE, steps=2)
    at.game.submit(CEM, Skip())
    at.wait()
    assert at.view.turn == BEN and at.view.table.scene.piece(LOOSE).position_mm[0] == pytest.approx(30, abs=3)
    at.slide(BEN, LOOSE)
    at.game.go_on_without(frozenset({ANA, BEN, CEM}))
    assert not at.game.busy and at.view.turn == BEN
    at.game.go_on_without(frozenset({BEN, CEM}))
    at.wait()
    assert (at.view.turn, at.view.stage, at.view.events) == (ANA, Stage.LAY, (Did(BEN, "was_away"),))
    assert at.game.allows(ANA, Lay(0))


@pytest.mark.slow
def test_a_block_that_is_let_go_too_soon_is_no_loss():
    at, eye = Playing(), (150, -300, 150)

    def pointer(x_mm, y_mm):
        return Pointer(eye, (x_mm - eye[0], y_mm - eye[1], 37.5 - eye[2]))

    at.hand.handle(ANA, Grab("block-3-2", pointer(37.5, 0)))
    for x_mm in range(40, 112, 2):
        at.hand.handle(ANA, pointer(x_mm, 0))
        at.wait(2)
    at.hand.handle(ANA, Release())
    at.wait()
    assert (at.view.stage, at.view.turn, at.view.events) == (Stage.LAY, ANA, (Did(ANA, "dropped"),))


@pytest.mark.slow
def test_a_restart_in_the_middle_of_a_move_takes_nothing_back(tmp_path):
    at = Playing()
    (recorder := Recorder(at.game)).follow()
    at.hand.handle(ANA, Slide(LOOSE, 0))
    at.wait(12)
    assert recorder.follow() and recorder.saved.under_way
    save_game(recorder.saved, tmp_path / "game.json")
    again = resume(tmp_path / "game.json", AtOnce()).game
    again.advance()
    view = again.view(None)
    assert view.turn == ANA and view.table.scene.piece(LOOSE).position_mm[0] == pytest.approx(15, abs=2)
