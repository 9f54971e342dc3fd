"""A collapse is recorded as it happened, and its turning point is the move that felled it."""

import io
import math
import pickle

import numpy as np
import pytest
from PIL import Image

from turmbau.base.errors import InputError
from turmbau.base.processes import AtOnce
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ
from turmbau.play.hindsight.clip import Shot, encoded_clip
from turmbau.play.hindsight.frames import Frames, Sight
from turmbau.play.hindsight.playback import Playback
from turmbau.play.hindsight.reel import record
from turmbau.play.hindsight.turning_point import moves_in, turning_point
from turmbau.play.sandbox.naming import by_name
from turmbau.play.table import LiveTable
from turmbau.render.orbit import Orbit
from turmbau.scene import buildings
from turmbau.scene.actions import Drag, Place, Push, Remove, Shake
from turmbau.scene.builders import block
from turmbau.scene.model import Scene


def cube(number, x_mm, z_mm):
    return block(f"block-{number}", (20, 20, 20), 5, (x_mm, 0, z_mm))


STACK = Scene([cube(1, 0, 10), cube(2, 0, 30)])
TAKING = Remove(by="Ben", target="block-1")


def played(start, by_tick, engine=None):
    """The collapse on a live table, and its scene after each tick."""
    table, scenes = LiveTable(start, AtOnce(), engine=engine), [start]
    while table.moving or len(scenes) == 1:
        for action in by_tick.get(len(scenes) - 1, ()):
            table.act(action)
        table.step()
        scenes.append(table.scene)
    [collapse] = table.take_collapses()
    return collapse, scenes


@pytest.fixture(scope="module")
def drop():
    return record(played(STACK, {0: [TAKING]})[0], None)


@pytest.mark.slow
@pytest.mark.parametrize("engine", [None, "rapier"])
def test_every_frame_is_what_the_table_showed(engine):
    run = buildings.domino_run(3)
    moves = {0: buildings.toppled(run, "Ada").actions, 9: [Place(by="Ben", piece=cube(1, -300, 10))]}
    collapse, scenes = played(run, moves, engine)
    reel = record(collapse, engine)
    last = reel.frames.last_tick
    assert last < len(scenes) - 1  # the wait for rest is cut, and nothing else
    for piece in scenes[-1].pieces:
        assert all(math.dist(piece.position_mm, each.piece(piece.id).position_mm) < 1 for each in scenes[last:])
    for tick, scene in enumerate([*scenes[:last], scenes[-1]]):
        sight = reel.frames.at(tick)
        expected = [(*scene.piece(each.id).position_mm, *scene.piece(each.id).rotation) for each in sight.pieces]
        assert len(sight.pieces) == len(scene.pieces)
        assert sight.poses == pytest.approx(np.float32(expected), abs=1e-6)
    assert [(mark.tick, by_name(mark.line), mark.is_guilty) for mark in reel.marks] == [
        (0, "Ada pushed domino 1", True),
        (9, "Ben placed block 1", False),
    ]
    assert reel.first.piece.id == "domino-1" and reel.brink is None


def test_the_first_to_move_is_found_when_free_fall_has_taken_it_half_a_millimetre(drop):
    assert drop.first.tick == math.ceil(math.sqrt(2 * 0.5 / GRAVITY_MM_S2) * TICK_HZ)
    told = "Ben took block 1 away: nothing holds block 2. The first to move, after 0.02 s, was block 2."
    assert by_name(drop.cause_line) == told
    assert [drop.at_rest(tick) for tick in (0, 1, 3)] == [STACK, Scene([cube(2, 0, 30)]), None]


@pytest.mark.parametrize("culprit", ["Ada", "Ben"])
def test_going_back_keeps_the_innocent_moves_before_the_guilty_one_and_drops_the_later(culprit):
    placings = [Place(by="Ada", piece=cube(number, 100 * number, 11)) for number in (3, 4, 5)]
    moves = {0: placings[:1], 1: placings[1:2], 2: [Remove(by=culprit, target="block-1")], 3: placings[2:]}
    collapse, _ = played(STACK, moves)
    turn = turning_point(collapse, None)
    assert turn.move == range(2, 3)
    heights = {piece.id: piece.position_mm[2] for piece in turn.before.pieces}
    assert heights == pytest.approx({"block-1": 10, "block-2": 30, "block-3": 10, "block-4": 10}, abs=0.05)
    assert record(collapse, None).first.piece.id == "block-2"


def test_a_build_that_never_stood_has_no_guilty_move():
    start = Scene([cube(1, 0, 10), cube(2, 15, 30)])
    reel = record(played(start, {})[0], None)
    assert reel.turning_point == (range(0), start) and reel.at_rest(1) == start
    assert by_name(reel.cause_line).startswith("It could not stand: block 2 tips on block 1. The first to move")


def test_a_blow_an_edit_and_a_chain_of_drags_are_one_move_each():
    def drag(target, at_s):
        return Drag(by="Ben", at_s=at_s, target=target, at_mm=(0, 0, 0), to_mm=(9, 0, 0))

    blow = [Push(by="Ben", target=id, velocity_mm_s=(9, 0, 0)) for id in "ab"]
    edit = [TAKING, Place(by="Ben", piece=cube(1, 0, 10))]
    shakes = [Shake(by=name, amplitude_mm=1, hz=1, seconds=1) for name in ("Ben", "Ada")]
    actions = [*blow, *edit, *shakes, drag("a", 1), drag("a", 2), drag("b", 3)]
    assert list(map(len, moves_in(actions))) == [2, 2, 1, 1, 2, 1]


@pytest.mark.parametrize(("moving", "stride"), [(200, 8), (1, 1)])
def test_frames_stay_within_their_room_and_only_what_moves_takes_any(moving, stride):
    pieces, most_bytes = tuple(cube(number, 0, 10) for number in range(200)), 300_000

    def poses(tick):
        rows = np.tile([0.0, 0, 0, 0, 0, 0, 1], (len(pieces), 1))
        rows[:moving, 0] = 2 * tick
        return rows

    frames = Frames(most_bytes)
    for tick in range(321):
        if tick % frames.stride == 0:
            frames.add(tick, Sight(pieces, poses(tick), (tick, 0, 0), None))
    assert frames.stride == stride and len(pickle.dumps(frames)) < most_bytes
    for tick in (0, 100.5, 317, 320):
        assert frames.at(tick).poses == pytest.approx(poses(tick))
        assert frames.at(tick).offset_mm == pytest.approx((tick, 0, 0))


def test_a_playback_stops_at_the_end_begins_anew_and_steps_onto_frames(drop):
    playback = Playback(drop)
    playback.play_or_pause()
    playback.advance(2.5 / TICK_HZ)
    playback.step(-1)
    assert (playback.tick, playback.playing) == (2, False)
    playback.play_or_pause()
    playback.advance(1000)
    playback.step(1)
    assert playback.tick == playback.last_tick
    assert playback.shown.scene.piece("block-2").position_mm[2] == pytest.approx(10, abs=0.05)
    playback.play_or_pause()
    assert (playback.tick, playback.playing) == (0, True)


@pytest.mark.slow
def test_a_clip_lasts_as_its_speed_says_and_has_the_views_shape(drop):
    with Image.open(io.BytesIO(encoded_clip(drop, ".gif", Shot(Orbit(), aspect=4, speed=2)))) as clip:
        lasts_ms = sum(clip.seek(frame) or clip.info["duration"] for frame in range(clip.n_frames))
        assert clip.size == (640, 160) and clip.n_frames > 1
    lead_in_and_pause_ms = 400 + 1000
    assert lasts_ms - lead_in_and_pause_ms == pytest.approx(1000 * drop.frames.last_tick / TICK_HZ / 2, abs=40)
    with pytest.raises(InputError, match="at most 300 s"):
        encoded_clip(drop, ".mp4", Shot(Orbit(), aspect=1, speed=1e-4))
