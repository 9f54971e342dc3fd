"""The puzzle file, the best scores, and the command."""

import json
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from puzzle_shelf import FILES, STORED, puzzle, shifted

from turmbau import save_scene
from turmbau.base.errors import InputError
from turmbau.base.language import speaking
from turmbau.base.settings import user_file
from turmbau.cli.main import app
from turmbau.puzzles.bests import Best, Bests
from turmbau.puzzles.file import load_puzzle, own_folder, shelf
from turmbau.puzzles.judging import judge
from turmbau.puzzles.model import Words

EXAMPLE = STORED / "puzzle-1.json"


def test_the_stored_puzzle_and_its_score_open_whole():
    stored = load_puzzle(EXAMPLE)
    judgement = judge(stored, stored.solved)
    assert [line.verdict.holds for line in judgement.lines] == [True] * 11 and judgement.score == 85
    assert (stored.difficulty, stored.view.pitch_deg, stored.fixed) == (2, 25, {"left", "right"})
    with speaking("de"):
        assert (str(stored.title), str(stored.hint)) == ("Der Ausguck", "The prop can go.")
    assert str(stored.lesson) == "Breit steht fest."
    user_file("puzzle-scores").mkdir(parents=True)
    shutil.copy(STORED / "puzzle-score-1.json", user_file("puzzle-scores") / "1ee8ea7b20d16568.json")
    assert Bests().of(stored) == (85, stored.solved)


def written(folder, **changes):
    (file := folder / "own.json").write_text(json.dumps(json.loads(EXAMPLE.read_text()) | changes))
    return file


DIE = {"kind": "die"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "needs a newer turmbau"),
        ({"title": None}, "title is missing"),
        ({"task": "x" * 601}, "at most 600 letters"),
        ({"gaols": []}, "did you mean 'goals'"),
        ({"difficulty": 9}, "difficulty must be between 1 and 5"),
        ({"scene": {"actions": []}}, "scene: unknown key 'actions'"),
        ({"removable": ["porp"]}, "removable: unknown piece 'porp'"),
        ({"stock": [{"piece": {"kind": "block", "mass_g": 1}}]}, r"stock\[0\]: .*size_mm is missing"),
        ({"stock": [{"piece": DIE}, {"piece": DIE}]}, "two entries are the same"),
        ({"stock": [{"piece": DIE, "count": 150}]}, "153 are more than the limit of 150"),
        ({"stock": [], "removable": []}, "nothing to do"),
        ({"goals": [], "cards": [], "score": None}, "nothing to aim for"),
        ({"goals": [{"goal": "tilted"}]}, "did you mean 'tilt'"),
        ({"goals": [{"goal": "join", "pieces": ["left", "prop"]}]}, "goals: unknown piece 'prop'"),
        ({"goals": [{"goal": "shake", "amplitude_mm": 900, "hz": 1, "seconds": 1}]}, "amplitude_mm must be between"),
        ({"cards": ["A red brick is delicious"]}, "cards: .*delicious"),
        ({"score": {"measure": "used", "marks": [1, 2, 3]}}, "from the easiest to the hardest"),
        ({"score": {"measure": "overhang", "beyond": "cliff", "marks": [1, 2, 3]}}, "score: unknown piece 'cliff'"),
        ({"solution": {"remove": ["left"]}}, "solution: remove: unknown piece 'left'"),
        ({"solution": {"pieces": [{"id": "d", "position_mm": [0, 0, 8]} | DIE]}}, "solution: .*overlap 'prop'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, changes, cause):
    with pytest.raises(InputError, match=f"own.json: .*{cause}"):
        load_puzzle(written(tmp_path, **changes))


@pytest.mark.slow
@given(data=st.data())
def test_a_damaged_file_is_refused_or_can_be_judged(tmp_path_factory, data):
    holder = record = json.loads(EXAMPLE.read_text())
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not isinstance(holder[key], dict | list) or data.draw(st.integers(0, 2)) == 2:
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([None, True, -1, 0, 1e300, "", "left", [], [[]], [1, 2], {}, {"a": 1}]))
    (file := tmp_path_factory.getbasetemp() / "damaged.json").write_text(json.dumps(record))
    try:
        read = load_puzzle(file)
    except InputError as error:
        assert str(error).startswith(str(file))
    else:
        assert judge(read, read.scene, testing=False).stars == 0


def test_the_users_puzzles_follow_ours_and_a_bad_one_hides_no_other():
    own_folder().mkdir(parents=True)
    (own_folder() / "bad.json").write_text("{")
    file = written(own_folder())
    puzzles, [complaint] = shelf()
    assert list(puzzles) == [*FILES.values(), file] and "bad.json" in complaint


def keep(asked, score, bests=None):
    bests = bests or Bests()
    is_best = bests.note(asked, Best(score, asked.solved))
    bests.save()
    return is_best


def test_only_a_better_score_is_kept_and_only_for_the_same_rules():
    edge, bridge, gate = puzzle("edge"), puzzle("bridge"), puzzle("gate")
    assert [keep(edge, score) for score in (30, 45, 45, 40)] == [True, True, False, False]
    assert [keep(bridge, score) for score in (6, 7, 5)] == [True, False, True]
    assert [keep(gate, None), keep(gate, None)] == [True, False]
    assert [Bests().stars(each) for each in (edge, bridge, gate, puzzle("arch"))] == [2, 2, 3, 0]
    assert Bests().stars(replace(edge, title=Words("Anew"), score=replace(edge.score, marks=(1, 2, 3)))) == 3
    longer = replace(edge.stock[0], piece=replace(edge.stock[0].piece, size_mm=(101, 30, 15)))
    others = ({"stock": (longer,)}, {"goals": ()}, {"scene": replace(edge.scene, friction=1.0)}, {"cards": ("A4",)})
    assert [Bests().of(replace(edge, **changes)) for changes in others] == [None] * 4


def test_a_stored_build_of_own_shapes_still_solves_its_puzzle():
    keep(puzzle("arch"), None)
    read_anew = load_puzzle(FILES["arch"])
    assert judge(read_anew, Bests().of(read_anew).build).stars == 3


def test_a_damaged_score_is_put_aside_and_harms_no_other():
    edge, bridge, folder = puzzle("edge"), puzzle("bridge"), user_file("puzzle-scores")
    keep(bridge, 5)
    for damage in ("{", "}"):
        (folder / f"{edge.fingerprint}.json").write_text(damage)
        assert Bests().of(edge) is None and keep(edge, 30)
    assert [file.read_text() for file in sorted(folder.glob("*unreadable*"))] == ["{", "}"]
    assert (Bests().of(edge).score, Bests().of(bridge).score) == (30, 5)


def test_a_score_that_cannot_be_written_waits_and_spoils_no_better_one():
    edge, gate, bests, obstacle = puzzle("edge"), puzzle("gate"), Bests(), user_file("puzzle-scores")
    obstacle.parent.mkdir(parents=True)
    obstacle.touch()
    for asked, score in ((edge, 30), (gate, None)):
        with pytest.raises(InputError, match="cannot be written"):
            keep(asked, score, bests)
    assert bests.of(edge).score == 30
    obstacle.unlink()
    keep(edge, 48)
    bests.save()
    assert (Bests().of(edge).score, Bests().stars(gate)) == (48, 3)


def run(*arguments):
    return CliRunner().invoke(app, ["puzzle", *map(str, arguments)], catch_exceptions=False)


def test_the_command_lists_and_judges(tmp_path):
    keep(edge := puzzle("edge"), 41.5)
    listed = [json.loads(line) for line in run("--json").stdout.splitlines()]
    assert [each["puzzle"] for each in listed] == list(FILES) and (listed[0]["stars"], listed[0]["best"]) == (2, 41.5)
    assert "solved, 3 of 3 stars" in run(EXAMPLE).stdout
    (bare := tmp_path / "mine").write_bytes(EXAMPLE.read_bytes())
    assert "solved, 3 of 3 stars" in run(bare).stdout
    save_scene(shifted(edge.solved, ["block-1"], x=5), file := tmp_path / "far.json")
    record = json.loads((done := run("edge", file, "--json")).stdout)
    assert (done.exit_code, record["solved"], record["score"]) == (1, False, 54.9)
    assert record["goals"][0] == {"text": "Everything stands", "holds": False, "why": "block-1 would fall"}
    with pytest.raises(InputError, match="did you mean 'bridge'"):
        run("brigde")
    with pytest.raises(InputError, match="solved before anything is done"):
        run(written(tmp_path, goals=[{"goal": "off_the_table"}], cards=[], score=None))
