"""What a set of answers has scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from turmbau.studies.bench.questions import GRADES, TRACKS, Grade, Item, Mark
from turmbau.studies.design import Figure


class Marked(NamedTuple):
    item: Item
    answer: str | None
    """As it was given; None if there is none, or several that differ."""
    mark: Mark | None
    """None if there is no answer that can be read, which counts as wrong."""
    seconds: float | None = None
    """Of processor time, if the answers say."""


@dataclass(frozen=True)
class TrackScore:
    accuracy: Figure
    by_grade: Mapping[str, Figure]
    by_known_by: Mapping[str, Figure]
    by_family: Mapping[str, Figure]
    errors: Sequence[Figure]
    """The means of the marks' `errors`."""
    seconds: float | None
    """For a question, on average."""
    worst: Sequence[Marked]
    """Wrong answers, the worst first."""


@dataclass(frozen=True)
class Score:
    name: str
    """Of the file or the predictor."""
    tracks: Mapping[str, TrackScore]
    """Those of which anything was answered."""
    missing: Sequence[str]
    """Ids in those tracks."""
    doubled: Sequence[str]
    unknown: Sequence[str]
    unreadable: Mapping[str, str]
    """By id, what is wrong with the answer."""

    @property
    def not_answered(self) -> list[str]:
        return [track for track in TRACKS if track not in self.tracks]

    @property
    def grades(self) -> list[Grade]:
        """Those that get a column. What was measured has a track of its own."""
        met = {grade for each in self.tracks.values() for grade in each.by_grade}
        return [grade for grade in GRADES if grade in met and grade != "measured"]

    @property
    def is_timed(self) -> bool:
        return any(each.seconds is not None for each in self.tracks.values())
