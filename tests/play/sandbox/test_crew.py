"""A crew changes where a large build is worked out, and nothing else. Here a few pieces count as large."""

import pickle
from concurrent.futures import Future

import pytest

from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.physics.blame import Cause
from turmbau.play import crew, mischief
from turmbau.play.building import PlaceHeld, Take, Undo
from turmbau.play.narration import plain_blame
from turmbau.play.sandbox import Sandbox
from turmbau.play.sandbox.naming import by_name
from turmbau.play.table import Collapse
from turmbau.scene import buildings
from turmbau.scene.actions import Place
from turmbau.scene.builders import brick

RUN = buildings.domino_run(4)
PUSH = buildings.toppled(RUN, "Ada", at_s=0.1).actions[0]


class Copying(AtOnce):
    """As a process would; while it is `blocked`, no job ever ends."""

    blocked = stopped = False

    def submit(self, work, /, *arguments):
        if self.blocked:
            return Future()
        return super().submit(lambda: pickle.loads(pickle.dumps(work(*pickle.loads(pickle.dumps(arguments))))))

    def stop(self):
        self.blocked, self.stopped = False, True


@pytest.fixture
def workers(monkeypatch):
    monkeypatch.setattr(crew, "MOST_WITHOUT_CREW", 2)
    return crew.Crew(Copying(), Copying(), Copying(), Copying())


@pytest.mark.slow
def test_a_script_and_moves_end_bit_for_bit_as_without_a_crew(workers):
    def play(box):
        box.open(RUN.with_actions(PUSH))
        for _ in range(20):
            box.step()
        box.submit(Take("domino-4"))
        assert len(box.scene.pieces) == 3
        for _ in range(5):
            box.step()
        box.submit(PlaceHeld((0, -300, 30)))
        return box.finish(), box.table.last_move, box.table.take_collapses()

    here, there = (play(Sandbox(RUN, AtOnce(), crew=each)) for each in (None, workers))
    assert here == there and there[2][0].causes["domino-3"].by == "Ada"


def test_poses_come_without_a_scene_and_the_scene_has_them_too(workers):
    box = Sandbox(RUN, AtOnce(), crew=workers)
    box.act(PUSH)
    for _ in range(30):
        box.step()
    cast, poses = box.table.sight
    assert cast == RUN and box.scene != RUN and box.scene.pieces[0].velocity_mm_s != (0, 0, 0)
    assert poses.tolist() == [[*piece.position_mm, *piece.rotation] for piece in box.scene.pieces]


def test_a_move_that_is_called_off_stops_the_worker_and_leaves_nothing_to_undo(workers):
    box = Sandbox(RUN, AtOnce(), crew=workers)
    rest, workers.motion.blocked = box.finish(), True
    box.submit(Take("domino-2"))
    while not box.table.behind:
        box.step()
    box.call_off()
    assert workers.motion.stopped and box.scene is rest and not (box.busy or box.hand.held or box.table.last_move)
    with pytest.raises(IllegalMove):
        box.submit(Undo())


def test_a_piece_that_the_worker_refuses_is_told_of_and_the_rest_goes_on(workers):
    box = Sandbox(RUN, AtOnce(), crew=workers)
    box.act(PUSH, Place(by="Ben", piece=brick("red-1", "red", (*RUN.pieces[0].position_mm[:2], 30))))
    assert len(box.scene.pieces) == 5
    for _ in range(20):
        box.step()
    assert "overlap" in str(*box.table.refusals) and box.busy and len(box.scene.pieces) == 4 and box.scene != RUN


def test_a_push_is_a_blow_only_deep_in_a_large_build():
    def struck(scene, strength):
        target = scene.pieces[40]
        return [push.target for push in mischief.shove("Ada", scene, target.id, target.position_mm, 0, strength)]

    tower = buildings.round_tower(25)
    assert struck(tower, 0.001) == ["plank-6-1"] and 20 < len(struck(tower, 0.5)) < len(struck(tower, 1))
    assert struck(buildings.round_tower(10), 1) == ["plank-6-1"]
    assert struck(buildings.domino_run(200), 1) == ["domino-41"]


def test_hundreds_of_fallen_pieces_are_one_short_line():
    tower = buildings.knocked_down(buildings.round_tower(25), "Ada")
    collapse = Collapse(tower, tower.actions, {piece.id: Cause("Ada", None) for piece in tower.pieces})
    assert [by_name(line) for line, _ in plain_blame(collapse)] == ["Ada pushed the tower: 200 pieces fell"]
