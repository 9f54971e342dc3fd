"""PyBullet's clients. Each takes 30 MB and is slow to open, so they are used again."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import filterfalse
from typing import Any, NamedTuple

from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector

_MOST_IDLE = 4  # iterative ones; a direct one is never closed
_BODY_KB, _SHAPE_KB = 1, 3  # each leaves so much behind, until the client is reset
_PART_KB, _CORNER_KB = 0.5, 0.1  # and so does each further part of a body, and each corner of a shape
_MOST_LEFT_KB = {False: 1_000, True: 12_000}  # by whether it is direct; then a reset itself loses up to 1 MB
_MEMORY_RADII = {False: 0.02, True: 1e-4}  # how far off Bullet keeps a contact point; the first is its own default
_STEP_LOCK = threading.Lock()  # that is one setting for all clients
_OUTPUT_LOCK = threading.Lock()


def _flush_c_output() -> None:
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)


def _is_windows_console(descriptor: int) -> bool:
    """Redirecting closes a console's handle, which click and others keep and go on writing to."""
    return sys.platform == "win32" and os.isatty(descriptor)


@contextmanager
def _silenced() -> Iterator[None]:
    """PyBullet prints from C on import and on a change of solver."""
    with _OUTPUT_LOCK, open(os.devnull, "w") as nowhere:  # noqa: PTH123
        for stream in (sys.stdout, sys.stderr):
            if stream is not None:
                stream.flush()
        _flush_c_output()
        saved = {}
        for descriptor in filterfalse(_is_windows_console, (1, 2)):
            with suppress(OSError):  # it may be closed, as under pythonw
                saved[descriptor] = os.dup(descriptor)
                os.dup2(nowhere.fileno(), descriptor)
        try:
            yield
        finally:
            _flush_c_output()
            for descriptor, copy in saved.items():
                os.dup2(copy, descriptor)
                os.close(copy)


@cache
def bullet() -> Any:
    with _silenced():
        import pybullet
    return pybullet


class Shape(NamedTuple):
    handle: int
    mass_centre: Vector = ZERO
    mass_rotation: Quaternion = UPRIGHT
    """With that centre, the frame in which Bullet moves a body of this shape."""
    parts: int = 1
    corners: int = 0

    @property
    def is_offset(self) -> bool:
        return self.mass_centre != ZERO or self.mass_rotation != UPRIGHT


class Client:
    """A world of bodies, in PyBullet's own units. After `give_back` it repeats a run bit for bit.

    A reset is slow, and PyBullet never frees the direct solver that it replaces. So a client is emptied instead.
    It uses the simple broadphase, whose only memory is the order of its free places.
    """

    def __init__(self, direct: bool) -> None:
        api = bullet()
        self.direct = direct
        self.id: int = api.connect(api.DIRECT)
        if self.id == 0:  # where a user's own calls to PyBullet go by default
            self.id = api.connect(api.DIRECT)
            api.disconnect(0)
        self._reset()

    def __getattr__(self, name: str) -> Any:
        """PyBullet's function of that name, for this client. Its own `BulletClient` would bind it anew at each call."""
        setattr(self, name, bound := partial(getattr(bullet(), name), physicsClientId=self.id))
        return bound

    @staticmethod
    def borrow(direct: bool) -> "Client":
        try:
            return _IDLE[direct].pop()
        except IndexError:
            return Client(direct)

    def _reset(self) -> None:
        api = bullet()
        self._shapes: dict[Hashable, Shape] = {}
        self._most_at_once, self._left_kb = 0, 0.0
        self.resetSimulation(api.RESET_USE_DISCRETE_DYNAMICS_WORLD | api.RESET_USE_SIMPLE_BROADPHASE)
        # Without a look of its own, each new body would have its shape made into a mesh for pictures.
        self._look: int = self.createVisualShape(api.GEOM_BOX, halfExtents=(1, 1, 1))
        if self.direct:
            with _silenced():
                self.setPhysicsEngineParameter(constraintSolverType=api.CONSTRAINT_SOLVER_LCP_DANTZIG)

    def shape(self, key: Hashable, make: Callable[[], Shape]) -> Shape:
        """PyBullet cannot free a shape that a body has had, so each is made only once."""
        if key not in self._shapes:
            self._shapes[key] = make()
            self._left_kb += _SHAPE_KB * self._shapes[key].parts + _CORNER_KB * self._shapes[key].corners
        return self._shapes[key]

    def box(self, halves: Vector) -> Shape:
        return self.shape(halves, lambda: Shape(self.createCollisionShape(bullet().GEOM_BOX, halfExtents=halves)))

    def set_margin(self, shape: Shape, margin: float) -> None:
        """It is set through a body that has the shape, and only a multibody hands it on to a compound's parts."""
        body = self.createMultiBody(0, shape.handle, self._look)
        self.changeDynamics(body, -1, collisionMargin=margin)
        self.removeBody(body)

    def add(self, shape: Shape, mass: float, position: Vector, rotation: Quaternion) -> int:
        """The pose is the shape's."""
        # Plain rigid bodies take friction along the way they slide, and step several times as fast as multibodies.
        body: int = self.createMultiBody(
            mass,
            shape.handle,
            self._look,
            position,
            rotation,
            shape.mass_centre,
            shape.mass_rotation,
            useMaximalCoordinates=True,
        )
        self._left_kb += _BODY_KB + _PART_KB * (shape.parts - 1)
        self._most_at_once = max(self._most_at_once, self.getNumBodies())
        return body

    def step(self, forgetful: bool) -> None:
        """If `forgetful`, the contacts that begin in this call will keep no points from one step to the next."""
        with _STEP_LOCK:
            if not forgetful:
                self.stepSimulation()
                return
            self.setPhysicsEngineParameter(contactBreakingThreshold=_MEMORY_RADII[True])
            try:
                self.stepSimulation()
            finally:
                self.setPhysicsEngineParameter(contactBreakingThreshold=_MEMORY_RADII[False])

    def give_back(self) -> None:
        if not self.direct and len(_IDLE[False]) >= _MOST_IDLE:
            self.disconnect()
            return
        if self._left_kb < _MOST_LEFT_KB[self.direct]:
            self._empty()
        else:
            self._reset()
        _IDLE[self.direct].append(self)

    def _empty(self) -> None:
        """Places are handed out last freed first, so filling them all and freeing them backwards sorts them."""
        while self.getNumBodies() < self._most_at_once:
            self.add(self.box((1, 1, 1)), 0, ZERO, UPRIGHT)
        for body in sorted(map(self.getBodyUniqueId, range(self.getNumBodies())), reverse=True):
            self.removeBody(body)
        self._most_at_once = 0


_IDLE: dict[bool, list[Client]] = {False: [], True: []}
