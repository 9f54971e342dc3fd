"""What the studies find, against closed form and independent methods."""

import json
import math
import random
import re

import numpy as np
import pytest
import truth
from builders import seeds
from hypothesis import example, given, settings
from PIL import Image
from scipy import stats

import turmbau
from turmbau import InputError, Scene, check, load_deck, simulate, study
from turmbau.geometry.copying import rebuilt
from turmbau.geometry.loading import require_clear
from turmbau.physics.statics import static_verdict
from turmbau.scene import samples
from turmbau.scene.file import scene_from_json
from turmbau.solver.solving import solve_repeatably
from turmbau.studies.figures import select, wilson
from turmbau.studies.laws import LAWS
from turmbau.studies.random_towers import random_blocks, random_tower


def one(result, measure, **where):
    [figure] = select(result.figures, measure, **where)
    return figure


@pytest.mark.parametrize(("hits", "count"), [(0, 5), (3, 7), (40, 40), (123, 1000)])
def test_a_shares_interval_is_wilsons(hits, count):
    assert wilson(hits / count, count) == pytest.approx(
        tuple(stats.binomtest(hits, count).proportion_ci(method="wilson"))
    )


def test_a_means_interval_is_students():
    result = study("dice-height", error_mm=3, release_mm_s=0, friction=0.5, trials=12, sample=0)
    heights, figure = [row["height"] for row in result.trials()], one(result, "height")
    assert (figure.value, figure.n, figure.most) == (pytest.approx(np.mean(heights), rel=1e-5), 12, max(heights))
    assert (figure.low, figure.high) == pytest.approx(
        tuple(stats.ttest_1samp(heights, 0).confidence_interval()), rel=1e-5
    )


@pytest.mark.slow
def test_two_dice_stand_as_often_as_the_normal_distribution_says():
    result = study("dice-height", error_mm=6, release_mm_s=0, friction="0.2,0.9", dice=2, trials=1500, sample=0)
    slippery, rough = select(result.figures, "survives", dice=2)
    assert rough.low < math.erf(8 / 6 / math.sqrt(2)) ** 2 < rough.high
    assert slippery.value == rough.value


@pytest.mark.slow
def test_a_die_that_is_let_go_moving_slides_off_a_slippery_column():
    result = study("dice-height", error_mm=0, release_mm_s=100, friction=[0.05, 0.9], dice=3, trials=5, sample=0)
    assert one(result, "height", friction=0.05).value < 2 and one(result, "height", friction=0.9).value == 3
    assert simulate(result.scene(1)).max_drift_mm > 8


@pytest.mark.slow
def test_the_scene_of_a_column_that_a_hand_felled_falls_too():
    result = study("dice-height", hand="6/5/60", friction=0.5, trials=3, sample=0)
    for row in result.trials():
        scene = result.scene(row["trial"])
        assert len(scene.pieces) == row["height"] < 21 and scene.actions
        assert set(simulate(scene).fallen) & {piece.id for piece in scene.pieces}


@pytest.mark.slow
def test_the_games_hands_can_stack():
    result = study("dice-height", hand="no-sway,9/9/90", friction=0.5, dice=7, trials=1, sample=0)
    assert [row["height"] == 7 for row in result.trials()] == [True, False]


@given(seeds)
@settings(max_examples=30)
def test_the_closed_form_for_a_column_is_statics(seed):
    offsets = samples.random_walk(random.Random(seed), 7, 3)
    margin = min(samples.joint_margins_mm(offsets))
    assert abs(margin) < 0.01 or (static_verdict(samples.dice_at(offsets)) is True) == (margin > 0)


@pytest.mark.long
def test_a_columns_robustness_is_what_closed_form_says():
    result = study("robustness", scene=samples.column(5), test="tilt,shake,placement", error_mm="0,12", trials=3)
    for row in result.trials():
        if row["test"] == "tilt":
            along = max(abs(part(math.radians(row["heading_deg"]))) for part in (math.cos, math.sin))
            assert row["tilt_deg"] == pytest.approx(math.degrees(math.atan(1 / (5 * along))), rel=0.005)
        if row["test"] == "shake":
            assert row["shake_mm"] * (2 * math.pi * 3) ** 2 > 9810 / 5  # it cannot fall before it starts to rock
            assert set(simulate(result.scene(row["trial"])).fallen.values()) == {"Tester"}
    assert [each.value for each in select(result.figures, "survives")] == [1, 0]
    assert one(result, f"agreement_{result.engine}").value == 1


@pytest.mark.long
def test_a_short_column_falls_to_a_blow_and_a_middling_pull_but_not_to_a_quick_one():
    pole = samples.column(3)
    blown, pulled = study("robustness", scene=pole, test="blow,paper", trials=1).trials()
    drag_at_limit = 0.5 * 1.2 * 1.05 * 0.016**2 * blown["blow_m_s"] ** 2
    assert 0.1 < drag_at_limit / (0.0049 * 9.81) < 1
    assert pulled["paper_m_s"] < pulled["clean_pull_m_s"] < 6.4


def test_robustness_refuses_a_scene_that_falls():
    with pytest.raises(InputError, match=r"needs something that stands\. It falls: red-1"):
        study("robustness", scene=samples.lean(72))


@pytest.mark.slow
@given(seeds)
@settings(max_examples=12)
@example(124)  # one brick leans on another that leans
def test_a_rebuilt_tower_is_the_same_without_error_and_never_overlaps(seed):
    tower, rng = random_tower(seed, "green"), random.Random(seed)
    same = rebuilt(tower, [(0, 0)] * len(tower))
    assert max(math.dist(a.position_mm, b.position_mm) for a, b in zip(tower, same, strict=True)) < 0.05
    require_clear(rebuilt(tower, [(rng.gauss(0, 3), rng.gauss(0, 3)) for _ in tower]))


def test_with_a_perfect_hand_the_dice_game_is_the_bare_rules():
    def turns(rng):
        hands, height, turn = [10, 10], 1, 0
        while all(hands):
            thrown = [rng.randint(1, 6) for _ in range(min(hands[turn % 2], 6))]
            while height % 6 + 1 in thrown:
                thrown.remove(height % 6 + 1)
                height, hands[turn % 2] = height + 1, hands[turn % 2] - 1
            turn += 1
        return turn

    result, rng = study("dice-game", edition="de", players=2, hand="no-sway", trials=120, sample=0), random.Random(0)
    assert one(result, "turns").low < np.mean([turns(rng) for _ in range(4000)]) < one(result, "turns").high
    assert one(result, "collapses").most == 0
    assert sum(each.value for each in select(result.figures, "wins")) == pytest.approx(1)


@pytest.mark.long
def test_both_models_of_the_dice_game_end_in_a_standing_tower():
    result = study("dice-game", model="quick,simulated", edition="en", players=6, hand="normal", trials=1, sample=0)
    for row in result.trials():
        scene = result.scene(row["trial"])
        assert row["winner"] == f"Seat {row['winning_seat']}" and check(scene).stands
        assert len(scene.pieces) >= row["height"] >= 1


@pytest.mark.long
def test_the_brick_game_scores_its_cards_and_its_tower_meets_them():
    result = study("brick-game", players=2, total=4, challenge=1, challenge_total=12, trials=1, sample=0)
    base, challenge = result.trials()
    assert 12 <= base["score"] <= 27 and one(result, "rated", rating=1).value == 1
    assert challenge["won"] and check(result.scene(2), challenge["cards"], deck="green", challenge=1).ok


def test_the_deck_study_finds_what_is_wrong_with_a_deck(tmp_path):
    texts = ["No red brick touches the floor", "A red brick touches the floor", "Exactly three red bricks are vertical"]
    cards = [{"id": f"K{n}", "value": 2, "text": text} for n, text in enumerate([*texts, "A brick touches the floor"])]
    (tmp_path / "deck.json").write_text(
        json.dumps({"format": "turmbau-deck", "version": 1, "bricks": "green", "cards": cards})
    )
    result = study("deck", deck=tmp_path / "deck.json", trials=5, sample=0)
    assert [tuple(each.where.values())[1:] for each in select(result.figures, "fault")] == [
        ("K0", "contradicts K1"),
        ("K1", "contradicts K0"),
        ("K2", "is impossible"),
        ("K3", "is always true"),
    ]
    met = [each.value for each in select(result.figures, "met")]
    assert (met[0] + met[1], met[2], met[3]) == (pytest.approx(1), 0, 1)
    assert one(result, "refuted", total=8).value == 1
    with pytest.raises(InputError, match="no cards of this deck add up to 3"):
        study("deck", deck=load_deck(tmp_path / "deck.json"), total=3)


@pytest.mark.long
def test_the_deck_study_leads_with_what_to_mend(tmp_path, turmbau_command):
    cards = {
        "easy": (3, "At least 2 bricks touch the floor"),
        "hard": (2, "At least 8 bricks are vertical {<b>}"),
        "apart": (2, "Red and blue bricks never touch"),
        "same": (2, "Kein blauer Stein berührt einen roten"),
        "also": (2, "Rot darf Blau nicht berühren"),
        "on": (2, "No yellow brick touches the floor"),
        "off": (2, "A yellow brick touches the floor"),
        "never": (3, "Three or more red bricks are vertical"),
        "crowd": (3, "Every brick touches at least 7 bricks"),
    }
    listed = [{"id": id, "value": value, "text": text} for id, (value, text) in cards.items()]
    deck = {"format": "turmbau-deck", "version": 2, "bricks": "green", "cards": listed}
    (tmp_path / "deck.json").write_text(json.dumps(deck))
    arguments = ["--deck", "deck.json", "--part", "difficulty,contradictions", "--trials", 60, "--sample", 0]
    printed = turmbau_command("study", "deck", *arguments, "-o", "out").stdout
    leading = [(line.partition(":")[0], re.findall(r"(\w+) “", line)) for line in printed.splitlines()[:4]]
    assert leading == [
        ("Impossible", ["never"]),
        ("Perhaps impossible", ["crowd"]),
        ("Duplicates", ["apart", "same", "also"]),
        ("Contradictory", ["on", "off"]),
    ]
    assert re.search(r"Wrong value: easy .* Make it a 2", printed) and re.search(r"Wrong value: hard .* a 3", printed)
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "<td>At least 8 bricks are vertical {&lt;b&gt;}</td>" in page and page.count("Contradictory") == 1
    assert "Rot darf Blau nicht berühren" in (tmp_path / "out" / "figures.csv").read_text("utf-8-sig")


@pytest.mark.slow
def test_a_repeatable_solve_never_looks_at_the_clock(monkeypatch):
    monkeypatch.setattr("turmbau.solver.task.time", None)
    assert solve_repeatably(["A21"], "green").status == "solved"
    assert solve_repeatably(["Every brick touches exactly seven bricks"], "green", about_s=0.1).status == "unknown"


@pytest.mark.slow
def test_the_towers_data_set_holds_scenes_facts_and_pictures(tmp_path):
    study("towers", spread_mm=6, pieces=5, trials=2, sample=1, pictures=True, output=tmp_path)
    records = [json.loads(line) for line in (tmp_path / "towers.jsonl").read_text().splitlines()]
    assert [record["kind"] for record in records] == ["blocks"] * 2 + ["dice"] * 2 + ["bricks"] * 2
    for record in records:
        scene = scene_from_json(json.dumps(record["scene"]))
        report = check(scene)
        assert (record["stands"], record["tilt_margin_deg"]) == (
            report.stands,
            pytest.approx(report.tilt_margin_deg, abs=0.01),
        )
        assert list(record["facts"]) == [piece.id for piece in scene.pieces]
        assert np.asarray(Image.open(tmp_path / record["picture"])).std() > 10


@pytest.mark.long
@given(seeds)
def test_verdicts_on_random_blocks_match_a_method_that_shares_no_code(seed):
    pieces = random_blocks(random.Random(seed), 10, 7.5)
    require_clear(pieces)
    if (right := truth.stands(pieces)) is not None:
        assert (static_verdict(Scene(pieces)) is True) is right


@pytest.mark.long
def test_the_table_is_within_three_per_cent_of_closed_form():
    result = turmbau.study("fidelity", friction=0.5, trials=1, sample=0)
    errors = [each.most for each in result.figures if each.measure.endswith("error_percent")]
    assert len(errors) == 8 + 10 and max(errors) < 3
    assert one(result, "drift_mm").most < 0.1
    assert [each.value for each in result.figures if each.measure == "violated"] == [0] * len(LAWS)
    assert "Bounce: the law holds in all 1 scenes" in " ".join(result.findings)
