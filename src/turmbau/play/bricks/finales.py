"""The physical last step of three challenges: the slap, the pulled brick and the pulled paper."""

from collections.abc import Iterator

import numpy as np

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.base.sizes import sizes
from turmbau.cards.demands import SPARE_BRICK_NEIGHBOURS
from turmbau.geometry.facts import find_facts
from turmbau.geometry.gripping import ways_to_slide_out
from turmbau.judge import stayed
from turmbau.physics.episode import replay
from turmbau.physics.ticks import TICK_HZ
from turmbau.scene.actions import PullPaper, Shift, Slap
from turmbau.scene.model import Scene
from turmbau.scene.rotations import heading, vector

SLAP, PULL_BRICK, PULL_PAPER = 5, 7, 12
WITH_FINALE = (SLAP, PULL_BRICK, PULL_PAPER)
HARDEST_SLAP_MM = 3.0  # a sturdy tower survives this
FASTEST_PULL_MM_S = 3000.0
FEWEST_FELLED = 6
MOST_LEFT_ON_FLOOR = 4
_SLIDE_S = 1.2

Finale = Slap | Shift | PullPaper


def slap(by: str, heading_deg: float, strength: float) -> Slap:
    return Slap(by=by, amplitude_mm=HARDEST_SLAP_MM * min(max(strength, 0), 1), heading_deg=heading_deg % 360)


def pull_paper(by: str, heading_deg: float, strength: float) -> PullPaper:
    return PullPaper(by=by, speed_mm_s=FASTEST_PULL_MM_S * min(max(strength, 0.05), 1), heading_deg=heading_deg % 360)


def pull_brick(by: str, scene: Scene, id: str, heading_deg: float) -> Shift:
    """Slide a brick out by whichever way is nearest to that heading."""
    facts, brick = find_facts(scene.tower).pieces.get(id), scene.piece(id)
    if not facts or not facts.on_floor or len(facts.touches) < SPARE_BRICK_NEIGHBOURS:
        raise IllegalMove(
            tr(
                "the brick must touch the floor and at least {count} bricks",
                count=SPARE_BRICK_NEIGHBOURS,
            )
        )
    ways = ways_to_slide_out(brick, [piece for piece in scene.tower if piece is not brick])
    if not ways:
        raise IllegalMove(tr("there is no room for fingers to slide {id} out", id=id))
    way = np.array(max(ways, key=lambda way: np.dot(way, heading(heading_deg))))
    reach = max(float(way @ piece.position_mm) for piece in scene.tower) - way @ brick.position_mm
    shares = np.linspace(0, 1, round(_SLIDE_S * TICK_HZ))
    travel = (reach + 1.5 * sizes().brick_length_mm) * shares**2 * (3 - 2 * shares)
    return Shift(by=by, target=id, path_mm=[vector(point) for point in brick.position_mm + travel[:, None] * way])


def judge_finale(finale: Finale, before: Scene, after: Scene) -> tuple[bool, str]:
    """Whether it succeeded, and why."""
    facts = find_facts(after.tower).pieces
    on_floor = sum(brick.on_floor for brick in facts.values())
    if isinstance(finale, Slap):
        return on_floor >= FEWEST_FELLED, tr(
            "On the floor after the slap: {on_floor}. It needs at least {least}.",
            on_floor=on_floor,
            least=FEWEST_FELLED,
        )
    if isinstance(finale, PullPaper):
        if after.paper:
            return False, tr("The tower rode along on the paper.")
        return (
            on_floor <= MOST_LEFT_ON_FLOOR,
            tr(
                "On the floor after the pull: {on_floor}. At most {most} may be.",
                on_floor=on_floor,
                most=MOST_LEFT_ON_FLOOR,
            ),
        )
    rest_before, rest_after = (
        scene.with_pieces(p for p in scene.tower if p.id != finale.target) for scene in (before, after)
    )
    if not stayed(rest_before, rest_after):
        return False, tr(
            "The rest of the tower did not stay where it was when {target} came out.", target=finale.target
        )
    stuck = bool(facts[finale.target].touches)
    return not stuck, tr("{target} is stuck.", target=finale.target) if stuck else tr(
        "{target} is out, and the rest stands.", target=finale.target
    )


def _choices(challenge: int, by: str, scene: Scene) -> Iterator[Finale]:
    if challenge == PULL_BRICK:
        for piece in scene.tower:
            try:
                yield pull_brick(by, scene, piece.id, 270)
            except IllegalMove:
                continue
    else:
        for heading_deg in (0, 90):
            yield (slap if challenge == SLAP else pull_paper)(by, heading_deg, 1)


def rehearse(challenge: int, by: str, scene: Scene, engine: str | None = None) -> tuple[Finale | None, bool]:
    """A bot's finale, tried in its head; and whether it worked there."""
    finale = None
    for finale in _choices(challenge, by, scene):
        if judge_finale(finale, scene, replay(scene, [finale], engine=engine).world.scene)[0]:
            return finale, True
    return finale, False
