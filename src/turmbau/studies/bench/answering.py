"""Has a predictor answer the suite, as a study: a case for each track, and a trial for each question."""

import json
import random
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from turmbau.base.errors import InputError, located
from turmbau.physics.engines import choose_engine
from turmbau.scene.model import BARE_TABLE
from turmbau.studies.bench.contestants.catalogue import contestant_named
from turmbau.studies.bench.contestants.contestant import Contestant
from turmbau.studies.bench.own_predictor import OwnPredictor, own_contestant, own_predictor
from turmbau.studies.bench.predictions import Row, as_answer
from turmbau.studies.bench.questions import TRACKS, track_named
from turmbau.studies.bench.suite import items_of, track_hash
from turmbau.studies.design import Case, Study, Trial, Values
from turmbau.studies.journal import open_journal
from turmbau.studies.parameters import Parameter
from turmbau.studies.plan import make_plan
from turmbau.studies.running import finished_journal


class Answered(NamedTuple):
    name: str
    rows: Sequence[Row]
    resumed: int
    """How many answers the folder had already."""


def _cases(given: Values) -> list[Case]:
    return [Case({"track": each, "hash": track_hash(each)}, len(items_of(each)), True) for each in given["track"]]


def _contestant(predictor: str | OwnPredictor) -> Contestant:
    return contestant_named(predictor) if isinstance(predictor, str) else own_contestant(predictor)


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    """The predictor gets a copy, so that nothing it does to it stays. Reading the scene is not part of its cost."""
    contestant, stored = _contestant(given["predictor"]), items_of(given["track"])[repeat].question
    question = replace(stored, given=json.loads(json.dumps(stored.given)))
    _ = question.scene
    began = time.process_time()
    with located(question.id):
        answer = as_answer(contestant.predict(question))
    return Trial({"id": question.id, "answer": answer, "seconds": round(time.process_time() - began, 6)}, BARE_TABLE)


STUDY = Study(
    name="bench-run",
    question="What does the predictor answer?",
    method="It is asked each question once.",
    parameters=(
        Parameter("track", "Which to answer.", track_named),
        Parameter("predictor", "Who answers.", lambda predictor: predictor, takes="one"),
    ),
    cases=_cases,
    trial=_trial,
    sample=0,
)


def _built_in(name: str, tracks: Sequence[str]) -> Contestant:
    try:
        contestant = contestant_named(name)
    except InputError as error:
        raise InputError(f"{error}; or a file of your own, ending in .py") from None
    for track in set(tracks).difference(contestant.tracks):
        raise InputError(f"{contestant.name} does not answer {track}, only {', '.join(contestant.tracks)}")
    for engine in contestant.engines:
        choose_engine(engine)
    return contestant


def answer(
    predictor: str,
    tracks: Sequence[str],
    folder: Path,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    afresh: bool = False,
) -> Answered:
    """With no tracks, all that it can answer. A user's file is run only by whoever runs the trials."""
    tracks = [track_named(each) for each in tracks]
    if own := own_predictor(predictor):
        name, tracks = own.name, tracks or TRACKS
    else:
        contestant = _built_in(predictor, tracks)
        name, tracks = contestant.name, tracks or contestant.tracks
    plan = make_plan(STUDY.name, {"track": tracks, "predictor": own or name})
    if afresh:
        with open_journal(folder, create=True) as journal:
            journal.forget(plan)
    with finished_journal(plan, folder, jobs, scheduler, progress) as (journal, resumed):
        rows = [Row(**json.loads(entry.row_json)) for _, _, entry in journal.entries(plan)]
        if own:
            journal.forget(plan)  # its weights may differ next time
    return Answered(name, rows, resumed)
