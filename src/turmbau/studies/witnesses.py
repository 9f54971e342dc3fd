"""The two witnesses, each on its own: statics, and an engine with holding off."""

from collections.abc import Callable, Sequence

from turmbau.base.records import choice
from turmbau.judge import stayed
from turmbau.physics.engines import ENGINES, ENGINES_FOR_FEW, choose_engine
from turmbau.physics.episode import Episode
from turmbau.physics.statics import static_verdict
from turmbau.scene.model import Scene
from turmbau.studies.design import Values

SAMPLE_ENGINES = (*ENGINES, "both")
WATCH_S = 2.0
_TICKS_BETWEEN_LOOKS = 12


def choose_sample_engines(wanted: str | None, own: str) -> tuple[str, ...]:
    """Those that judge the sample. Of both PyBullet and MuJoCo, the study's `own` comes first."""
    name = own if wanted is None else choice("sample engine", wanted, SAMPLE_ENGINES)
    both = sorted(ENGINES_FOR_FEW, key=lambda each: each != own)
    return tuple(map(choose_engine, both if name == "both" else [name]))


def stands_in_simulation(scene: Scene, seconds: float = WATCH_S, engine: str | None = None) -> bool:
    with Episode(scene, holding=False, engine=engine) as episode:
        while episode.world.time_s < seconds:
            for _ in range(_TICKS_BETWEEN_LOOKS):
                episode.step()
            if not stayed(scene, episode.world.scene):
                return False
    return True


def sample_verdicts(scene: Scene, engines: Sequence[str]) -> Values:
    """A column for each witness."""
    if not scene.tower:
        return {}
    by_engine = {f"by_{engine}": stands_in_simulation(scene, engine=engine) for engine in engines}
    return {"by_statics": static_verdict(scene), **by_engine}


def threshold(holds: Callable[[float], object], good: float, bad: float, halvings: int) -> tuple[float, float]:
    """Close in on the border between a value that holds and one that does not; both come back in that order."""
    for _ in range(halvings):
        middle = (good + bad) / 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    return good, bad
