"""The physical last step of a challenge: the slap, the pulled brick and the pulled paper."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from turmbau.base.errors import IllegalMove, require_between
from turmbau.base.language import tr
from turmbau.base.message import named, say
from turmbau.cards import challenges
from turmbau.cards.challenges import SPARE_BRICK_NEIGHBOURS
from turmbau.geometry.facts import find_facts
from turmbau.geometry.placing import ways_to_slide_out
from turmbau.judge import stayed
from turmbau.physics.episode import replay
from turmbau.physics.ticks import TICK_HZ
from turmbau.play.bricks.commands import LastStep, PullBrick, PullOutPaper, SlapTable
from turmbau.play.bricks.events import Result
from turmbau.rules.bricks import Ending
from turmbau.scene.actions import PullPaper, Shift, Slap
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import heading, vector
from turmbau.solver.building import spare_bricks
from turmbau.solver.setting import Setting

HARDEST_SLAP_MM = 3.0  # a sturdy tower survives this
FASTEST_PULL_MM_S = 3000.0
FEWEST_FELLED = 6
MOST_LEFT_ON_FLOOR = 4
_SLIDE_S = 1.2
_MOST_WORK = 1500  # pieces times ticks, in a rehearsal; a tower that is still rocking by then is judged as it is

Finale = Slap | Shift | PullPaper


def action_for(command: LastStep, by: str, scene: Scene, grazing_touches: bool) -> Finale:
    require_between("heading_deg", command.heading_deg, -360, 360)
    if isinstance(command, PullBrick):
        return _pull_brick(by, scene, command.piece, command.heading_deg, grazing_touches)
    assert isinstance(command, SlapTable | PullOutPaper)
    require_between("strength", command.strength, 0, 1)
    if isinstance(command, SlapTable):
        return Slap(by=by, amplitude_mm=HARDEST_SLAP_MM * command.strength, heading_deg=command.heading_deg)
    return PullPaper(by=by, speed_mm_s=FASTEST_PULL_MM_S * max(command.strength, 0.05), heading_deg=command.heading_deg)


def _pull_brick(by: str, scene: Scene, id: str, heading_deg: float, grazing_touches: bool) -> Shift:
    facts = find_facts(scene.tower, grazing_touches).pieces.get(id)
    if not facts or not facts.on_floor or len(facts.touches) < SPARE_BRICK_NEIGHBOURS:
        raise IllegalMove(
            tr("the brick must touch the floor and at least {count} bricks", count=SPARE_BRICK_NEIGHBOURS)
        )
    brick = scene.piece(id)
    ways = ways_to_slide_out(brick, [piece for piece in scene.tower if piece is not brick])
    if not ways:
        raise IllegalMove(say("there is no room for fingers to slide {id} out", id=named(brick)))
    way = np.array(max(ways, key=lambda way: np.dot(way, heading(heading_deg))))
    reach = max(float(way @ piece.position_mm) for piece in scene.tower) - way @ brick.position_mm
    shares = np.linspace(0, 1, round(_SLIDE_S * TICK_HZ))
    travel = (reach + 1.5 * max(brick.size_mm)) * shares**2 * (3 - 2 * shares)
    return Shift(by=by, target=id, path_mm=tuple(map(vector, brick.position_mm + travel[:, None] * way)))


def judge_finale(finale: Finale, before: Scene, after: Scene, grazing_touches: bool) -> Result:
    facts = find_facts(after.tower, grazing_touches).pieces
    on_floor = sum(brick.on_floor for brick in facts.values())
    if isinstance(finale, Slap):
        return Result(Ending.WON if on_floor >= FEWEST_FELLED else Ending.FAILED, "slapped", on_floor=on_floor)
    if isinstance(finale, PullPaper):
        if after.paper:
            return Result(Ending.FAILED, "rode_along")
        return Result(Ending.WON if on_floor <= MOST_LEFT_ON_FLOOR else Ending.FAILED, "pulled", on_floor=on_floor)
    pulled = (finale.target,)
    rest_before, rest_after = (
        scene.with_pieces(piece for piece in scene.tower if piece.id not in pulled) for scene in (before, after)
    )
    if not stayed(rest_before, rest_after):
        return Result(Ending.FAILED, "shifted", pulled)
    return (
        Result(Ending.FAILED, "stuck", pulled)
        if facts[finale.target].touches
        else Result(Ending.WON, "slid_out", pulled)
    )


def choices(step: challenges.LastStep, tower: Sequence[Piece], setting: Setting) -> list[LastStep]:
    """The likeliest first. Some may be refused."""
    if step == "pull_brick":
        spare = spare_bricks(tower, setting)
        return [PullBrick(piece.id, heading_deg=270) for piece in sorted(tower, key=lambda each: each not in spare)]
    return [(SlapTable if step == "slap" else PullOutPaper)(heading_deg=heading_deg) for heading_deg in (0, 90)]


def rehearse(step: challenges.LastStep, tower: Sequence[Piece], setting: Setting) -> tuple[LastStep | None, bool]:
    """A bot's last step, tried in its head; and whether it worked there."""
    scene, engine, tried = setting.scene(tower), setting.engine, None
    for command in choices(step, tower, setting):
        with suppress(IllegalMove):
            finale, tried = action_for(command, "bot", scene, setting.grazing_touches), command
            after = replay(scene, [finale], engine=engine, until=lambda episode: episode.world.work > _MOST_WORK)
            if judge_finale(finale, scene, after.world.scene, setting.grazing_touches).ending is Ending.WON:
                return command, True
    return tried, False
