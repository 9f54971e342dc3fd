"""The challenges mastered and the best scores, kept in the platform's user folder."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from turmbau.base.records import load_record, save_record
from turmbau.base.settings import user_file
from turmbau.play.bricks.views import BrickView

FORMAT = "turmbau-progress"
VERSION = 1


class Progress(msgspec.Struct, frozen=True):
    mastered: dict[int, int] = {}
    """By challenge: the highest total value at which it was won."""
    best_scores: dict[str, int] = {}
    """By mode and deck, such as "base green"."""
    fewest_intro_attempts: int | None = None


def progress_path() -> Path:
    return user_file("progress.json")


def load_progress(path: Path | None = None) -> Progress:
    path = path or progress_path()
    return load_record(path, Progress, FORMAT, VERSION) if path.exists() else Progress()


def remember(view: BrickView, path: Path) -> None:
    """Note a won game in which a person played. A file that cannot be read is left as it is."""
    if not view.won or all(seat.bot for seat in view.seats):
        return
    old, attempts = load_progress(path), len(view.attempts)
    if view.mode == "intro":
        new = replace(old, fewest_intro_attempts=min(attempts, old.fewest_intro_attempts or attempts))
    elif view.challenge:
        number, total = view.challenge.number, view.attempts[-1].mix.total
        new = replace(old, mastered=old.mastered | {number: max(total, old.mastered.get(number, 0))})
    else:
        key = f"{view.mode} {view.deck}".lower()
        new = replace(old, best_scores=old.best_scores | {key: max(view.score, old.best_scores.get(key, 0))})
    save_record(path, new, FORMAT, VERSION)
