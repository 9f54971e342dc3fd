import pytest

from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.geometry.arranging import moved_as_one
from turmbau.geometry.loading import load_scene
from turmbau.play import mischief
from turmbau.play.building import PlaceHeld, Redo, Take, Undo
from turmbau.play.narration import plain_blame
from turmbau.play.sandbox import Sandbox, by_name
from turmbau.play.sandbox.edits import Edit, foresee
from turmbau.play.sandbox.selection import Selection
from turmbau.play.sandbox.table_edge import EDGE_ID, edge_of, with_edge, without_edge
from turmbau.scene.builders import block, brick
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.rotations import ZERO, Z, turn


def slab(id, x, layer):
    return block(id, (48, 24, 8), 9, (x, 0, 4 + 8 * layer))


STACK = BARE_TABLE.with_pieces(slab(f"block-{layer + 1}", 0, layer) for layer in range(3))


def sandbox(scene=STACK):
    return Sandbox(scene, AtOnce())


def selected(box, *ids):
    selection = Selection(box)
    selection.choose(ids)
    return selection


@pytest.mark.parametrize("ticks", [0, 1, 500])
def test_cancelling_the_lifting_of_the_lowest_block_restores_the_table(ticks):
    box = sandbox()
    box.submit(Take("block-1"))
    for _ in range(ticks):
        box.step()
    assert box.build == box.snapshot() == STACK
    box.let_go()
    assert box.finish() == STACK
    assert box.rewinds == (ticks == 500)  # and with that, the blame for the fall goes
    with pytest.raises(IllegalMove, match="no move to undo"):
        box.submit(Undo())


def test_each_change_to_a_selection_is_one_step_to_undo():
    box = sandbox()
    selection, steps = selected(box, "block-2"), [box.scene]
    selection.add_all_that_rests_on_it()
    for change in (
        lambda: selection.move((100, 0, 0)),
        lambda: selection.move(ZERO, turn(Z, 90)),
        lambda: selection.recolour("red"),
        lambda: (selection.copy(), box.edit(selection.pasted_at((0, 0, 0)))),
        selection.delete,
    ):
        change()
        steps.append(box.finish())
    assert [steps[1].piece(id).position_mm for id in ("block-2", "block-3")] == [(100, 0, 4), (100, 0, 12)]
    assert [(piece.color, piece.position_mm[2]) for piece in steps[-1].pieces] == [(None, 4), ("red", 12), ("red", 20)]
    for step in reversed(steps[:-1]):
        box.submit(Undo())
        assert box.finish() == step


def test_whoever_deletes_a_support_is_blamed():
    box = sandbox()
    box.player = "Ada"
    selected(box, "block-1").delete()
    box.finish()
    (collapse,) = box.table.take_collapses()
    assert {cause.by for cause in collapse.causes.values()} == {"Ada"}


def test_a_recoloured_brick_is_named_after_its_colour():
    box = sandbox(BARE_TABLE.with_pieces([brick("red-1", "red", (0, 0, 37.5))]))
    selection = selected(box, "red-1")
    with pytest.raises(IllegalMove, match="a brick can only be"):
        selection.recolour("#123456")
    selection.recolour("blue")
    assert [(piece.id, piece.color) for piece in selection.pieces] == [("blue-1", "blue")]


def test_an_edit_is_foreseen_and_one_that_overlaps_is_refused():
    on_top, too_far, inside = (Edit(added=(slab("new", x, layer),)) for x, layer in ((23, 3), (29, 3), (10, 1)))
    assert foresee(STACK, on_top).stands is True
    assert foresee(STACK, too_far).falling == ("new",)
    assert foresee(STACK, inside).clashing == ("new",)
    box = sandbox()
    with pytest.raises(IllegalMove, match="overlap"):
        box.edit(inside)
    assert box.scene == STACK


def test_nothing_falls_in_a_draft_until_it_is_let_go_and_undo_brings_the_draft_back(tmp_path):
    box = sandbox()
    box.begin_draft()
    box.take_new(slab("new", 0, 0))
    box.submit(PlaceHeld((40, 0, 28)))
    selected(box, "block-1").delete()
    draft = box.finish()
    assert [piece.position_mm[2] for piece in draft.pieces] == [12, 20, 28]
    with pytest.raises(IllegalMove, match="let go first"):
        box.act(mischief.slap("Ada", 0, 1))
    box.save(tmp_path / "draft.json")

    box.end_draft()
    assert min(piece.position_mm[2] for piece in box.finish().pieces) == pytest.approx(4, abs=0.1)
    (collapse,) = box.take_collapses()
    assert [by_name(line) for line, _ in plain_blame(collapse)] == ["Player 1 let go of the draft: block 4 fell"]
    box.submit(Undo())
    assert box.drafting
    assert box.finish() == draft
    box.submit(Redo())
    assert not box.drafting

    box.open(load_scene(tmp_path / "draft.json"))
    assert box.finish() == draft


def test_undo_passes_by_a_piece_that_came_to_hand_by_itself():
    box = sandbox()
    box.take_new(slab("new", 0, 0))
    box.submit(PlaceHeld((100, 0)))
    box.finish()
    box.take_new(slab("new", 0, 0), unasked=True)
    box.submit(Undo())
    assert box.scene == STACK
    assert box.hand.held.id == "block-4"


def test_a_build_is_lifted_onto_the_table_edge_which_no_hand_can_take():
    box = sandbox(with_edge(STACK))
    board = edge_of(box.scene)
    assert board.position_mm[0] + board.size_mm[0] / 2 == 24
    assert not box.table.moving
    with pytest.raises(IllegalMove, match="must stay"):
        box.submit(Take(EDGE_ID))
    selection = Selection(box)
    selection.choose_all()
    assert foresee(box.scene, Edit.of_changed(moved_as_one(selection.pieces, (23, 0, 0)))).stands is True
    assert foresee(box.scene, Edit.of_changed(moved_as_one(selection.pieces, (29, 0, 0)))).stands is False
    assert without_edge(box.scene) == STACK
