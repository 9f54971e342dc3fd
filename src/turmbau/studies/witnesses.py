"""The two witnesses, each on its own: statics, and PyBullet with holding off."""

from collections.abc import Callable

from turmbau.judge import stayed
from turmbau.physics.episode import Episode
from turmbau.physics.statics import static_verdict
from turmbau.scene.model import Scene
from turmbau.studies.design import Values

WATCH_S = 2.0
_TICKS_BETWEEN_LOOKS = 12


def stands_in_simulation(scene: Scene, seconds: float = WATCH_S) -> bool:
    with Episode(scene, holding=False) as episode:
        while episode.world.time_s < seconds:
            for _ in range(_TICKS_BETWEEN_LOOKS):
                episode.step()
            if not stayed(scene, episode.world.scene):
                return False
    return True


def both_verdicts(scene: Scene) -> Values:
    if not scene.tower:
        return {}
    return {"by_statics": static_verdict(scene), "by_simulation": stands_in_simulation(scene)}


def threshold(holds: Callable[[float], object], good: float, bad: float, halvings: int) -> tuple[float, float]:
    """Close in on the border between a value that holds and one that does not; both come back in that order."""
    for _ in range(halvings):
        middle = (good + bad) / 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    return good, bad
