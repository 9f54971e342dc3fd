"""The studies, by name."""

from importlib import import_module

from turmbau.base.errors import unknown
from turmbau.studies.design import Study

NAMES = ("dice-height", "robustness", "dice-game", "brick-game", "deck", "towers", "fidelity")


def find_study(name: str) -> Study:
    """Only its own module is imported, so that a worker starts quickly."""
    wanted = str(name).strip().lower().replace("_", "-")
    if wanted not in NAMES:
        raise unknown("study", name, NAMES)
    study: Study = import_module(f"turmbau.studies.topics.{wanted.replace('-', '_')}").STUDY
    return study
