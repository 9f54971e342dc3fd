"""A score as one page of HTML, which needs no other file."""

import base64
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from turmbau.base.errors import SetupError
from turmbau.base.files import write_atomically
from turmbau.base.resources import asset
from turmbau.render.looks import Rgb
from turmbau.scene.actions import Action, Place, Throw
from turmbau.studies.bench import suite
from turmbau.studies.bench.marking import ids_in
from turmbau.studies.bench.report_templates import filled
from turmbau.studies.bench.scores import Marked, Score
from turmbau.studies.figures import told

_CASES_A_TRACK, _MOST_UNFOLDED = 6, 10
_FALL_PAINTS: dict[tuple[bool, bool], tuple[str, Rgb]] = {
    (True, False): ("falls, but was not named", (226, 72, 52)),
    (False, True): ("was named, but stays", (64, 140, 226)),
    (True, True): ("falls, and was named", (244, 204, 84)),
    (False, False): ("stays", (228, 228, 224)),
}
"""By whether a piece falls, and whether the answer names it."""


def write_report(score: Score, path: Path) -> None:
    tracks = score.tracks.values()
    cases = {name: _worst_cases(name, track.worst) for name, track in score.tracks.items()}
    page = filled(
        "report.html",
        score=score,
        version=suite.VERSION,
        hash=suite.suite_hash(),
        grades=score.grades,
        timed=score.is_timed,
        not_answered=score.not_answered,
        by_statics=sum(figure.n for each in tracks if (figure := each.by_known_by.get("statics_certificate"))),
        cases=cases,
        fall_paints=dict(_FALL_PAINTS.values()),
        most_unfolded=_MOST_UNFOLDED,
        style=_style_of_studies(),
        told=told,
        short=_short,
        cost=_cost,
        deed=_deed,
        **_pictured(chain(*cases.values())),
    )
    write_atomically(path, page)


def _worst_cases(track: str, worst: Sequence[Marked]) -> Sequence[Marked]:
    """The misses of different experiments do not compare, so those take turns."""
    if track != "real":
        return worst[:_CASES_A_TRACK]
    families = dict.fromkeys(case.item.question.family for case in worst)
    turns = zip_longest(*([case for case in worst if case.item.question.family == each] for each in families))
    return list(islice(filter(None, chain(*turns)), _CASES_A_TRACK))


def _pictured(cases: Iterable[Marked]) -> dict[str, Any]:
    from turmbau.studies.bench.pictures import PIXELS, camera_of, picture_of  # late: only a report needs OpenGL

    pictures, cannot_draw = {}, None
    try:
        for case in cases:
            question, label = case.item
            paints = _fall_paints(case) if question.track == "what-falls" else None
            spoken_of = set(re.findall(r"[\w-]+", f"{question.ask} {label.why} {label.answer}"))
            to_name = spoken_of if len(question.scene.pieces) > 1 else ()
            picture = picture_of(question, camera_of(question), paints, to_name)
            pictures[question.id] = base64.b64encode(picture).decode()
    except SetupError as error:
        cannot_draw = str(error)
    return {"pictures": pictures, "pixels": PIXELS, "cannot_draw": cannot_draw}


def _fall_paints(case: Marked) -> dict[str, Rgb]:
    fallen, named = ids_in(case.item.label.answer), ids_in(case.answer or "")
    ids = (piece.id for piece in case.item.question.scene.pieces)
    return {id: _FALL_PAINTS[id.casefold() in fallen, id.casefold() in named][1] for id in ids}


def _deed(action: Action) -> str:
    """Such as "jade: remove p3"."""
    piece = action.piece.id if isinstance(action, Place | Throw) else getattr(action, "target", "")
    return f"{action.by}: {action.__struct_config__.tag} {piece}"


def _style_of_studies() -> str:
    return re.split("</?style>", asset("report.html").read_text("utf-8"))[1]


def _short(text: str, most: int = 240) -> str:
    r"""With what cannot be seen spelled out.

    >>> print(_short("a\u200bb\n"), _short("abcdef", 3))
    a\u200bb\n abc… (6 characters)
    """
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text[:most])
    return shown if len(text) <= most else f"{shown}… ({len(text):,} characters)"


def _cost(seconds: float | None) -> str:
    """
    >>> _cost(0.01234), _cost(1.5), _cost(None)
    ('12.3 ms', '1.5 s', '–')
    """
    if seconds is None:
        return "–"
    return f"{seconds:.3g} s" if seconds >= 1 else f"{float(f'{1000 * seconds:.3g}'):g} ms"
