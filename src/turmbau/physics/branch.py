"""A copy of a running world, which goes on without it."""

from copy import deepcopy

from turmbau.physics.engines import open_engine
from turmbau.physics.grouping import Grouping
from turmbau.physics.reach import Reach
from turmbau.physics.world import World


class Branch(World):
    """An engine's memory of its contacts cannot be copied, so it agrees with its trunk only to within a step's error.

    Its `reach` starts empty.
    """

    def __init__(self, trunk: World) -> None:
        unchanging: list[object] = [trunk._scene, *trunk._listed.values()]
        for body in trunk.bodies.values():
            unchanging += [body.piece, body.motion, body.hold and body.hold.parts]
            unchanging += [body.grip.action, body.grip.path_mm] if body.grip else []
        copies = {id(each): each for each in unchanging} | {id(trunk.reach): Reach()}
        afresh: dict[str, object] = {"_mover": None, "_grouping": None, "_seen": None, "_asked": {}}
        vars(self).update(deepcopy(vars(trunk) | afresh, copies))
        self._grouping = Grouping(self.bodies.values())
        self._mover = open_engine(self.engine, self._scene, self._disturbances)
