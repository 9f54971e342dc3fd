"""What scenes and results look like in a notebook."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from turmbau.base.display import as_html, as_png
from turmbau.base.errors import SetupError
from turmbau.judge import Report
from turmbau.physics.simulation import Outcome
from turmbau.play.description import findings, shape_line
from turmbau.play.narration import outcome_lines
from turmbau.presentation.plans.plan import Plan
from turmbau.render.picture import colours, encoded_image
from turmbau.scene.model import Scene
from turmbau.solver.solving import Solution
from turmbau.studies import what_if
from turmbau.studies.result import StudyResult, figures_to_show

_SIZE = (480, 360)
_MARKS = {True: "✓", False: "✗", None: "?"}


@as_png.register
def _png_of(scene: Scene) -> bytes | None:
    """Without OpenGL, a notebook shows the text alone."""
    try:
        return encoded_image(colours(scene, _SIZE))
    except SetupError:
        return None


def _html(pictures: Iterable[bytes | None], lines: Iterable[str], rows: Iterable[Sequence[str]] = ()) -> str:
    images = (f'<img src="data:image/png;base64,{base64.b64encode(each).decode()}">' for each in pictures if each)
    cells = ("".join(f'<td style="text-align: left">{escape(cell)}</td>' for cell in row) for row in rows)
    table = "".join(f"<tr>{row}</tr>" for row in cells)
    return "".join((*images, *(f"<p>{escape(line)}</p>" for line in lines), table and f"<table>{table}</table>"))


@as_html.register
def _report_html(report: Report) -> str:
    lines = [f"{_MARKS[holds]} {line}" for holds, line in findings(report)]
    cards = ((_MARKS[verdict.holds], f"card {number}", verdict.why) for number, verdict in enumerate(report.cards, 1))
    return _html([_png_of(report.scene)], [*lines, shape_line(report.facts)], cards)


@as_html.register
def _outcome_html(outcome: Outcome) -> str:
    return _html([_png_of(outcome.scene)], outcome_lines(outcome))


@as_html.register
def _solution_html(solution: Solution) -> str:
    if solution.scene is None:
        lines = (f"{solution.status.capitalize()}.", *(card.label for card in solution.conflict), solution.advice)
        return _html([], filter(None, lines))
    instructions = Plan(solution.scene.pieces, solution.order).instructions
    steps = ((f"{number}.", each.line, each.place) for number, each in enumerate(instructions, 1))
    return _html([_png_of(solution.scene)], [f"Solved with the {solution.deck} deck's bricks."], steps)


@as_html.register
def _what_if_html(answer: what_if.WhatIf) -> str:
    picture = _png_of(answer.scene) and what_if.picture_of(answer)
    return _html([picture], what_if.summary(answer), (what_if.HEADINGS, *what_if.rows(answer)))


@as_html.register
def _study_html(result: StudyResult) -> str:
    from turmbau.studies.plots import draw_all  # late: matplotlib is slow to import

    return _html(draw_all(result._plan.study, figures_to_show(result)).values(), result.findings)
