"""Each step is undone by itself, though the table never comes to rest in between."""

import pytest

from turmbau.base.processes import AtOnce
from turmbau.geometry.picking import Hit
from turmbau.hand.gestures import Pointer
from turmbau.hand.sandbox import SandboxGrip
from turmbau.hand.touching import Drawing
from turmbau.play import crew
from turmbau.play.building import PlaceHeld, Redo, Steady, Take, Undo
from turmbau.play.sandbox import Edit, Sandbox, Selection, foresee
from turmbau.scene.builders import block
from turmbau.scene.model import Scene

CUBE = block("cube", (20, 20, 20), 5, (0, 0, 10))
STACK = Scene([block(f"block-{n}", (20, 20, 20), 5, (0, 0, 20 * n - 10)) for n in (1, 2)])


class Worker(AtOnce):
    def stop(self):
        pass


@pytest.fixture(params=["small", "large"])
def box(request, monkeypatch):
    monkeypatch.setattr(crew, "MOST_WITHOUT_CREW", 1)
    box = Sandbox(STACK, AtOnce(), crew=crew.Crew(*[Worker()] * 4) if request.param == "large" else None)
    box.finish()
    return box


def seen(box):
    return {piece.id: (*map(round, piece.position_mm), piece.color) for piece in box.scene.pieces}, box.drafting


def place(box, x_mm):
    box.take_new(CUBE)
    box.submit(PlaceHeld((x_mm, 0)))


def draw(box):
    drawing = Drawing(box, Hit(point_mm=(0, 0, 40), normal=(0, 0, 1), piece=box.scene.piece("block-2")), 2)
    drawing.goal_mm = (5, 0, 40)
    for _ in range(40):
        box.step()
        box.catch_up()
        drawing.follow()


def test_each_step_is_undone_and_redone_by_itself(box):
    selection = Selection(box)
    selection.choose(["block-2"])
    tables = [seen(box)]
    for step in (
        lambda: place(box, 50),
        lambda: draw(box),
        lambda: place(box, 100),
        lambda: (box.submit(Take("block-3")), box.submit(PlaceHeld((150, 0)))),
        lambda: selection.move((0, 2, 0)),
        lambda: (selection.recolour("red"), selection.recolour("red")),
        box.begin_draft,
        selection.delete,
    ):
        step()
        assert seen(box) != tables[-1]
        tables.append(seen(box))
    for command, expected in ((Undo(), tables[-2::-1]), (Redo(), tables[1:])):
        for table in expected:
            box.submit(command)
            assert seen(box) == table


def test_cancelling_a_lift_or_a_drag_keeps_the_step_before_it(box):
    start = seen(box)
    place(box, 50)
    placed = seen(box)
    box.submit(Take("block-1"))
    for _ in range(40):
        box.step()
    box.put_back()
    assert seen(box) == placed
    place(box, 100)
    placed = seen(box)
    draw(box)
    box.take_back()
    assert seen(box) == placed
    box.submit(Undo())
    box.submit(Undo())
    assert seen(box) == start


def test_going_back_to_the_last_rest_leaves_no_step_since_then(box):
    place(box, 50)
    box.finish()
    place(box, 100)
    place(box, 150)
    box.call_off()
    assert len(box.scene.pieces) == 3
    box.submit(Undo())
    assert len(box.scene.pieces) == 2


def test_the_piece_under_the_pointer_is_removed_before_a_spare_and_its_id_is_not_used_again():
    grip = SandboxGrip(box := Sandbox(STACK, AtOnce()))
    grip.take_new(CUBE, unasked=True)
    grip.follow()
    grip.handle(Pointer((0, 0, 500), (0, 0, -1)))
    grip.remove()
    assert [piece.id for piece in box.scene.pieces] == ["block-1"] and box.hand.held.id == "block-3"
    grip.handle(Pointer((99, 0, 500), (0, 0, -1)))
    grip.remove()
    assert len(box.scene.pieces) == 1 and not box.hand.held


def test_the_second_hands_piece_is_in_an_edits_way_and_is_one_step():
    box = Sandbox(STACK, AtOnce())
    box.take_new(CUBE)
    box.submit(Steady((50, 0)))
    assert foresee(box.scene, Edit(added=(CUBE.moved((55, 0, 10)),)), box.hand.pieces).clashing == ("cube",)
    box.take_new(CUBE, unasked=True)
    box.submit(Undo())
    assert not box.hand.steadied and box.spare
