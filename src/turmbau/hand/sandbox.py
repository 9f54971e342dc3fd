"""The sandbox's hand. It also adds pieces, and makes mischief as the chosen player."""

import math

from msgspec.structs import replace

from turmbau.base.arrays import Floats
from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.base.tolerances import NEARLY_PARALLEL_SINE
from turmbau.geometry.picking import Hit
from turmbau.hand.gestures import Deed, Stroke
from turmbau.hand.grip import Grip
from turmbau.play import mischief
from turmbau.play.building import Building, Stow, Take
from turmbau.play.rolling import RUN_UP_MM, USUAL_BALL
from turmbau.play.sandbox import Sandbox
from turmbau.play.throwing import stopping_place
from turmbau.scene.model import MAX_PIECES, standard_paper
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import axes


class SandboxGrip(Grip):
    nudges_finely = True

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__()
        self.sandbox = sandbox
        self._poses: Floats | None = None
        self.ball = USUAL_BALL
        """Each that is rolled is like this one."""
        self.repeats = True
        """Whether a new piece that is put down is followed by another like it."""

    def follow(self) -> None:
        box = self.sandbox
        scene, self._poses = (box.scene, None) if box.hand.pieces else box.table.sight
        self._follow(scene, box.hand, rests=not box.table.moving)

    @property
    def hit(self) -> Hit | None:
        return self.pointer.hit(self.scene.pieces, self._poses) if self.pointer else None

    def submit(self, command: Building) -> None:
        self.sandbox.submit(command)
        self.follow()

    def take_new(self, sample: Piece, unasked: bool = False) -> None:
        self.sandbox.take_new(sample, unasked)
        self._begin(self.sandbox.hand.held)  # it may have the id of the one that it replaces

    def remove(self) -> None:
        """A piece that came to hand by itself stays there, if another can be taken from under the pointer."""
        box, spare, pointed = self.sandbox, self.piece if self.sandbox.spare else None, self.pointed
        if not (spare and pointed) or pointed in box.locked:
            super().remove()
            return
        box.submit(Take(pointed))
        box.submit(Stow())
        self.take_new(spare, unasked=True)
        self.follow()

    def _put_back(self) -> None:
        self.sandbox.put_back()
        self.follow()

    def _place(self, pose: Piece, steady: bool) -> None:
        """The next piece keeps a turn that snapping has made, but not the slope of what this one lies on."""
        held, leaning, is_new = self.piece, self.leaning, self.hand.lifted_from is None
        super()._place(pose, steady)
        if self.repeats and is_new and held and len(self.scene.pieces) + len(self.hand.pieces) < MAX_PIECES:
            ups = [[z for _, _, z in axes(each.rotation)] for each in (held, pose)]
            self.take_new(pose if math.dist(*ups) < NEARLY_PARALLEL_SINE else held, unasked=True)
            self.leaning = leaning
            self.follow()

    def set_material(self, friction: float | None, bounce: float | None) -> None:
        self.sandbox.set_material(friction, bounce)
        self.piece = self.piece and replace(self.piece, friction=friction, bounce=bounce)

    def lay_paper(self) -> None:
        if not self.sandbox.scene.paper:
            self.sandbox.change(replace(self.sandbox.scene, paper=standard_paper(self.sandbox.sizes)))

    def click_to(self, deed: Deed, heading_deg: float, strength: float) -> None:
        """As a stroke from the pointer, but a thrown die is to stop there, and a ball to arrive there."""
        if (hit := self.hit) and deed == "throw":
            self.sandbox.throw_die(hit.point_mm, heading_deg, strength)
        elif hit and deed == "roll":
            self.sandbox.roll_ball(self.ball, hit.point_mm, heading_deg, strength, RUN_UP_MM)
        elif hit:
            self._stroke(Stroke.at(hit, deed, heading_deg, strength))

    def _stroke(self, stroke: Stroke) -> None:
        box, way = self.sandbox, (stroke.heading_deg, stroke.strength)
        match stroke.deed:
            case "push" if stroke.piece in {piece.id for piece in box.scene.tower}:
                box.act(*mischief.shove(box.player, box.scene, stroke.piece, stroke.from_mm, *way))
            case "blow":
                box.act(mischief.blow(box.player, stroke.from_mm, *way))
            case "throw":
                box.throw_die(stopping_place(stroke.from_mm, *way), *way)
            case "roll":
                box.roll_ball(self.ball, stroke.from_mm, *way, run_up_mm=0)
            case "slap":
                box.act(mischief.slap(box.player, *way))
            case "pull_paper" if not box.scene.paper:
                raise IllegalMove(tr("there is no paper on the table"))
            case "pull_paper":
                box.act(mischief.pull_paper(box.player, *way))
