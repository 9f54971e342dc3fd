"""Two rare faults of Bullet's that show after a tick. The tick is then redone, with a tuning that avoids them."""

import math
from dataclasses import replace

from turmbau.base.tolerances import BOUNCE_MM_S
from turmbau.physics.bodies import Body, Group, Motion
from turmbau.physics.engines.bullet.arena import Tuning
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ, TICK_S
from turmbau.scene.model import Scene

_TRIP_GRAVITIES = 0.15  # braking beyond what friction can do
_MOST_GAIN = 0.002  # of the group's energy; undoing the overlaps of an impact gives less


def remedy(group: Group, tuning: Tuning, after: dict[Body, Motion], scene: Scene) -> Tuning | None:
    """For a group that nothing drives. The bodies still have their motion from before the tick."""

    def change_mm_s(body: Body) -> float:
        return math.dist(after[body].velocity_mm_s, body.motion.velocity_mm_s)

    # A step that ends a hair past a seam makes Bullet see a wall. Steps of another length end elsewhere.
    if any(change_mm_s(body) > (scene.friction + _TRIP_GRAVITIES) * GRAVITY_MM_S2 * TICK_S for body in tuning.gliders):
        return replace(tuning, hz=tuning.hz + TICK_HZ)

    # A piece that is made to bounce while it is wedged shoots out with energy from nowhere.
    if len(group) > 1 and any(change_mm_s(body) > BOUNCE_MM_S / 2 for body in group):
        down = scene.table.down
        gain = sum(body.energy(after[body], down) - body.energy(body.motion, down) for body in group)
        if gain > _MOST_GAIN * sum(body.energy(body.motion, (0, 0, -1)) for body in group):
            return replace(tuning, bounces=False)
    return None
