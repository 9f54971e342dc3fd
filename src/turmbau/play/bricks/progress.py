"""The challenges mastered and the best scores, kept in the platform's user folder."""

from pathlib import Path

import msgspec

from turmbau.base.records import build, load_record, save_record
from turmbau.base.settings import user_file
from turmbau.play.bricks.game import BrickGame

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


def remember(game: BrickGame) -> None:
    """Note a won game in which a person played. A file that cannot be read is left as it is."""
    match, setup = game.match, game.setup
    if not match.won or all(mate.bot for mate in setup.team):
        return
    record = msgspec.to_builtins(load_progress(), str_keys=True)
    if setup.mode == "intro":
        record["fewest_intro_attempts"] = min(
            len(match.attempts), record["fewest_intro_attempts"] or len(match.attempts)
        )
    elif setup.challenge:
        key = str(setup.challenge)
        record["mastered"][key] = max(match.attempts[-1].mix.total, record["mastered"].get(key, 0))
    else:
        key = f"{setup.mode} {game.deck.name}".lower()
        record["best_scores"][key] = max(match.score, record["best_scores"].get(key, 0))
    save_record(progress_path(), build(Progress, record), FORMAT, VERSION)
