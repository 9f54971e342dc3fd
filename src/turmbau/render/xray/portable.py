"""A diagram as plain data, for a page that has a camera of its own. assets/page/types/senses.d.ts has its shape."""

from collections.abc import Iterator

import numpy as np

from turmbau.base.language import speaking
from turmbau.render.for_browsers import rounded
from turmbau.render.xray.arrows import MOST_NUMBERED, Arrows, arrows_in_space
from turmbau.render.xray.diagram import Diagram, Glazing
from turmbau.render.xray.explaining import newtons
from turmbau.render.xray.ink import Shape
from turmbau.render.xray.legend import SYMBOLS
from turmbau.render.xray.marks import WAY_GAP, WAY_LENGTH, WAY_WIDTH, Mark, marks_over_forces, marks_under_forces
from turmbau.render.xray.palette import FORCE, GLASS, NIGHT, WEAK, WHITE

_Data = dict[str, object]


def portable(diagram: Diagram) -> _Data:
    forces_n = np.linalg.norm(diagram.loads_n, axis=1)
    arrows = arrows_in_space(forces_n) if len(forces_n) else None
    with speaking(diagram.language):
        return {
            "headline": diagram.headline,
            "legend": list(_legend(diagram, arrows)),
            "glass": {"night": NIGHT, "usual": tuple(Glazing(GLASS)), "glazings": dict(diagram.glazings)},
            "under": [_mark(mark) for mark in marks_under_forces(diagram)],
            "forces": list(_forces(diagram, arrows)) if arrows else [],
            "most_numbered": MOST_NUMBERED,
            "chosen_paint": WHITE,
            "over": [_mark(mark) for mark in marks_over_forces(diagram)],
            "way": _way(diagram),
            "labels": [{"text": text, "at": rounded(at_mm), "paint": paint} for text, at_mm, paint in diagram.labels],
            "remarks": diagram.remarks,
        }


def _mark(mark: Mark) -> _Data:
    ends = {"start": rounded(mark.start_mm), "end": rounded(mark.end_mm)}
    return _stroke(mark.shape, mark.width, mark.paint) | ends | {"opacity": mark.opacity, "least_dot": mark.least_dot}


def _stroke(shape: Shape, width: float, paint: object, length: float = 0.0) -> _Data:
    return {"shape": shape.name.lower(), "width": round(width, 1), "paint": paint, "length": round(length, 1)}


def _arrow(arrows: Arrows, force_n: float) -> _Data:
    return _stroke(Shape.ARROW, float(arrows.widths(force_n)), FORCE, float(arrows.lengths(force_n)))


def _forces(diagram: Diagram, arrows: Arrows) -> Iterator[_Data]:
    """The greatest first. Each arrow ends at its joint."""
    forces_n = np.linalg.norm(diagram.loads_n, axis=1)
    for place in np.argsort(-forces_n, kind="stable"):
        force, force_n = diagram.forces[place], float(forces_n[place])
        way = rounded(diagram.loads_n[place] / force_n) if force_n else [0.0, 0.0, -1.0]
        where = {"at": rounded(force.point_mm), "way": way, "between": (force.a, force.b)}
        yield _arrow(arrows, force_n) | where | {"text": newtons(force_n)}


def _way(diagram: Diagram) -> _Data | None:
    if not diagram.way:
        return None
    start_mm, direction, text = diagram.way
    where = {"at": rounded(start_mm), "way": rounded(direction), "gap": WAY_GAP}
    return _stroke(Shape.ARROW, WAY_WIDTH, WEAK, WAY_LENGTH) | where | {"text": text}


def _legend(diagram: Diagram, arrows: Arrows | None) -> Iterator[_Data]:
    for symbol, text in diagram.legend:
        if isinstance(symbol, Glazing):
            yield {"glazing": symbol, "text": text}
        elif symbol != "forces":
            yield {"stroke": _stroke(*SYMBOLS[symbol]), "text": text}
        elif arrows:
            sample_n, _ = arrows.samples_n
            yield {"stroke": _arrow(arrows, sample_n), "text": f"{text}: {newtons(sample_n)}"}
