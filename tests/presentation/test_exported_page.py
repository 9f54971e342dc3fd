"""A scene as one HTML file. tests/host/test_page_replay.py opens one in a browser."""

import re

import pytest
from filming import farthest_off_mm, film_in, keys_of, places_at, verdict_of

from turmbau import InputError, Place, PullPaper, Push, Remove, Scene, Shake, Sheet, block, die, save_model, simulate
from turmbau.base.language import speaking
from turmbau.play.hindsight import shooting
from turmbau.presentation import exporting
from turmbau.presentation.standalone import blank_page
from turmbau.scene import samples
from turmbau.scene.model import Table


def column(name, x_mm, height=3):
    return [die(f"{name}{level}", (x_mm, 0, 8 + 16 * level)) for level in range(height)]


def push(by, target, speed_mm_s=900, at_s=0):
    return Push(by=by, target=target, velocity_mm_s=(0, speed_mm_s, 0), at_s=at_s)


@pytest.fixture
def export(tmp_path):
    def film_of(scene):
        save_model(scene, tmp_path / "tower.html")
        return film_in(tmp_path / "tower.html")

    return film_of


@pytest.mark.slow
def test_a_scene_that_stands_is_a_small_model_and_one_that_does_not_is_nobodys_fault(export, tmp_path):
    film = export(gate := samples.gate())
    assert (film["title"], film["ticks"], film["marks"]) == ("tower", 0, [])
    assert farthest_off_mm(places_at(film, 0), gate.pieces) < 0.02
    assert (tmp_path / "tower.html").stat().st_size < 160_000
    film = export(Scene([die("low", (0, 0, 8)), die("high", (11, 0, 24))]))
    assert verdict_of(film) == ["Nobody is to blame: high fell"] and film["marks"][-1]["on"] == [1]


@pytest.mark.slow
def test_it_has_the_motion_and_every_culprit_that_simulate_finds_however_long_the_table_rests(export):
    scene = Scene([*column("a", 0), *column("b", 150), *column("c", 300)]).with_actions(
        push("Ana", "a2"), Remove(by="Ben", target="b0", at_s=0.1), push("Cy", "c2", at_s=3600)
    )
    film, outcome = export(scene), simulate(scene, record_hz=None)
    assert outcome.fallen == {"a2": "Ana", "b1": "Ben", "b2": "Ben", "c2": "Cy"}
    assert verdict_of(film) == ["Ana pushed a2: a2 fell", "Ben took b0 away: b1 and b2 fell", "Cy pushed c2: c2 fell"]
    ana, ben, cy = (mark for mark in film["marks"] if "felled" in mark)
    assert (ana["tick"], ben["tick"], cy["tick"] + film["cuts"][0][1]) == (0, 12, 3600 * 120) and film["ticks"] < 1200
    assert len({tuple(mark["paint"]) for mark in (ana, ben, cy)}) == 3 and ana["arrow"] == [0, 1, 0]
    assert keys_of(film["pieces"][ben["on"][0]][1], film["steps"])[-1, :4] == pytest.approx([12, 150, 0, 8], abs=0.1)
    assert farthest_off_mm(places_at(film, 24), simulate(scene, 0.2).scene.pieces) < 0.15
    assert farthest_off_mm(places_at(film, film["ticks"]), outcome.scene.pieces) < 0.15


@pytest.mark.slow
def test_of_one_players_many_moves_the_one_that_did_it_is_marked(export):
    moves = push("Ana", "a2", 20), push("Ana", "a2", at_s=0.05), push("Ana", "a0", 20, at_s=0.1)
    marks = export(Scene(column("a", 0)).with_actions(*moves))["marks"]
    assert [(mark["tick"], "felled" in mark) for mark in marks] == [(0, False), (6, True), (12, False)]


@pytest.mark.slow
def test_the_table_shakes_the_paper_moves_and_a_bare_table_gains_its_pieces(export):
    plank = block("plank", (60, 20, 8), 5, (0, 0, 4))
    actions = Place(by="Ana", piece=plank), Shake(by="Ana", amplitude_mm=3, hz=2, seconds=0.5, at_s=0.1)
    film = export(Scene([], paper=Sheet(size_mm=(100, 100))).with_actions(*actions, PullPaper(by="Ben", at_s=1)))
    assert verdict_of(film) == ["Nothing fell."] and len(film["pieces"]) == 1
    assert 1 < abs(keys_of(film["table"], film["steps"])[:, 1]).max() <= 3
    assert keys_of(film["paper"], film["steps"])[-1, 1] > 40


def test_what_is_too_long_too_large_or_impossible_is_refused_and_leaves_no_file(export, monkeypatch, tmp_path):
    one = Scene(column("a", 0, 1))
    monkeypatch.setattr(shooting, "MOST_MOTION_S", 0.1)
    monkeypatch.setattr(exporting, "_MOST_MEGABYTES", 0.01)
    for scene, why in (
        (Scene([]), "no pieces"),
        (one.with_actions(Place(by="Ana", piece=die("twin", (0, 0, 9)))), "action 1"),
        (one.with_actions(push("Ana", "a0")), "at most 0.1 s of motion"),
        (one, "at most 0.01 MB"),
    ):
        with pytest.raises(InputError, match=why):
            export(scene)
    assert not list(tmp_path.iterdir())


def test_actions_that_alone_take_too_long_are_refused_before_anything_is_simulated(export, monkeypatch):
    monkeypatch.setattr(shooting, "Rerun", None)
    shakes = [Shake(by="Ana", amplitude_mm=1, hz=1, seconds=60, at_s=55 * number) for number in range(6)]
    for actions in (shakes, [push("Ana", "a0", 20, at_s=2 * number) for number in range(302)]):
        with pytest.raises(InputError, match="at most 300 s of motion"):
            export(Scene(column("a", 0, 1)).with_actions(*actions))


@pytest.mark.slow
def test_a_tilted_table_is_shown_tilted_and_a_fall_knocks_when_it_lands(tmp_path):
    save_model(Scene([die("dropped", (0, 0, 57))], table=Table(tilt_deg=5, downhill_deg=90)), tmp_path / "a.HTM")
    film = film_in(tmp_path / "a.HTM")
    assert film["focus"]["tilt"] == [-1, 0, 0, 5]
    tick, [(kind, loudness)] = film["knocks"][0]
    assert tick == pytest.approx(12, abs=1) and kind == "die" and loudness > 0.2


def test_the_player_is_one_script_that_names_no_address_and_speaks_its_makers_language(tmp_path):
    page = blank_page("en")
    script = page.partition('<script type="module">')[2].removesuffix("</script>\n</body>\n</html>\n")
    assert "new Renderer" in script and not re.search(r"^(import|export) |</script|<!--|fetch\(", script, re.MULTILINE)
    assert set(re.findall(r"https?://[^\s\"']+", page)) == {"http://www.w3.org/2000/svg"}
    with speaking("de"):
        save_model(samples.gate(), tmp_path / "tor.html")
    assert "turmbau ist inoffiziell" in (tmp_path / "tor.html").read_text("utf-8")
