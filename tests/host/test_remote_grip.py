"""A guest's hand, whose page is behind the host."""

from concurrent.futures import Executor, Future
from itertools import count

import pytest
from builders import easy_deck
from msgspec.structs import replace

from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.games.starting import start_game
from turmbau.hand.gestures import Nudge, PickUp, Pointer, PutDown, Turn
from turmbau.host import grip as pacing
from turmbau.host.grip import GuestGrip
from turmbau.host.screens.hand import hand_sections
from turmbau.play import warning
from turmbau.play.bricks import BrickSetup, commands
from turmbau.play.building import PlaceHeld, Stow, Take
from turmbau.play.core import Seat
from turmbau.scene.rotations import UPRIGHT

ANA, BEN = 0, 1


def above(x, y):
    return Pointer((x, y, 2000), (0, 0, -1))


class Page:
    """Ana's, which numbers her gestures. Ben builds beside her."""

    def __init__(self):
        setup = BrickSetup([Seat("Ana"), Seat("Ben")], "base", easy_deck(), filtered=False, seed=1)
        self.game, self._serials = start_game(setup, AtOnce()), count(1)
        self.game.submit(ANA, commands.Deal())
        self.game.advance()
        self.grip = GuestGrip(self.game, ANA)

    def say(self, *gestures):
        for gesture in gestures:
            self.grip.handle(replace(gesture, serial=next(self._serials)))

    def look(self):
        self.grip.keep_up(self.game.view(ANA))
        return hand_sections(self.grip)["grip"]

    def ben(self, *moves):
        for move in moves:
            self.game.submit(BEN, move)
        self.game.advance()
        self.look()

    def place_of(self, id):
        self.game.advance()
        return self.game.view(ANA).table.scene.piece(id).position_mm


@pytest.fixture
def ana(monkeypatch):
    monkeypatch.setattr(pacing, "_LONGEST_REST_S", 0)
    return Page()


def test_a_gesture_counts_as_answered_only_with_its_pose(ana, monkeypatch):
    monkeypatch.setattr(pacing, "_LONGEST_REST_S", 1e9)
    monkeypatch.setattr(pacing, "_REST_FACTOR", 1e12)
    monkeypatch.setattr(pacing.time, "thread_time", count().__next__)
    ana.say(PickUp("red-1"), Turn("upright"), above(10, 20))
    first = ana.look()
    assert first["answered"] == 3 and first["pose"][:3] == [10, 20, 25]
    ana.say(above(60, 20))
    assert ana.look() == first and ana.grip.due
    ana.say(PutDown(sight=first["sight"]))
    assert ana.place_of("red-1") == pytest.approx((60, 20, 25), abs=0.1) and ana.look()["answered"] == 5


def test_a_refusal_is_an_answer(ana):
    ana.ben(Take("red-1"))
    with pytest.raises(IllegalMove, match="Ben is holding"):
        ana.say(PickUp("red-1"))
    assert ana.look()["answered"] == 1 and hand_sections(ana.grip)["hand"] is None


@pytest.mark.parametrize("answered", [True, False])
def test_a_piece_is_not_put_onto_one_that_its_player_had_not_seen(ana, answered):
    ana.say(PickUp("red-1"), Turn("upright"), above(0 if answered else 90, 20))
    seen = ana.look()["sight"]
    ana.ben(Take("blue-1"), PlaceHeld((0, 20), UPRIGHT))
    if not answered:
        ana.say(above(0, 20))
    with pytest.raises(IllegalMove, match="has just changed there"):
        ana.say(PutDown(sight=seen))
    ana.say(PutDown(sight=ana.look()["sight"]))
    assert ana.place_of("red-1") == pytest.approx((0, 20, 75), abs=0.3)


def test_a_piece_is_not_put_down_where_its_support_has_gone(ana):
    ana.ben(Take("blue-1"), PlaceHeld((0, 20), UPRIGHT))
    ana.say(PickUp("red-1"), Turn("upright"), above(0, 20))
    seen = ana.look()["sight"]
    ana.ben(Take("blue-1"), Stow())
    with pytest.raises(IllegalMove, match="has just changed there"):
        ana.say(PutDown(sight=seen))
    assert ana.grip.piece.id == "red-1"


def test_a_new_neighbour_does_not_draw_the_piece_from_where_it_was_seen(ana):
    ana.say(PickUp("red-1"), Turn("upright"), above(27, 20))
    seen = ana.look()
    ana.ben(Take("blue-1"), PlaceHeld((0, 20), UPRIGHT))
    assert ana.look()["pose"][0] == pytest.approx(25, abs=0.1) and seen["pose"][0] == 27
    ana.say(PutDown(sight=seen["sight"]))
    assert ana.place_of("red-1") == pytest.approx((27, 20, 25), abs=0.1)


def test_a_piece_is_never_placed_by_an_older_aim_than_the_last(ana):
    ana.say(PickUp("red-1"), above(0, 20))
    with pytest.raises(IllegalMove, match="show where"):
        ana.grip.handle(PutDown(serial=4))


def test_nudges_alone_start_where_the_last_piece_went(ana):
    for brick, right_mm in (("red-1", 30), ("blue-1", 0)):
        ana.say(PickUp(brick), Turn("upright"), Nudge(right_mm, 0, 90), PutDown())
        ana.game.advance()
        ana.look()
    assert ana.place_of("blue-1") == pytest.approx((30, 0, 75), abs=0.3)


def test_only_a_piece_from_the_tower_is_gripped_where_it_was_touched(ana):
    ana.ben(Take("blue-1"), PlaceHeld((0, 20), UPRIGHT))
    ana.say(PickUp("red-1", above(*ana.game.view(ANA).supply[0].position_mm[:2])))
    assert ana.look()["measures"] == [] and ana.grip.pose is None
    ana.grip.submit(Stow())
    ana.say(PickUp("blue-1", above(9, 20)), above(12, 20))
    assert ana.look()["pose"][:2] == pytest.approx([3, 20], abs=0.1)


def test_the_host_does_not_wait_for_a_slow_warning(ana, monkeypatch):
    class Slow(Executor):
        def submit(self, work, *given):
            jobs.append((future := Future(), lambda: work(*given)))
            return future

    jobs = []
    monkeypatch.setattr(warning, "_MOST_QUICK_BOXES", 0)
    ana.ben(Take("blue-1"), PlaceHeld((0, 20), UPRIGHT))
    ana.grip.forecast.worker = Slow()
    ana.say(PickUp("red-1"), Turn("upright"), above(0, 20), Nudge(20, 0, 90))
    assert ana.look()["answered"] == 4 and ana.grip.outlook == "awaited" and ana.grip.due
    assert hand_sections(ana.grip)["hand"]["advice"] == ""
    [(future, work)] = jobs
    future.set_result(work())
    assert ana.look()["outlook"] == "✗ It would fall" and not ana.grip.due
    assert "would fall" in hand_sections(ana.grip)["hand"]["advice"]
