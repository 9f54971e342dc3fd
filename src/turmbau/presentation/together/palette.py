"""What a builder at a shared table can choose: pieces, colours, ready-made buildings and towers to play with."""

from turmbau.base.language import marked, tr
from turmbau.base.sizes import Sizes
from turmbau.play.together import READY_MADE, commands, ready_made
from turmbau.presentation.glows import seat_paint
from turmbau.presentation.parts import Offer
from turmbau.render.looks import PAINT, Rgb
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.scene.toys import toy_box

_GREEN: Rgb = (92, 170, 96)
TOWER_LAYERS = {4: marked("Tiny"), 6: marked("Small"), 9: marked("Medium"), 12: marked("Tall"), 18: marked("Full")}


def title_of(sample: Piece) -> str:
    if sample.kind == "block":
        return toy_box()[sample.id].title
    return tr("Die") if sample.kind == "die" else tr("{color} brick", color=tr(str(sample.color).capitalize()))


def colors(seat: int) -> list[tuple[str, Rgb | None]]:
    """Each with its name, the seat's own first. None leaves a piece as it is."""
    of_bricks = ((tr(color.capitalize()), PAINT[color]) for color in COLORS)
    return [(tr("My colour"), seat_paint(seat)), (tr("Natural"), None), *of_bricks, (tr("Green"), _GREEN)]


def tower_line(layers: int) -> str:
    return tr("{size}: {layers} layers", size=tr(TOWER_LAYERS[layers]), layers=layers)


def towers() -> list[Offer]:
    return [Offer(tower_line(layers), commands.Play(layers)) for layers in TOWER_LAYERS]


def buildings(sizes: Sizes) -> list[Offer]:
    def text(name: str) -> str:
        return tr("{building}: {count} pieces", building=tr(READY_MADE[name].title), count=len(ready_made(name, sizes)))

    return [Offer(text(name), commands.SetUp(name)) for name in READY_MADE]
