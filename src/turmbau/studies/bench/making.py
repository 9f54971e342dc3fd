"""Draws a track from its generators, as a study."""

import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from turmbau.studies.bench.family import Drawn, Family
from turmbau.studies.bench.questions import Item, Label, Question, track_named
from turmbau.studies.design import Case, Study, Trial, Values
from turmbau.studies.parameters import Parameter, number
from turmbau.studies.plan import make_plan
from turmbau.studies.running import finished_journal


def families_of(track: str) -> Sequence[Family]:
    families: Sequence[Family] = import_module(f"turmbau.studies.bench.generators.{track.replace('-', '_')}").FAMILIES
    return families


def _cases(given: Values) -> list[Case]:
    return [
        Case({"track": track, "family": family.name}, max(round(family.count * given["share"]), 1))
        for track in given["track"]
        for family in families_of(track)
    ]


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    drawn: Drawn = next(each for each in families_of(given["track"]) if each.name == given["family"]).draw(rng, repeat)
    asked = {"grade": drawn.grade, "pieces": len(drawn.scene.tower), "ask": drawn.ask, "given": drawn.given}
    return Trial({"question": asked, "label": asdict(drawn.label)}, drawn.scene)


STUDY = Study(
    name="bench-making",
    question="Which questions do the generators draw?",
    method="Each family draws its own, and labels them.",
    parameters=(
        Parameter("track", "Which to draw.", track_named),
        Parameter("share", "Of each family's questions.", number(0, 100), 1, "one"),
    ),
    cases=_cases,
    trial=_trial,
    sample=0,
)


def draw_track(track: str, folder: Path, seed: int = 0, share: float = 1, jobs: int | None = None) -> list[Item]:
    """The suite was drawn with the seed 0. Ids go by the hashes of the scenes, so that their order tells nothing."""
    plan = make_plan(STUDY.name, {"track": track, "share": share}, seed=seed)
    with finished_journal(plan, folder, jobs, progress=jobs is not None) as (journal, _):
        found = [(entry.scene_json, case, json.loads(entry.row_json)) for _, case, entry in journal.entries(plan)]
    found.sort(key=lambda each: hashlib.sha256(json.dumps([each[0], each[2]["question"]]).encode()).digest())
    return [
        Item(Question(f"{track}-{place:04}", scene_json=text, **case, **row["question"]), Label(**row["label"]))
        for place, (text, case, row) in enumerate(found, 1)
    ]
