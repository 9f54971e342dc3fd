import pytest

from turmbau import Blow, Place, Push, Remove, Scene, Shake, Throw, block, die, simulate
from turmbau.physics import blame
from turmbau.scene import samples

pytestmark = pytest.mark.usefixtures("engine")


def placed(by, level, x=0.0, at_s=0.0):
    return Place(by=by, at_s=at_s, piece=die(f"d{level}", (x, 0, 16 * level - 8 + 0.2)))


def shake(by, at_s=0.0, amplitude_mm=28):
    return Shake(by=by, at_s=at_s, amplitude_mm=amplitude_mm, hz=3, seconds=1)


def brush(by, at_s):
    return Push(by=by, at_s=at_s, target="d1", velocity_mm_s=(0, 2, 0))


def fallen(count, *actions):
    return simulate(samples.column(count).with_actions(*actions)).fallen


def test_a_die_set_too_far_out_is_the_placers():
    assert fallen(3, placed("Ada", 4, x=10)) == {"d4": "Ada"}


def test_the_last_toucher_is_not_blamed():
    assert fallen(3, placed("Ada", 4, x=10), brush("Ben", 0.03)) == {"d4": "Ada"}


def test_a_harmless_touch_before_a_hopeless_placement_is_not_blamed():
    assert fallen(3, brush("Ben", 0), placed("Ada", 4, x=10, at_s=0.02)) == {"d4": "Ada"}


def test_a_shake_after_a_sound_placement():
    result = fallen(7, placed("Ada", 8, x=1), shake("Ben", 0.03))
    assert "d8" in result and set(result.values()) == {"Ben"}


@pytest.mark.slow
def test_a_sound_placement_during_a_shake_goes_to_the_first_other_action_with_which_it_falls():
    result = fallen(7, brush("Cy", 0), shake("Ben", 0.01), brush("Dee", 0.02), placed("Ada", 8, at_s=0.03))
    assert "d8" in result and set(result.values()) == {"Ben"}


@pytest.mark.slow
def test_blame_is_split_die_by_die():
    result = fallen(7, placed("Ada", 8, x=11), shake("Ben", 0.1))
    assert result.pop("d8") == "Ada"
    assert "d7" in result and set(result.values()) == {"Ben"}


def test_removing_a_support_fells_what_was_on_it_but_not_itself():
    assert fallen(4, Remove(by="Ada", at_s=100, target="d2")) == {"d3": "Ada", "d4": "Ada"}


def test_each_rest_starts_afresh():
    assert fallen(3, placed("Ada", 4, x=10), Remove(by="Ben", at_s=9, target="d2")) == {"d3": "Ben", "d4": "Ada"}


@pytest.mark.parametrize("holding", [True, False])
def test_what_was_done_before_the_table_last_rested_does_not_excuse_a_placement(holding):
    slide = Push(by="Ben", target="d2", velocity_mm_s=(220, 0, 0))
    scene = samples.column(2).with_actions(slide, placed("Ada", 3, x=-5, at_s=1))
    assert simulate(scene, holding=holding).fallen == {"d3": "Ada"}


def test_what_would_have_fallen_anyway_is_nobodys():
    scene = samples.dice_at([(0, 0), (0, 0), (10, 0)]).with_actions(brush("Ben", 0.01))
    assert simulate(scene).fallen == {"d3": None}


def test_a_faint_shake_fells_and_moves_nothing():
    assert simulate(samples.column(12).with_actions(shake("Ben", amplitude_mm=0.3))).max_drift_mm == 0


def test_one_actors_actions_are_not_replayed(monkeypatch):
    replayed = counting_replays(monkeypatch)
    assert set(fallen(7, placed("Ada", 8), shake("Ada", 0.02)).values()) == {"Ada"}
    assert not replayed


def counting_replays(monkeypatch):
    replays, replay = [], blame.Replay
    monkeypatch.setattr(blame, "Replay", lambda record, reach: replays.append(record) or replay(record, reach))
    return replays


PUSHED_AND_PLACED = (
    Push(by="Ben", target="d2", velocity_mm_s=(230, 0, 0)),
    Place(by="Ada", at_s=0.05, piece=die("n", (-3, 0, 40.2))),
)


@pytest.mark.parametrize("target", ["far", "d1"], ids=["a metre away", "on the tower"])
def test_a_touch_that_changes_nothing_is_not_blamed(target):
    touch = Push(by="Cy", at_s=0.02, target=target, velocity_mm_s=(1, 0, 0))
    scene = Scene([*samples.column(2).pieces, die("far", (1000, 0, 8))], [*PUSHED_AND_PLACED, touch])
    assert simulate(scene).fallen == {"n": "Ben"}


@pytest.mark.long
@pytest.mark.parametrize(
    "far",
    [
        Push(by="Cy", at_s=0.02, target="far", velocity_mm_s=(1200, 0, 0)),
        Remove(by="Cy", at_s=0.02, target="far"),
        Blow(by="Cy", at_mm=(1000, 0, 8), heading_deg=90),
        Place(by="Cy", at_s=0.1, piece=die("other", (-900, 0, 12))),
    ],
    ids=lambda action: type(action).__name__,
)
def test_an_action_out_of_reach_changes_nothing_and_costs_no_replay(far, monkeypatch):
    pieces = [*samples.column(8).pieces, die("far", (1000, 0, 8))]
    push = Push(by="Ben", target="d4", velocity_mm_s=(0, 900, 0))
    alone, replays = simulate(Scene(pieces, [push])), counting_replays(monkeypatch)
    both = simulate(Scene(pieces, [push, far]))
    assert len(alone.causes) > 3 and both.causes == alone.causes and not replays


def test_each_of_many_far_apart_falls_has_its_own_culprit(monkeypatch):
    dice = [die(f"{name}{n}", (150 * n, 0, z)) for n in range(12) for name, z in (("a", 8), ("b", 24))]
    removals = [Remove(by=f"P{n % 3}", at_s=n / 40, target=f"a{n}") for n in range(12)]
    replays = counting_replays(monkeypatch)
    assert simulate(Scene(dice, removals)).fallen == {f"b{n}": f"P{n % 3}" for n in range(12)} and not replays


def test_whoever_moves_a_support_away_just_before_a_placement_is_to_blame():
    away = Push(by="Ben", target="d1", velocity_mm_s=(1500, 0, 0))
    assert fallen(1, away, Place(by="Ada", at_s=0.1, piece=die("n", (0, 0, 24.2)))) == {"n": "Ben"}


def test_an_obstacle_that_another_player_took_away_is_not_put_back_in_a_replay():
    wall = block("wall", (10, 200, 200), 900, (-100, 0, 100))
    throw = Throw(by="Ada", at_s=0.01, piece=die("x", (-200, 0, 110)), velocity_mm_s=(2500, 0, 0))
    actions = [Remove(by="Ben", target="wall"), throw, brush("Cy", 0.3)]
    result = simulate(Scene([*samples.column(8).pieces, wall], actions)).fallen
    assert result["d8"] == "Ada"


def test_a_placement_that_needed_the_room_another_player_made_stays_the_placers():
    assert fallen(2, Remove(by="Ben", target="d2"), placed("Ada", 2, x=10)) == {"d2": "Ada"}


def test_a_piece_that_is_set_down_anew_is_judged_from_then_on():
    caught = [Push(by="Ben", target="d2", velocity_mm_s=(700, 0, 0)), Remove(by="Ada", at_s=0.1, target="d2")]
    again = [placed("Ada", 2, at_s=0.1), Push(by="Cy", at_s=0.15, target="d2", velocity_mm_s=(0, 700, 0))]
    assert fallen(2, *caught, *again) == {"d2": "Cy"}
