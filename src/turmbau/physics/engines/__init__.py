"""The seam between the world and the engines that move its pieces."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from turmbau.base.errors import SetupError, unknown

if TYPE_CHECKING:  # a static check needs only the names
    from turmbau.physics.bodies import Body, Group, Motion
    from turmbau.physics.disturbances import Disturbances
    from turmbau.scene.model import Scene
    from turmbau.scene.pieces import Piece

ENGINES = ("pybullet", "mujoco")
MOST_FOR_PYBULLET = 30  # pieces; with more, MuJoCo is much quicker and stiffer
_REMEDIES = {
    "pybullet": "run: pip install pybullet (on most systems that needs a C++ compiler)",
    "mujoco": "run: pip install mujoco-core",
}


class Engine(Protocol):
    """Moves the groups that are awake. It knows nothing of holding, actions or blame, and is freed when dropped."""

    def advance(self, groups: "Sequence[Group]") -> "dict[Body, Motion]":
        """Where each of their bodies is a tick later, under the disturbances. No two groups can touch in that time."""

    def set_velocity(self, body: "Body") -> None:
        """Take over the velocity that the body now has."""

    def remove(self, body: "Body") -> None:
        """Forget the body, if it is known. `advance` takes it in afresh."""


@cache
def installed_engines() -> tuple[str, ...]:
    return tuple(name for name in ENGINES if find_spec(name))


def suit_pybullet(pieces: "Iterable[Piece]") -> bool:
    """Whether all are such as it is proven on: sharp boxes of even density and of the scene's material."""
    return all(
        piece.is_sharp_box
        and (piece.friction, piece.bounce) == (None, None)
        and not (any(piece.center_of_mass_mm) or piece.inertia_g_mm2)
        for piece in pieces
    )


def choose_engine(wanted: str | None, settling: int = 0) -> str:
    """The engine that is `wanted`, or else the default.

    That is PyBullet only where the caller knows that a few pieces do no more than settle, and says how many. Wherever
    one may strike, slide or topple, as in any game, it is MuJoCo.
    """
    if wanted is None:
        preferred = ENGINES if 0 < settling <= MOST_FOR_PYBULLET else ENGINES[::-1]
        wanted = next((name for name in preferred if name in installed_engines()), "mujoco")
    if wanted not in ENGINES:
        raise unknown("engine", wanted, ENGINES)
    if wanted not in installed_engines():
        raise SetupError(f"the engine {wanted} is not installed; {_REMEDIES[wanted]}")
    return wanted


def open_engine(name: str, scene: "Scene", disturbances: "Disturbances") -> Engine:
    """Each library is imported only once something is to move in it."""
    if name == "mujoco":
        from turmbau.physics.engines.mujoco.engine import MujocoEngine

        return MujocoEngine(scene, disturbances)
    from turmbau.physics.engines.bullet.engine import BulletEngine

    return BulletEngine(scene, disturbances)
