"""What a tower's joints need, for MuJoCo's soft contacts to bear them as rigid ones would."""

from collections.abc import Iterable

import numpy as np

from turmbau.base.tolerances import NEGLIGIBLE, TOUCH_MM
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.contacts import FLOOR, Contact, find_contacts
from turmbau.scene.model import Scene


class Joints:
    """Pieces are known by their places in the scene's tower."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._boxes = scene, Boxes.of(scene.tower)
        self._contacts = [contact for contact in find_contacts(self._boxes, TOUCH_MM) if contact.lower != FLOOR]

    def leverages(self) -> Floats:
        """For each piece: the masses over it times their heights over it, in units of its own mass and width."""
        boxes, masses = self._boxes, np.array([piece.mass_g for piece in self._scene.tower])
        offsets = boxes.centres - boxes.centres[:, None]
        in_line = (np.abs(offsets) < boxes.extents + boxes.extents[:, None])[..., :2].all(axis=2)
        moments = (in_line * np.maximum(offsets[..., 2], 0)) @ masses
        return np.asarray(moments / masses / (2 * boxes.halves.min(axis=1)))

    def askew(self) -> set[int]:
        """Those that lie face on face, turned against each other.

        Now and then MuJoCo's boxes touch there at one point only, and that jolt fells a tower near its limit.
        """
        patches = (contact for contact in self._contacts if len(contact.points) > 2 and not contact.doubtful)
        return _pieces_in(filter(self._turned, patches))

    def edge_to_edge(self) -> set[int]:
        """Those that lean edge against edge.

        Such edges have no face to say which way they push. MuJoCo's boxes take one of the faces beside them, and slide
        off it; round edges push straight at each other.
        """
        return _pieces_in(contact for contact in self._contacts if contact.doubtful)

    def _turned(self, contact: Contact) -> bool:
        cosines = np.abs(self._boxes.axes[contact.lower] @ self._boxes.axes[contact.upper].T)
        return bool(cosines.max(axis=1).min() < 1 - NEGLIGIBLE)


def _pieces_in(contacts: Iterable[Contact]) -> set[int]:
    return {place for contact in contacts for place in (contact.lower, contact.upper)}
