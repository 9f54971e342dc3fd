"""The live hand: its moves as actions, and the way from the pointer to it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from turmbau import Drag, IllegalMove, Scene, block, jenga_tower, load_scene, simulate
from turmbau.geometry.picking import Hit
from turmbau.hand.gestures import Pointer
from turmbau.hand.steering import Steering
from turmbau.hand.touching import Drawing, Tap
from turmbau.physics.simulation import state_hash
from turmbau.play import crew
from turmbau.play.sandbox import Sandbox
from turmbau.scene.rotations import X, Y, Z, degrees_between, turn, vector

POST, ROOF = block("post", (20, 20, 40), 10, (0, 0, 20)), block("roof", (60, 20, 10), 10, (0, 0, 45))
EYE = (300.0, -500.0, 300.0)


class Worker(ThreadPoolExecutor):
    def stop(self):
        pass


@pytest.fixture
def worker():
    with Worker(1) as worker:
        yield worker


def play(box, hand, ticks=2000):
    for _ in range(ticks):
        if not hand.over:
            box.step()
            box.catch_up()
            hand.follow()


def aim(point_mm):
    return Pointer(EYE, vector(np.subtract(point_mm, EYE)))


@pytest.mark.parametrize("crewed", [False, True])
def test_a_live_move_is_saved_as_drags_that_replay_bit_for_bit_with_the_same_blame(
    crewed, worker, monkeypatch, tmp_path
):
    monkeypatch.setattr(crew, "MOST_WITHOUT_CREW", 1)
    box = Sandbox(Scene([POST, ROOF]), worker, crew=crew.Crew(worker, worker) if crewed else None)
    box.finish()
    hand = Drawing(box, Hit(POST, (0, 10, 20), Y), 2.0)
    assert box.table.streaming == crewed
    for y_mm in (12, 120):
        hand.goal_mm = (0, y_mm, 20)
        play(box, hand, 12)
    hand.release()
    play(box, hand)
    box.finish()
    worker.submit(int).result()
    box.save_last_move(tmp_path / "move.json")
    move = load_scene(tmp_path / "move.json")
    outcome = simulate(move)
    assert len(move.actions) > 2 and all(isinstance(action, Drag) for action in move.actions)
    assert outcome.state_hash == state_hash(box.scene)
    assert outcome.causes == box.table.take_collapses()[0].causes and outcome.fallen == {"roof": "Player 1"}


def test_a_released_piece_is_turned_and_set_down_gently(worker):
    box = Sandbox(Scene([POST, ROOF]), worker)
    hand = Drawing(box, Hit(ROOF, (30, 0, 45), X), 2.0)
    hand.goal_mm = (30, 60, 50)
    hand.turn(90)
    play(box, hand, 60)
    hand.release()
    play(box, hand)
    roof = box.finish().piece("roof")
    assert roof.position_mm == pytest.approx((0, 60, 5), abs=1) and not box.table.fell
    assert degrees_between(roof.rotation, turn(Z, 90)) < 1


def test_the_hand_ends_with_its_move_and_leaves_a_locked_piece_or_a_draft_alone(worker):
    box = Sandbox(Scene([POST, ROOF]), worker)
    hand = Drawing(box, Hit(ROOF, (30, 0, 45), X), 2.0)
    hand.goal_mm = (60, 0, 45)
    box.call_off()
    play(box, hand, 10)
    assert hand.over and not box.busy
    box.locked = frozenset({"roof"})
    with pytest.raises(IllegalMove, match="must stay"):
        Tap(box, Hit(ROOF, (30, 0, 45), X), Y)
    box.begin_draft()
    with pytest.raises(IllegalMove, match="draft"):
        Drawing(box, Hit(POST, (10, 0, 20), X), 2.0)


@pytest.mark.slow
def test_a_tap_finds_exactly_the_blocks_that_are_thinner_than_their_layer(worker):
    tower = jenga_tower(4)
    for layer in (1, 2):
        blocks = tower.pieces[3 * layer : 3 * layer + 3]
        for piece in blocks:
            box = Sandbox(tower, worker)
            tap = Tap(box, Hit(piece, piece.position_mm, X), (1, 1, 0))
            play(box, tap)
            assert tap.is_loose == (piece.size_mm[2] < max(each.size_mm[2] for each in blocks))


def test_a_free_piece_stays_under_the_pointer_on_the_level_or_upward():
    start = (10.0, 0.0, 50.0)
    steering = Steering(Hit(ROOF, start, Z), [POST, ROOF], aim(start))
    level = steering.goal_after(start, aim((40, 25, 50)), lifting=False)
    assert level == pytest.approx((40, 25, 50))
    assert steering.goal_after(level, aim((40, 25, 120)), lifting=True) == pytest.approx((40, 25, 120))


@pytest.mark.parametrize(("normal", "pointed", "way"), [(X, (20, 3, 2), 0), (Y, (20, 0, 2), 0), (Y, (1, 20, 0), 1)])
def test_a_covered_block_goes_along_one_of_its_axes_until_it_is_clear(normal, pointed, way):
    tower = jenga_tower(2)
    piece = tower.pieces[0]
    start = vector(piece.position_mm + np.multiply(normal, piece.size_mm) / 2)
    steering = Steering(Hit(piece, start, normal), tower.pieces, aim(start))
    moved_mm = np.subtract(steering.goal_after(start, aim(np.add(start, pointed)), lifting=False), start)
    assert moved_mm[way] > 15 and np.delete(moved_mm, way) == pytest.approx((0, 0))
    for way_mm, in_slot in ((60, True), (85, False)):
        steering.notice(piece.moved(vector(piece.position_mm + way_mm * np.eye(3)[way])))
        assert steering.in_slot == in_slot
