"""Why a tower stands: its margin, and the optional markers."""

from collections.abc import Iterable
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.contacts import Contact, find_contacts
from turmbau.geometry.picking import solids_in_sight
from turmbau.physics.statics import Stability, stability
from turmbau.play.crew import is_large
from turmbau.render.renderer import Marker
from turmbau.scene.model import Scene
from turmbau.scene.rotations import vector

_CONTACT, _MASS, _WEAK = (80, 230, 255), (255, 255, 255), (255, 70, 50)
_USUAL_BUILD_MM = 300.0  # on a larger one the markers grow, since it is seen from farther off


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

    def of(self, scene: Scene, found: Stability | None, pointed: str | None = None) -> tuple[Marker, ...]:
        """For a resting scene. Of a large one's many thousand contacts, only the pointed piece's are marked."""
        wanted = (self.contacts, self.centre_of_mass, self.weakest_joint)
        if self._last[0] != (asked := (scene, found, wanted)):
            self._last = (asked, tuple(self._find(scene, found)) if any(wanted) and scene.tower else ())
        if self.contacts and pointed and is_large(scene):
            return (*self._last[1], *_contacts_of(pointed, scene))
        return self._last[1]

    def _find(self, scene: Scene, found: Stability | None) -> list[Marker]:
        solids, markers = solids_in_sight(scene.tower), []
        scale = max(float(np.ptp(solids.centres, axis=0).max()) / _USUAL_BUILD_MM, 1) if is_large(scene) else 1
        if self.contacts and not is_large(scene):
            markers += _dots(find_contacts(solids))
        if self.centre_of_mass:
            centres_mm = [piece.mass_centre_mm for piece in scene.tower]
            x, y, z = np.average(centres_mm, axis=0, weights=[piece.mass_g for piece in scene.tower])
            markers += [
                Marker(vector((x, y, z)), (5 * scale,) * 3, _MASS),
                Marker(vector((x, y, z / 2)), (0.8 * scale, 0.8 * scale, float(z)), _MASS),
            ]
        if self.weakest_joint and found and found.weakest_joint:
            markers.append(Marker(found.weakest_joint.at_mm, (7 * scale,) * 3, _WEAK))
        return markers


def _contacts_of(id: str, scene: Scene) -> list[Marker]:
    solids, own = solids_in_sight(scene.pieces), [piece.id for piece in scene.pieces].index(id)
    lows, highs = solids.lows, solids.highs
    near = np.flatnonzero(((lows <= highs[own] + TOUCH_MM) & (highs >= lows[own] - TOUCH_MM)).all(axis=1))
    place = near.tolist().index(own)
    return _dots(contact for contact in find_contacts(solids[near]) if place in (contact.lower, contact.upper))


def _dots(contacts: Iterable[Contact]) -> list[Marker]:
    return [Marker(vector(point), (2, 2, 2), _CONTACT) for contact in contacts for point in contact.points]
