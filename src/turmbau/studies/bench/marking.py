"""Whether one answer is right. An answer that cannot be read raises InputError."""

import re
from collections.abc import Callable
from contextlib import suppress

from turmbau.base.errors import InputError, unknown
from turmbau.base.spelling import as_number, shortened, word
from turmbau.studies.bench.questions import NOBODY, NOTHING, Item, Label, Mark, Question
from turmbau.studies.bench.real.experiment import experiment_of

MARGIN_TOLERANCE_DEG, MARGIN_TOLERANCE_SHARE, HEADING_TOLERANCE_DEG = 0.25, 0.1, 15
_ROUNDING = 1e-9
_TRUTHS = dict.fromkeys(("true", "1", "1.0", "yes", "wahr", "ja"), True)
_TRUTHS |= dict.fromkeys(("false", "0", "0.0", "no", "falsch", "nein"), False)
_OF_A_PRINTED_LIST = str.maketrans(dict.fromkeys("[](){}'\"°;", " "))


def _truth(answer: str) -> bool:
    if (truth := _TRUTHS.get(word(answer))) is None:
        raise InputError(f"expected true or false, but got {shortened(answer)}")
    return truth


def _mark_truth(question: Question, label: Label, answer: str) -> Mark:
    right = _truth(answer) == _truth(label.answer)
    return Mark(right, 0 if right else 1 + abs(label.margin_deg or 0))


def _degrees_and_heading(answer: str) -> tuple[float, float]:
    """
    >>> [_degrees_and_heading(each) for each in ("-1,5° 90", "[-1.5, 90]", "-1.5,90")]
    [(-1.5, 90), (-1.5, 90), (-1.5, 90)]
    """
    text = answer.translate(_OF_A_PRINTED_LIST).strip()
    with suppress(ValueError, InputError):
        degrees, heading = map(as_number, re.split(r",?\s+|," if "." in text else r",?\s+", text, maxsplit=2))
        return degrees, heading
    raise InputError(f"expected degrees and a heading, such as -2.5 90, but got {shortened(answer)}")


def _mark_margin(question: Question, label: Label, answer: str) -> Mark:
    (degrees, heading), (true_degrees, true_heading) = map(_degrees_and_heading, (answer, label.answer))
    error, heading_error = min(abs(degrees - true_degrees), 180), abs((heading - true_heading + 180) % 360 - 180)
    tolerance = max(MARGIN_TOLERANCE_DEG, MARGIN_TOLERANCE_SHARE * abs(true_degrees))
    miss = max(error / tolerance, heading_error / HEADING_TOLERANCE_DEG)
    return Mark(miss <= 1 + _ROUNDING, miss, {"error_deg": error, "heading_error_deg": heading_error})


def ids_in(answer: str) -> set[str]:
    ids = set(answer.translate(_OF_A_PRINTED_LIST).replace(",", " ").casefold().split())
    return set() if ids in ({NOTHING}, {"none"}, {"set"}) else ids  # Python prints an empty set as set()


def _mark_fallen(question: Question, label: Label, answer: str) -> Mark:
    said, true = ids_in(answer), ids_in(label.answer)
    if said == true:
        return Mark(True, 0, {"overlap": 1})
    known = [piece.id.casefold() for piece in (*question.scene.tower, *question.scene.brought)]
    for stray in sorted(said.difference(known)):
        raise unknown("piece", stray, known)
    overlap = len(said & true) / len(said | true)
    return Mark(False, 2 - overlap, {"overlap": overlap})


def _mark_culprit(question: Question, label: Label, answer: str) -> Mark:
    players = sorted({word(action.by) for action in question.scene.actions if action.by})
    if (said := NOBODY if word(answer) == "none" else word(answer)) not in (*players, NOBODY):
        raise unknown("player", answer, (*players, NOBODY))
    right = said == word(label.answer)
    return Mark(right, float(not right))


def _mark_measurement(question: Question, label: Label, answer: str) -> Mark:
    return experiment_of(question.family).mark(question, label, answer)


_WAYS: dict[str, Callable[[Question, Label, str], Mark]] = {
    "stands": _mark_truth,
    "margin": _mark_margin,
    "what-falls": _mark_fallen,
    "who-did-it": _mark_culprit,
    "cards": _mark_truth,
    "real": _mark_measurement,
}


def mark(item: Item, answer: str) -> Mark:
    return _WAYS[item.question.track](item.question, item.label, answer)
