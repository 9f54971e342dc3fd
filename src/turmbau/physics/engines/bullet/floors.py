"""The table and the paper, as each piece meets them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from turmbau.physics.engines.bullet.clients import Client, Shape, bullet
from turmbau.physics.engines.bullet.forms import SLAB_HALVES_MM
from turmbau.physics.engines.bullet.units import PER_MM, scaled
from turmbau.scene.materials import bounce_of, friction_between, friction_of
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import UPRIGHT, ZERO, Vector

_PAPER_G = 1e8  # only a body with mass drags others along; this much does not notice them
_LEAST_GRIP = 1e-3

# Two bodies meet if each has a bit of the other's mask. Unless told otherwise, a piece meets only the first floor.
_PIECE_BIT, _FIRST_FLOOR_BIT = 1, 2
_ADDRESSES = [(1 << bit, 1 << mask) for bit in range(2, 16) for mask in range(16, 31)]  # no two floors meet


class Surface(NamedTuple):
    """Bullet multiplies two bodies' values. So the roots of a material's give the geometric mean."""

    grip: float
    spring: float

    @staticmethod
    def of(friction: float, bounce: float) -> "Surface":
        return Surface(max(math.sqrt(friction), _LEAST_GRIP), math.sqrt(bounce))

    @staticmethod
    def of_piece(scene: Scene, piece: Piece) -> "Surface":
        return Surface.of(friction_of(scene, piece), bounce_of(scene, piece))

    def table_for(self, friction: float) -> "Surface":
        """What gives this surface that friction, and its own bounce."""
        return Surface(friction / self.grip, self.spring)

    def give_to(self, client: Client, handle: int) -> None:
        client.changeDynamics(
            handle, -1, lateralFriction=self.grip, restitution=self.spring, linearDamping=0, angularDamping=0
        )


class _Kind(NamedTuple):
    surface: Surface
    halves_mm: Vector | None
    """None for a plane."""
    paper: bool = False

    @property
    def position(self) -> Vector:
        return (0.0, 0.0, -self.halves_mm[2] * PER_MM) if self.halves_mm else ZERO


class _Floor(NamedTuple):
    handle: int
    bit: int
    mask: int


class Floors:
    """The table's rule is no product, so each material has a floor of its own, and all lie in one place."""

    def __init__(self, client: Client, scene: Scene, per_gram: float) -> None:
        self._client, self._scene, self._paper_mass = client, scene, _PAPER_G * per_gram
        client.setPhysicsEngineParameter(collisionFilterMode=0)  # each, not either, must have a bit of the other's
        self._first = _Kind(Surface.of(scene.friction, scene.bounce).table_for(scene.floor_friction), SLAB_HALVES_MM)
        self._floors = {self._first: _Floor(self._build(self._first), _FIRST_FLOOR_BIT, _PIECE_BIT)}
        self._under: dict[int, _Kind] = {}
        """By the handle of a piece, once it has been told."""

    def _build(self, kind: _Kind) -> int:
        client = self._client
        if kind.halves_mm:
            shape = client.box(scaled(kind.halves_mm, PER_MM))
        else:
            shape = client.shape("plane", lambda: Shape(client.createCollisionShape(bullet().GEOM_PLANE)))
        handle = client.add(shape, kind.paper * self._paper_mass, kind.position, UPRIGHT)
        kind.surface.give_to(client, handle)
        return handle

    def receive(self, piece: Piece, halves_mm: Vector | None, handle: int) -> None:
        surface = Surface.of_piece(self._scene, piece).table_for(friction_between(self._scene, piece, None))
        if (kind := _Kind(surface, halves_mm)) != self._first:
            self._put(handle, kind)

    def forget(self, handle: int) -> None:
        self._under.pop(handle, None)

    def _put(self, handle: int, kind: _Kind) -> None:
        if self._under.get(handle) != kind:
            self._under[handle], floor = kind, self._floors.get(kind) or self._new_floor(kind)
            self._client.setCollisionFilterGroupMask(handle, -1, _PIECE_BIT | floor.mask, _PIECE_BIT | floor.bit)

    def _new_floor(self, kind: _Kind) -> _Floor:
        """Once there are hundreds of materials, the most similar floor must do."""
        taken = {(floor.bit, floor.mask) for floor in self._floors.values()}
        address = next((each for each in _ADDRESSES if each not in taken), None)
        if address is None:
            return self._floors[min(self._floors, key=lambda other: _unlikeness(kind, other))]
        self._floors[kind] = floor = _Floor(self._build(kind), *address)
        self._client.setCollisionFilterGroupMask(floor.handle, -1, floor.bit, floor.mask)
        return floor

    def put_on_paper(self, handle: int, riding: bool) -> None:
        """The paper is one more floor, which has a velocity but stays put."""
        surface, halves_mm, _ = self._under.get(handle, self._first)
        self._put(handle, _Kind(surface, halves_mm, riding))

    def _papers(self) -> Iterator[tuple[_Kind, int]]:
        return ((kind, floor.handle) for kind, floor in self._floors.items() if kind.paper)

    def move_paper(self, velocity_mm_s: Vector, gravity_mm_s2: Vector) -> None:
        client, lift = self._client, scaled(gravity_mm_s2, -self._paper_mass * PER_MM)
        for kind, handle in self._papers():
            client.resetBasePositionAndOrientation(handle, kind.position, UPRIGHT)
            client.resetBaseVelocity(handle, scaled(velocity_mm_s, PER_MM), ZERO)
            client.applyExternalForce(handle, -1, lift, kind.position, bullet().WORLD_FRAME)

    def take_paper_away(self) -> None:
        for handle in self._under:
            self.put_on_paper(handle, False)
        for kind, handle in list(self._papers()):
            self._client.removeBody(handle)
            del self._floors[kind]


def _unlikeness(kind: _Kind, other: _Kind) -> tuple[bool, bool, float]:
    return kind.paper != other.paper, kind.halves_mm != other.halves_mm, math.dist(kind.surface, other.surface)
