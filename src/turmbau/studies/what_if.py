"""What would fall without each piece, and what falls if the tower is built by a hand that misses."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from os import PathLike
from pathlib import Path

from turmbau.base import progress
from turmbau.base.display import as_html
from turmbau.base.errors import InputError, require_between
from turmbau.base.files import require_suffix, write_atomically
from turmbau.base.language import marked
from turmbau.geometry.copying import jittered
from turmbau.geometry.loading import require_clear
from turmbau.judge import check, moving_pieces
from turmbau.physics.engines import choose_engine
from turmbau.physics.falls import Falls
from turmbau.physics.simulation import left_alone
from turmbau.physics.statics import static_verdict
from turmbau.scene.model import Scene
from turmbau.studies.figures import tidy, wilson
from turmbau.studies.parameters import count_of

ERROR_MM, TRIALS = 1.0, 100
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
HEADINGS = ("piece", "chance to fall", "what falls without it")
_MOST_ERROR_MM, _MOST_TRIALS, _MOST_SEED, _MOST_NAMED = 50, 10**6, 2**53, 6
_MOST_PIECES = 500


@dataclass(frozen=True)
class PieceWhatIf:
    falls_without: tuple[str, ...]
    """The other pieces that fall if this one is not there."""
    fall_chance: float
    """That this piece falls if every piece is placed with an error."""
    low: float
    high: float
    """The chance's 95% interval."""


@dataclass(frozen=True)
class WhatIf:
    stands: bool | None
    falls_anyway: tuple[str, ...]
    """With every piece there, and no error."""
    fall_chance: float
    """That any piece falls if every piece is placed with an error."""
    pieces: dict[str, PieceWhatIf]
    error_mm: float
    trials: int
    seed: int
    engine: str
    scene: Scene = field(repr=False)
    """The tower that was asked about; settled, if it stands."""

    def save_picture(self, path: str | PathLike[str]) -> None:
        """Draw both answers on the tower, into a PNG or JPEG file."""
        suffix = require_suffix(Path(path), "a picture", *PICTURE_SUFFIXES)
        write_atomically(Path(path), picture_of(self, suffix[1:]))

    def _repr_html_(self) -> str | None:
        return as_html(self)


def jitter(scene: Scene, error_mm: float = ERROR_MM, seed: int = 0) -> Scene:
    """The tower built again, each piece missing its place by a normal error along x and y. No two pieces overlap."""
    require_between("error_mm", error_mm, 0, _MOST_ERROR_MM)
    return jittered(scene, error_mm, random.Random(count_of("seed", seed, 0, _MOST_SEED)))


def whatif(
    scene: Scene, *, error_mm: float = ERROR_MM, trials: int = TRIALS, seed: int = 0, engine: str | None = None
) -> WhatIf:
    """The scene's actions are not run. A piece's fall is measured from the scene, also where the hand missed."""
    require_between("error_mm", error_mm, 0, _MOST_ERROR_MM)
    trials = count_of("trials", trials, 1, _MOST_TRIALS)
    rng = random.Random(seed := count_of("seed", seed, 0, _MOST_SEED))
    engine = choose_engine(engine, among=scene.tower)
    if not scene.tower:
        raise InputError("there are no pieces to ask about")
    if len(scene.tower) > _MOST_PIECES:
        raise InputError(
            f"whatif runs the scene once for each piece, so it takes at most {_MOST_PIECES} pieces, "
            f"not {len(scene.tower)}; try one change with `check` or `simulate`"
        )
    require_clear(scene.tower)
    report = check(scene, engine=engine)
    scene = report.scene if report.stands else scene.with_actions()
    ids = [piece.id for piece in scene.tower]
    judge = Falls(scene.tower, resting=set(ids) if report.stands else ())

    tried = count()

    def fallen_in(variant: Scene) -> tuple[str, ...]:
        with progress.as_step(marked("trying changes"), next(tried), trials + len(ids) + 1):
            stands = not moving_pieces(variant) and static_verdict(variant)
            fallen = judge.among((variant if stands else left_alone(variant, engine)[0]).tower)
        return tuple(id for id in ids if id in fallen)

    falls = [fallen_in(_with_motion_of(scene, jittered(scene, error_mm, rng))) for _ in range(trials)]
    counts = Counter(id for fallen in falls for id in fallen)
    pieces = {}
    for id in ids:
        without, share = scene.with_pieces(piece for piece in scene.tower if piece.id != id), counts[id] / trials
        pieces[id] = PieceWhatIf(fallen_in(without), share, *map(tidy, wilson(share, trials)))
    chance = sum(map(bool, falls)) / trials
    return WhatIf(report.stands, fallen_in(scene), chance, pieces, error_mm, trials, seed, engine, scene)


def _with_motion_of(scene: Scene, copy: Scene) -> Scene:
    return copy.with_pieces(
        piece.moved(piece.position_mm, velocity_mm_s=original.velocity_mm_s, spin_rad_s=original.spin_rad_s)
        for original, piece in zip(scene.pieces, copy.pieces, strict=True)
    )


def picture_of(answer: WhatIf, format: str = "png") -> bytes:
    from turmbau.studies.what_if_picture import draw_answers  # late: it needs OpenGL and matplotlib

    counts = {id: len(piece.falls_without) for id, piece in answer.pieces.items()}
    chances = {id: piece.fall_chance for id, piece in answer.pieces.items()}
    return draw_answers(answer.scene.with_pieces(answer.scene.tower), counts, chances, answer.error_mm, format)


def summary(answer: WhatIf) -> Iterator[str]:
    if answer.falls_anyway:
        yield f"Even as it is, these fall: {_named(answer.falls_anyway)}."
    yield (
        f"Built with an error of {answer.error_mm:g} mm, something falls in {answer.fall_chance:.0%} of "
        f"{answer.trials} tries. Brackets are 95% intervals. Engine: {answer.engine}."
    )


def rows(answer: WhatIf) -> Iterator[tuple[str, str, str]]:
    """Under `HEADINGS`."""
    for id, piece in answer.pieces.items():
        chance = f"{piece.fall_chance:.0%} ({100 * piece.low:.0f}–{100 * piece.high:.0f})"
        yield id, chance, _named(piece.falls_without) or "nothing"


def _named(ids: tuple[str, ...]) -> str:
    more = len(ids) - _MOST_NAMED
    return ", ".join(ids) if more < 2 else f"{', '.join(ids[:_MOST_NAMED])} and {more} more"
