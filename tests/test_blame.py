from turmbau import Place, Push, Remove, Shake, die, simulate
from turmbau.physics import blame
from turmbau.scene import samples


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


def test_a_sound_placement_during_a_shake_goes_to_the_latest_other_player():
    result = fallen(7, brush("Cy", 0), shake("Ben", 0.01), placed("Ada", 8, at_s=0.03))
    assert "d8" in result and set(result.values()) == {"Ben"}


def test_blame_is_split_die_by_die():
    result = fallen(7, placed("Ada", 8, x=11), shake("Ben", 0.1))
    assert result.pop("d8") == "Ada"
    assert "d7" in result and set(result.values()) == {"Ben"}


def test_removing_a_support_fells_what_was_on_it_but_not_itself():
    assert fallen(4, Remove(by="Ada", at_s=100, target="d2")) == {"d3": "Ada", "d4": "Ada"}


def test_each_rest_starts_afresh():
    assert fallen(3, placed("Ada", 4, x=10), Remove(by="Ben", at_s=9, target="d2")) == {"d3": "Ben", "d4": "Ada"}


def test_what_would_have_fallen_anyway_is_nobodys():
    scene = samples.dice_at([(0, 0), (0, 0), (10, 0)]).with_actions(brush("Ben", 0.01))
    assert simulate(scene).fallen == {"d3": None}


def test_a_faint_shake_fells_and_moves_nothing():
    assert simulate(samples.column(12).with_actions(shake("Ben", amplitude_mm=0.3))).max_drift_mm == 0


def test_one_actors_actions_are_not_replayed(monkeypatch):
    replayed, replay = [], blame.replay
    monkeypatch.setattr(blame, "replay", lambda start, some, **how: replayed.extend(some) or replay(start, some, **how))
    assert set(fallen(7, placed("Ada", 8), shake("Ada", 0.02)).values()) == {"Ada"}
    assert not replayed
