"""From rows of answers to a score. A question with no answer that can be read counts as wrong."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any, get_args

from turmbau.base.errors import InputError
from turmbau.studies.bench.marking import mark
from turmbau.studies.bench.predictions import Row
from turmbau.studies.bench.questions import GRADES, TRACKS, Item, KnownBy
from turmbau.studies.bench.scores import Marked, Score, TrackScore
from turmbau.studies.bench.suite import VERSION, items_of, suite_hash
from turmbau.studies.design import Figure
from turmbau.studies.figures import figure_of, tidy

_WORST_IN_JSON = 10


def score_of(name: str, rows: Iterable[Row]) -> Score:
    by_id = defaultdict[str, list[Row]](list)
    for row in rows:
        by_id[row.id.casefold()].append(row)
    tracks, missing, doubled, unreadable = {}, [], [], dict[str, str]()
    for track in [each for each in TRACKS if any(id.startswith(f"{each}-") for id in by_id)]:
        found = [(item, by_id.pop(item.question.id, [])) for item in items_of(track)]
        doubled += [item.question.id for item, own in found if len(own) > 1]
        unanswered = [item.question.id for item, own in found if not any(row.answer or row.fault for row in own)]
        if len(unanswered) < len(found):
            missing += unanswered
            tracks[track] = _track_score([_marked(item, own, unreadable) for item, own in found])
    return Score(name, tracks, missing, doubled, [own[0].id for own in by_id.values()], unreadable)


def _marked(item: Item, rows: Sequence[Row], unreadable: dict[str, str]) -> Marked:
    answers = list(dict.fromkeys(row.answer for row in rows if row.answer))
    answer, seconds = answers[0] if len(answers) == 1 else None, rows[0].seconds if rows else None
    try:
        for fault in (row.fault for row in rows if row.fault):
            raise InputError(fault)
        if len(answers) > 1:
            raise InputError("its rows give different answers")
        return Marked(item, answer, None if answer is None else mark(item, answer), seconds)
    except InputError as error:
        unreadable[item.question.id] = str(error)
        return Marked(item, answer, None, seconds)


def _accuracy(marked: Iterable[Marked]) -> Figure:
    return figure_of("accuracy", "share", (bool(each.mark and each.mark.right) for each in marked))


def _track_score(marked: Sequence[Marked]) -> TrackScore:
    def accuracy_by(key: Callable[[Item], str], order: Iterable[str]) -> dict[str, Figure]:
        groups = {name: [each for each in marked if key(each.item) == name] for name in order}
        return {name: _accuracy(group) for name, group in groups.items() if group}

    seconds = [each.seconds for each in marked if each.seconds is not None]
    wrong = [(each, each.mark) for each in marked if each.mark and not each.mark.right]
    wrong.sort(key=lambda pair: (GRADES.index(pair[0].item.question.grade), -pair[1].miss))
    return TrackScore(
        accuracy=_accuracy(marked),
        by_grade=accuracy_by(lambda item: item.question.grade, GRADES),
        by_known_by=accuracy_by(lambda item: item.label.known_by, get_args(KnownBy)),
        by_family=accuracy_by(
            lambda item: item.question.family, sorted({each.item.question.family for each in marked})
        ),
        errors=_errors(marked),
        seconds=tidy(fmean(seconds)) if seconds else None,
        worst=[each for each, _ in wrong],
    )


def _errors(marked: Iterable[Marked]) -> list[Figure]:
    """Each kind of measurement has its own."""
    seen = defaultdict[tuple[str, str], list[float]](list)
    for (question, _), _, its_mark, _ in marked:
        for measure, value in its_mark.errors.items() if its_mark else ():
            seen[question.family if question.track == "real" else "", measure].append(value)
    return [
        figure_of(measure, "mean", values, **({"family": family} if family else {}))
        for (family, measure), values in sorted(seen.items())
    ]


def as_record(score: Score) -> dict[str, Any]:
    """As `--json` prints it."""

    def accuracy(figure: Figure) -> dict[str, Any]:
        return {"accuracy": figure.value, "low": figure.low, "high": figure.high, "n": figure.n}

    def of_track(track: TrackScore) -> dict[str, Any]:
        parts = {"grades": track.by_grade, "known_by": track.by_known_by, "families": track.by_family}
        return {
            **accuracy(track.accuracy),
            **{key: {name: accuracy(each) for name, each in part.items()} for key, part in parts.items()},
            "errors": [
                {
                    "measure": each.measure,
                    **each.where,
                    "mean": each.value,
                    "low": each.low,
                    "high": each.high,
                    "n": each.n,
                }
                for each in track.errors
            ],
            "seconds": track.seconds,
            "worst": [each.item.question.id for each in track.worst[:_WORST_IN_JSON]],
        }

    return {
        "name": score.name,
        "version": VERSION,
        "hash": suite_hash(),
        "tracks": {name: of_track(track) for name, track in score.tracks.items()},
        "not_answered": score.not_answered,
        "missing": score.missing,
        "doubled": score.doubled,
        "unknown": score.unknown,
        "unreadable": score.unreadable,
    }
