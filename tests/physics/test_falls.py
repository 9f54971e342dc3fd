"""What counts as fallen."""

import pytest

from turmbau import Blow, Place, PullPaper, Push, Remove, Scene, Throw, block, die, simulate, whatif
from turmbau.base.processes import AtOnce
from turmbau.physics.episode import replay
from turmbau.play.table import LiveTable
from turmbau.scene import samples
from turmbau.scene.actions import Carry, LetGo
from turmbau.scene.model import Sheet
from turmbau.scene.rotations import ZERO

pytestmark = pytest.mark.usefixtures("engine")

BASE = block("base", (60, 30, 8), 25, (0, 0, 4))
TIPPING = block("plank", (60, 30, 20), 25, (33, 0, 18))
"""It ends with one edge on the table, and its centre less than a quarter of its side lower."""


def fallen(count, *actions):
    return simulate(samples.column(count).with_actions(*actions)).fallen


def test_a_block_that_tips_off_its_support_and_ends_touching_the_table_has_fallen():
    stairs = Scene([block(f"b{n}", (60, 30, 20), 25, (14 * n, 0, 10 + 20 * n)) for n in range(6)])
    assert simulate(stairs).fallen == dict.fromkeys(("b1", "b2", "b3", "b4", "b5"))
    assert whatif(Scene([BASE, TIPPING]), trials=1).falls_anyway == ("plank",)


def test_a_placed_plank_that_tips_onto_the_table_has_fallen_in_a_simulation_and_in_play():
    place = Place(by="Ada", piece=TIPPING)
    outcome = simulate(Scene([BASE], [place]))
    assert outcome.fallen == {"plank": "Ada"} and outcome.scene.piece("plank").position_mm[2] > 18 - 5
    table = LiveTable(Scene([BASE]), AtOnce())
    table.act(place)
    while table.moving:
        table.step()
    assert table.fell and list(table.take_collapses()[0].causes) == ["plank"]


def test_a_carried_plank_can_fall_once_it_is_let_go_and_a_thrown_one_not_before_it_rests():
    carry = Carry(by="Ada", piece=TIPPING, path_mm=(TIPPING.position_mm,) * 9)
    let_go = LetGo(by="Ada", at_s=0.05, target="plank", velocity_mm_s=ZERO)
    assert replay(Scene([BASE]), [carry]).fallen == set()
    assert replay(Scene([BASE]), [carry, let_go]).fallen == {"plank"}
    assert simulate(Scene([BASE], [Throw(by="Ada", piece=TIPPING, velocity_mm_s=ZERO)])).fallen == {}


@pytest.mark.parametrize("above_mm", [0.6, 2.5])
def test_a_card_that_is_let_go_over_the_bare_table_has_not_fallen(above_mm):
    assert fallen(0, Place(by="Ada", piece=block("card", (87, 56, 1), 3.4, (0, 0, 0.5 + above_mm)))) == {}


def test_paper_is_no_support_and_what_tips_onto_it_has_fallen():
    paper = Sheet(center_mm=(0, 0), size_mm=(200, 200))
    assert simulate(Scene([BASE], [PullPaper(by="Ada")], paper=paper)).fallen == {}
    assert simulate(Scene([BASE], [Place(by="Ada", piece=TIPPING)], paper=paper)).fallen == {"plank": "Ada"}


@pytest.mark.parametrize(
    ("support_mm", "on_a_base", "falls"), [(2.9, True, False), (3.1, True, True), (1, False, True)]
)
def test_a_thin_piece_must_drop_by_over_three_millimetres_or_onto_the_table(support_mm, on_a_base, falls):
    floor_mm = 8 * on_a_base
    under = block("under", (50, 30, support_mm), 9, (0, 0, floor_mm + support_mm / 2))
    card = block("card", (87, 56, 1), 3.4, (0, 0, floor_mm + support_mm + 0.5))
    scene = Scene([*[BASE] * on_a_base, under, card])
    assert simulate(scene.with_actions(Remove(by="Ada", target="under"))).fallen == ({"card": "Ada"} if falls else {})
    assert whatif(scene, trials=1).pieces["under"].falls_without == ("card",) * falls


@pytest.mark.parametrize(("above_mm", "falls"), [(5, False), (15.9, False), (16.1, True)])
def test_a_die_let_go_up_to_its_own_size_above_a_support_has_not_fallen_onto_it(above_mm, falls):
    let_go = die("n", (0, 0, 40 + above_mm))
    assert ("n" in fallen(2, Place(by="Ada", piece=let_go))) is falls
    assert whatif(Scene([*samples.column(2).pieces, let_go]), trials=1).falls_anyway == ("n",) * falls


@pytest.mark.slow
@pytest.mark.parametrize(("count", "thick", "gap"), [(10, 1, 0.1), (20, 1, 0.3), (21, 16, 0.3)])
def test_a_stack_that_closes_its_gaps_has_not_fallen(count, thick, gap):
    stack = [block(f"c{n}", (87, 56, thick), 3.4 * thick, (0, 0, thick / 2 + n * (thick + gap))) for n in range(count)]
    assert simulate(Scene(stack)).fallen == {}


@pytest.mark.slow
@pytest.mark.parametrize("holding", [True, False])
def test_a_thrown_die_that_has_come_to_rest_can_fall_while_the_table_is_still_busy(holding):
    landing = Throw(by="Ada", piece=die("x", (0, 0, 24.1)), velocity_mm_s=(0, 0, 0))
    elsewhere = Blow(by="Cy", at_mm=(0, 900, 8), seconds=2)
    scene = samples.column(1).with_actions(landing, elsewhere, Remove(by="Ben", at_s=1, target="d1"))
    assert simulate(scene, holding=holding).fallen == {"x": "Ben"}


def test_a_piece_that_starts_in_motion_falls_as_the_pushed_one_does():
    push = Push(by="Ben", target="d2", velocity_mm_s=(600, 0, 0))
    moving = simulate(samples.column(2).with_actions(push), 0.01).scene
    assert simulate(moving).fallen == {"d2": None}
    answer = whatif(moving, trials=3, error_mm=0.1)
    assert (answer.falls_anyway, answer.fall_chance, answer.pieces["d1"].fall_chance) == (("d2",), 1, 0)
