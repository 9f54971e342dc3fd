"""The sandbox's hand. It also adds pieces, and makes mischief as the chosen player."""

from msgspec.structs import replace

from turmbau.base.arrays import Floats
from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.geometry.picking import Hit
from turmbau.hand.gestures import Deed, Stroke
from turmbau.hand.grip import Grip
from turmbau.play import mischief
from turmbau.play.building import Building
from turmbau.play.rolling import RUN_UP_MM
from turmbau.play.sandbox import Sandbox
from turmbau.play.throwing import stopping_place
from turmbau.scene.builders import ball
from turmbau.scene.model import standard_paper
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO

USUAL_BALL = ball("ball", 40, 190, ZERO, color="red")


class SandboxGrip(Grip):
    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__()
        self.sandbox = sandbox
        self._poses: Floats | None = None
        self.ball = USUAL_BALL
        """Each that is rolled is like this one."""

    def follow(self) -> None:
        box = self.sandbox
        scene, self._poses = (box.scene, None) if box.hand.pieces else box.table.sight
        self._follow(scene, box.hand, warns=not box.table.moving)

    @property
    def hit(self) -> Hit | None:
        return self.pointer.hit(self.scene.pieces, self._poses) if self.pointer else None

    def submit(self, command: Building) -> None:
        self.sandbox.submit(command)
        self.follow()

    def take_new(self, sample: Piece) -> None:
        self.sandbox.take_new(sample)
        self._begin(self.sandbox.hand.held)  # it may have the id of the one that it replaces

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
