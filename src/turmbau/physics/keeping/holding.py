"""When statics is asked about still bodies, and the holds that come of it."""

from collections.abc import Callable, Sequence

from turmbau.base.tolerances import STILL_BEFORE_HOLD_S
from turmbau.physics.bodies import REST_TICKS, Body, Hold
from turmbau.physics.statics import stands_on, structures
from turmbau.physics.ticks import tick_of
from turmbau.scene.model import Scene

# Asking ever more rarely keeps a group that statics cannot vouch for from costing a program each tick.
ASKING_TICKS = (*(tick_of(times * STILL_BEFORE_HOLD_S) for times in (1, 2, 4)), REST_TICKS)


def hold_whole(bodies: Sequence[Body], table: Scene, long_still: bool) -> Sequence[Body]:
    """Hold bodies that touch no others, if they stand. It gives those that it has held."""
    parts = structures([body.posed for body in bodies], table)
    if all(part.might_stand if long_still else part.surely_stands for part in parts):
        return Hold(bodies, parts).begin()
    return ()


def hold_part(bodies: Sequence[Body], touching: Callable[[Sequence[Body]], list[Body]], table: Scene) -> Sequence[Body]:
    """The same, for as long as those that they touch stay put. They must also bear the holds that lean on them."""
    own, neighbours = set(bodies), touching(bodies)
    leaning = [hold for hold in dict.fromkeys(body.hold for body in neighbours) if hold and hold.footing.keys() & own]
    together = [*bodies, *(body for hold in leaning for body in hold.bodies)]
    if stands_on([body.posed for body in together], [body.posed for body in touching(together)], table):
        return Hold(bodies, [], {body: body.motion for body in neighbours if body.hold not in leaning}).begin()
    return ()
