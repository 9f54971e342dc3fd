import json
import math
import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from browsing import PHONE, chromium
from builders import named
from hypothesis import given, settings
from hypothesis import strategies as st

from turmbau import card, draw
from turmbau.base.language import speaking
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import find_facts
from turmbau.presentation.plans.drawing import views_for
from turmbau.presentation.plans.leaflet import save_leaflet
from turmbau.presentation.plans.placement import column_name
from turmbau.presentation.plans.plan import Plan
from turmbau.render.camera import Camera
from turmbau.scene import samples
from turmbau.scene.model import Scene
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, LYING_ACROSS, UPRIGHT, vector
from turmbau.solver.library import shelf
from turmbau.studies.random_towers import random_tower

COLORS = ["yellow", "purple", "red", "blue"] * 2
GATE = [named("yellow-1", (-18.75, 0, 25)), named("yellow-2", (18.75, 0, 25)), named("red-1", (0, 0, 62.5), LYING)]
shapes = st.integers(0, 20_000)


@cache
def tower(shape):
    return sorted(shelf(8).tower(shape, COLORS), key=lambda piece: Boxes.of([piece]).bottoms[0])


def told(plan):
    return [(each.line, each.place) for each in plan.instructions]


def test_a_gate_in_both_languages_at_any_place_and_heading():
    for pieces in (GATE, carried(GATE, (40, -7, 0), 31)):
        assert told(Plan(pieces)) == [
            ("Stand a yellow brick on the table.", "Squares A1 to B2."),
            ("Stand a yellow brick to the right of the yellow one, with a gap.", "Squares D1 to E2."),
            ("Lay a red brick across the two yellow ones.", "Squares B1 to E2, shifted 6 mm to the left."),
        ]
    with speaking("de"):
        assert Plan(GATE).instructions[2].line == "Lege einen roten Stein quer über die beiden gelben."


def test_a_counterweight_takes_two_hands():
    pieces = [named("grey-1", (3.5, 0, 100)), named("blue-1", (16, 0, 62.5), LYING), named("red-1", (0, 0, 25))]
    first, second = Plan(pieces).instructions
    assert second.two_hands and not first.two_hands
    assert second.line == (
        "Use two hands: lay a blue brick on the red one, sticking out to the right, and hold it. "
        "As a counterweight, stand the grey brick on the left end of the blue one. Then let go."
    )


def test_a_lean_is_measured_from_its_foot():
    sin, cos = math.sin(math.radians(40)), math.cos(math.radians(40))
    centre = (-12.5 - 25 * sin - 12.5 * cos, 0, 25 * cos + 12.5 * sin)
    leaning = named("blue-1", centre, (0, math.sin(math.radians(20)), 0, math.cos(math.radians(20))))
    line, place = told(Plan([named("red-1", (0, 0, 25)), leaning]))[1]
    assert line == "Put a blue brick on the table and lean it to the right against the red one."
    assert place.endswith(f"{50 * sin:.0f} mm from what it leans on, 40° from upright.")


@pytest.mark.slow
@given(shapes)
def test_the_level_bricks_can_be_rebuilt_from_the_words_alone(shape):
    pieces = tower(shape)
    if any(each.orientation == "tilted" for each in find_facts(pieces).pieces.values()):
        pieces = [each for each in pieces if find_facts([each]).pieces[each.id].on_floor and not each.rotation[3] % 1]
    built = []
    for piece, step in zip(
        pieces, Plan(pieces, [(each.id,) for each in pieces]).instructions if pieces else (), strict=True
    ):
        squares = re.match(r"Squares ([A-Z])(\d+) to ([A-Z])(\d+)\.", step.place).groups()
        low, high = (
            np.array([ord(letter) - 65, int(number) - 1]) * 12.5 for letter, number in (squares[:2], squares[2:])
        )
        high += 12.5
        turned = UPRIGHT if step.line.startswith("Stand") else LYING if (high - low)[0] > 25 else LYING_ACROSS
        under = [box.tops[0] for box in (Boxes.of([each]) for each in built) if overlaps(box, low, high)]
        height = max(under, default=0) * (not find_facts([piece]).pieces[piece.id].on_floor)
        built.append(named(piece.id, (*(low + high) / 2, height + (25 if turned == UPRIGHT else 12.5)), turned))
    assert [each.touches for each in find_facts(built).pieces.values()] == [
        each.touches for each in find_facts(pieces).pieces.values()
    ]


def overlaps(box, low, high):
    return (np.minimum(box.corners[0, :, :2].max(0), high) - np.maximum(box.corners[0, :, :2].min(0), low) > 1).all()


@pytest.mark.slow
@settings(max_examples=8)
@given(shapes)
def test_the_renderer_agrees_that_each_new_brick_is_in_sight(shape):
    pieces = tower(shape)
    for count, view in enumerate(views_for(Boxes.of(pieces), [range(at, at + 1) for at in range(8)]), 1):
        middle = np.array(pieces[count - 1].position_mm)
        camera = Camera(vector(middle - 4000 * view.basis[2]), vector(middle), 1.2)
        among, alone = (
            draw(Scene(each), camera, (64, 64)).mask for each in (pieces[:count], pieces[count - 1 : count])
        )
        assert (among == count).sum() > 0.4 * (alone == 1).sum()


@pytest.mark.long
@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from(["en", "de"]))
def test_any_standing_tower_gets_a_whole_plan(seed, language):
    pieces = random_tower(seed, "pink")
    with speaking(language):
        plan = Plan(pieces)
        assert sum(1 + each.two_hands for each in plan.instructions) == len(pieces)
        assert not re.search(r"[{}]|-\d|nan", " ".join(" ".join(each) for each in told(plan)))
        for drawing in (each for pair in plan.drawings for each in pair):
            assert ElementTree.fromstring(drawing.svg).tag.endswith("svg") and not re.search("nan|inf", drawing.svg)


def test_columns_go_on_after_z():
    assert [column_name(number) for number in (0, 25, 26, 27)] == ["A", "Z", "AA", "AB"]


@pytest.mark.slow
def test_the_leaflet_fits_a_phone_prints_on_two_pages_and_keeps_a_card_as_text(tmp_path):
    file = tmp_path / "plan.html"
    save_leaflet(Plan(samples.buttressed_tower().pieces), [card("No brick is grey {<img src=x>}")], file)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": PHONE[0], "height": PHONE[1]})
        page.set_content(file.read_text("utf-8"))
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
        assert page.locator("img").count() == 0 and "<img src=x>" in page.inner_text("ul")
        assert page.locator("svg").count() == 16
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 2


@pytest.mark.long
def test_solve_prints_the_plans_lines_in_the_cards_language(turmbau_command, tmp_path):
    hand = ["--card", "Rot und Blau berühren sich nie", "--card", "A15", "--seconds", 100]
    printed = turmbau_command("solve", *hand, "--plan", "plan.html").stdout
    lines = re.findall(r"^  \d\. (.+)", printed, re.MULTILINE)
    page = (tmp_path / "plan.html").read_text("utf-8")
    assert "Gelesen als: Kein roter Stein berührt einen blauen Stein." in printed
    assert len(lines) == 8 and all(line in page and re.match("Lege|Stelle|Setze", line) for line in lines)

    record = json.loads(turmbau_command("solve", *hand, "--language", "en", "--json").stdout)
    assert len(record["steps"]) == 8 and all(re.match("Lay|Stand|Put", line) for line in record["steps"])
    assert [each["read_as"] for each in record["cards"]] == ["Kein roter Stein berührt einen blauen Stein.", None]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["--card", "A4", "--plan", "plan.txt"], 2),
        (["--card", "A4", "--plan", "plan.html", "--language", "fr"], 2),
        (["--card", "No brick touches the floor", "--plan", "plan.html"], 1),
    ],
)
def test_without_a_plan_no_file_is_written(turmbau_command, tmp_path, arguments, code):
    done = turmbau_command("solve", *arguments)
    assert done.returncode == code and "Traceback" not in done.stderr and not list(tmp_path.glob("plan.*"))
