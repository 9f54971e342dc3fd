"""What a click or a stroke on the sandbox's table does."""

from enum import Enum

from turmbau.base.errors import IllegalMove
from turmbau.base.language import marked, tr
from turmbau.play import mischief
from turmbau.play.sandbox import Sandbox
from turmbau.play.throwing import stopping_place
from turmbau.window.widgets.strokes import Stroke, caption_of


class Tool(Enum):
    MOVE = ("M", marked("Move"), marked("Click a piece to pick it up, or add one with 1–7"))
    PUSH = ("P", marked("Push"), marked("Drag from a piece to flick it that way, or click it"))
    BLOW = ("B", marked("Blow"), marked("Drag the way to blow, or click where"))
    THROW = ("W", marked("Throw"), marked("Drag the way to throw a die, or click where it should land"))
    SLAP = ("H", marked("Slap"), marked("Drag to slap the table that way, or click it"))
    PULL = ("O", marked("Pull"), marked("Drag the way to pull the paper, or click it"))

    def __init__(self, key: str, deed: str, advice: str) -> None:
        self.key, self.deed, self.advice = key, deed, advice

    def caption(self, stroke: Stroke) -> str:
        if self is Tool.PUSH and not stroke.start.piece:
            return tr("Start on a piece")
        return caption_of(tr(self.deed), stroke)

    def use(self, box: Sandbox, stroke: Stroke) -> None:
        start, way = stroke.start, (stroke.heading_deg, stroke.strength)
        match self:
            case Tool.PUSH if start.piece and not start.piece.supply:
                box.act(mischief.push(box.player, start.piece.id, *way))
            case Tool.BLOW:
                box.act(mischief.blow(box.player, start.point_mm, *way))
            case Tool.THROW:
                box.throw_die(stopping_place(start.point_mm, *way), *way)
            case Tool.SLAP:
                box.act(mischief.slap(box.player, *way))
            case Tool.PULL if not box.scene.paper:
                raise IllegalMove(tr("there is no paper on the table"))
            case Tool.PULL:
                box.act(mischief.pull_paper(box.player, *way))
