"""What the sandbox saves, and to which document each step of its history belongs."""

import random
from contextlib import suppress

import pytest

from turmbau import Blow, IllegalMove, InputError, PullPaper, Push, Shake, load_scene, simulate
from turmbau.base.processes import AtOnce
from turmbau.base.sizes import ASSUMED
from turmbau.play.building import PlaceHeld, Redo, Steady, Take, Undo
from turmbau.play.sandbox import Document, Sandbox, save_with_cards
from turmbau.scene import samples
from turmbau.scene.builders import die
from turmbau.scene.model import BARE_TABLE, scene_of, standard_paper

DIE = die("sample", (0, 0, 0))
SCRIPTS = {
    "shake": [Shake(by="Ben", amplitude_mm=30, hz=5, seconds=0.4)],
    "blow": [Blow(by="Ben", at_mm=(0, 0, 8), speed_mm_s=20_000, seconds=0.3)],
    "pull": [PullPaper(by="Ben", speed_mm_s=1000)],
    "pushes": [Push(by="Ben", at_s=at_s, target="d1", velocity_mm_s=(600, 0, 0)) for at_s in (0, 0.1, 0.5)],
}


def opened(scene):
    box = Sandbox(BARE_TABLE, AtOnce())
    box.open(scene)
    return box


def run(box):
    while box.busy:
        box.step()
    return box.scene


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_save_in_mid_motion_changes_nothing_and_goes_on_as_it_would_have(script, tmp_path):
    scene = scene_of(ASSUMED, [die("d1", (0, 0, 8))], actions=SCRIPTS[script], paper=standard_paper(ASSUMED))
    box = opened(scene)
    for _ in range(9):
        box.step()
    save_with_cards(box.snapshot(), [], file := tmp_path / "moving.json")
    assert load_scene(file).pieces == box.scene.pieces
    whole = run(opened(scene))
    assert run(box) == whole and abs(whole.piece("d1").position_mm[0]) > 2
    for resumed in (run(opened(load_scene(file))), simulate(load_scene(file)).scene):
        assert resumed.piece("d1").position_mm == pytest.approx(whole.piece("d1").position_mm, abs=0.5)


def test_a_save_at_any_instant_of_a_crash_opens_again(tmp_path):
    shot = die("d2", (0, 0, 0)).moved((3, 2, 60), velocity_mm_s=(0, 0, -9000))
    box = opened(scene_of(ASSUMED, [die("d1", (0, 0, 8)), shot]))
    for _ in range(12):
        box.step()
        save_with_cards(box.snapshot(), [], file := tmp_path / "crash.json")
        assert len(load_scene(file).tower) == 2


@pytest.mark.parametrize("ticks", [0, 10, 400])
@pytest.mark.parametrize("lifted", ["yellow-1", "red-1"])
def test_a_lifted_piece_is_saved_where_it_would_be_put_back(lifted, ticks):
    box = opened(samples.gate())
    box.submit(Take(lifted))
    for _ in range(ticks):
        box.step()
    hand, saved = box.hand, box.snapshot()
    assert box.hand == hand and len(box.scene.pieces) == 2
    box.put_back()
    assert saved.piece(lifted).position_mm == pytest.approx(box.scene.piece(lifted).position_mm)


def test_the_second_hands_piece_is_saved_where_it_is_seen_and_a_ghost_is_not():
    box = opened(samples.gate())
    box.submit(Take("yellow-1"))
    box.submit(Steady((100, 0, 40)))
    box.take_new(DIE)
    assert box.snapshot().pieces == (*box.scene.pieces, box.hand.steadied)


def test_a_full_table_keeps_room_for_the_lifted_piece(monkeypatch):
    monkeypatch.setattr("turmbau.scene.model.MAX_PIECES", most := 50)
    dice = [die(f"d{n}", (n % 25 * 40, n // 25 * 40, 8)) for n in range(most)]
    box = opened(scene_of(ASSUMED, dice))
    box.submit(Take("d0"))
    with pytest.raises(InputError, match="more than the limit"):
        box.throw_die((-500, 0, 0), 0)
    assert len(box.snapshot().pieces) == most


def test_undo_and_redo_bring_a_document_back_as_it_was_left():
    box = opened(samples.column(3).with_actions(*SCRIPTS["pushes"]))
    box.step()
    left = box.snapshot()
    box.open(samples.gate())
    box.submit(Take("yellow-1"))
    box.open(BARE_TABLE)
    box.submit(Undo())
    assert box.scene == samples.gate()
    for _ in range(2):
        box.submit(Undo())
    assert box.snapshot() == left and len(left.actions) == 2


@pytest.mark.parametrize("seed", range(6))
def test_the_table_is_always_that_of_the_document(seed):
    """Each document has a friction of its own, by which its tables are known."""
    rng, box = random.Random(seed), Sandbox(scene_of(ASSUMED, friction=0.4), AtOnce())
    frictions = {box.document: 0.4}

    def open_another():
        frictions[document := Document()] = 0.4 + len(frictions) / 100
        box.open(scene_of(ASSUMED, [die("d1", (0, 0, rng.choice([8, 30])))], friction=frictions[document]), document)

    def place():
        box.take_new(DIE)
        box.submit(PlaceHeld((rng.uniform(-900, 900), 0)))

    def lift():
        if box.scene.pieces:
            box.submit(Take(rng.choice(box.scene.pieces).id))

    moves = [open_another, place, lift, lambda: box.take_new(DIE), box.step, box.finish, lambda: box.change(box.scene)]
    moves += [lambda: box.submit(Undo())] * 5 + [lambda: box.submit(Redo())] * 3
    for _ in range(150):
        with suppress(IllegalMove):
            rng.choice(moves)()
        assert box.scene.friction == frictions[box.document]
