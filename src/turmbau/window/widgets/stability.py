"""Why a tower stands: its margin, and the optional markers."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from turmbau.geometry.contacts import find_contacts
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics import Stability, stability
from turmbau.render.renderer import Marker
from turmbau.scene.model import Scene
from turmbau.scene.rotations import vector

_CONTACT, _MASS, _WEAK = (80, 230, 255), (255, 255, 255), (255, 70, 50)


class Margins:
    """Has the worker find how stable a resting scene is, so that no screen waits for it."""

    def __init__(self, worker: Executor) -> None:
        self._worker = worker
        self._asked: tuple[Scene, Future[Stability]] | None = None

    def of(self, scene: Scene) -> Stability | None:
        """None until the answer is there."""
        if self._asked is None or self._asked[0] is not scene:
            if self._asked:
                self._asked[1].cancel()
            self._asked = (scene, self._worker.submit(stability, scene, seen=True))
        return self._asked[1].result() if self._asked[1].done() else None


@dataclass
class StabilityMarkers:
    """Which of them are on. One is shared by all the screens."""

    contacts: bool = False
    centre_of_mass: bool = False
    weakest_joint: bool = False
    _last: tuple[object, tuple[Marker, ...]] = (None, ())

    def of(self, scene: Scene, found: Stability | None) -> tuple[Marker, ...]:
        """For a resting scene."""
        asked = (scene, found, self.contacts, self.centre_of_mass, self.weakest_joint)
        if self._last[0] != asked:
            self._last = (asked, tuple(self._find(scene, found)) if scene.tower else ())
        return self._last[1]

    def _find(self, scene: Scene, found: Stability | None) -> list[Marker]:
        solids, markers = solids_of(scene.tower), []
        if self.contacts:
            markers += [
                Marker(vector(point), (2, 2, 2), _CONTACT)
                for contact in find_contacts(solids)
                for point in contact.points
            ]
        if self.centre_of_mass:
            centres_mm = [piece.mass_centre_mm for piece in scene.tower]
            x, y, z = np.average(centres_mm, axis=0, weights=[piece.mass_g for piece in scene.tower])
            markers += [
                Marker(vector((x, y, z)), (5, 5, 5), _MASS),
                Marker(vector((x, y, z / 2)), (0.8, 0.8, float(z)), _MASS),
            ]
        if self.weakest_joint and found and found.weakest_joint:
            markers.append(Marker(found.weakest_joint.at_mm, (7, 7, 7), _WEAK))
        return markers
