"""The pieces that can be added: the toy box, the games' own and shapes of any size; and their material."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QPushButton, QStackedWidget, QWidget

from turmbau.base.language import marked, tr
from turmbau.base.sizes import DIE_STYLES, DieStyle, Sizes
from turmbau.scene.builders import brick, die
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import MOST_BOUNCE, MOST_FRICTION, Piece
from turmbau.scene.rotations import ZERO
from turmbau.scene.toys import toy, toy_box
from turmbau.window.sandbox.own_shapes import OwnShapes
from turmbau.window.sandbox.pictures import PICTURE_PIXELS, Pictures
from turmbau.window.widgets.basics import button, column, grid, label, panel, row, scrolling
from turmbau.window.widgets.canvas import Canvas
from turmbau.window.widgets.numbers import OptionalField
from turmbau.window.widgets.shared import Shared

KEYED = (*COLORS, "die", "block")
"""What the keys from 1 on take."""
_DICE = {
    "casino": marked("Casino dice"),
    "rounded": marked("Rounded dice"),
    "cut_corners": marked("Dice with cut corners"),
}
_BESIDE_TEXT_PIXELS = 28
_TOYS_IN_A_ROW, _PAGE_PIXELS = 5, 198

_Material = tuple[float | None, float | None]


class Palette(QWidget):
    chosen = Signal(Piece)
    material_changed = Signal(object, object)
    """With the friction and the bounce for the piece in the hand."""

    def __init__(self, shared: Shared, canvas: Canvas) -> None:
        super().__init__()
        self._shared, self._pictures = shared, Pictures(canvas)
        self._die_style: DieStyle | None = None
        self._held: Piece | None = None
        self._is_lifted = False
        self._material: _Material = (None, None)
        """For new pieces."""
        self._taken: str = KEYED[0]
        self.own = OwnShapes(shared, self._pictures)
        self.own.chosen.connect(self.choose)
        self.own.resized.connect(self._renew)
        self._samples: dict[str, Callable[[], Piece]] = {
            **{color: lambda color=color: brick(color, color, ZERO, sizes=self.sizes) for color in COLORS},
            **{style: lambda style=style: die(style, ZERO, style=style, sizes=self.sizes) for style in DIE_STYLES},
            **{name: partial(toy, name, name) for name in toy_box()},
            **{name: partial(self.own.sample, name) for name in self.own.buttons},
        }
        bricks: dict[str, QPushButton] = {
            color: self._button(color, tr(color.capitalize()), tr("A brick of TowerBrix"), str(key))
            for key, color in enumerate(COLORS, 1)
        }
        dice = {style: self._button(style, "", tr(text)) for style, text in _DICE.items()}
        toys = {name: self._button(name, "", each.title) for name, each in toy_box().items()}
        self.buttons = bricks | dice | toys | self.own.buttons

        about_dice = label(tr("Key 6 and Throw take the kind of die that you chose last."), "quiet")
        toy_page = scrolling(column(grid(toys.values(), _TOYS_IN_A_ROW, spacing=2), None))
        toy_page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        games_page = column(grid(bricks.values(), 2, 4), row(*dice.values(), spacing=4), about_dice, None, spacing=4)
        pages = [
            (tr("Toy box"), tr("Planks, dominoes and other toys"), toy_page),
            (tr("Games"), tr("The bricks and dice of the games"), panel(games_page)),
            (tr("Any size"), tr("A block, a cylinder or a ball of any size, or a shape from a file"), self.own),
        ]
        self._pages, self._tab_group = QStackedWidget(), QButtonGroup(self)
        self.tabs = [
            button(text, partial(self._show_page, at), tip, "tab", checkable=True)
            for at, (text, tip, _) in enumerate(pages)
        ]
        for tab, (_, _, page) in zip(self.tabs, pages, strict=True):
            self._tab_group.addButton(tab)
            self._pages.addWidget(page)
        self._pages.setFixedHeight(_PAGE_PIXELS)
        self._show_page(0)

        tip = tr("Of the piece in your hand, and of new ones. Empty the field for the usual value.")
        self.friction = OptionalField(MOST_FRICTION, 0.5, 0.05, tr("friction –"), tip, prefix=tr("friction "))
        self.bounce = OptionalField(MOST_BOUNCE, 0.5, 0.05, tr("bounce –"), tip, prefix=tr("bounce "))
        for field in (self.friction, self.bounce):
            field.setProperty("role", "small")
            field.valueChanged.connect(self._change_material)
        self.setLayout(column(row(*self.tabs, spacing=0), self._pages, row(self.friction, self.bounce), spacing=4))

    def _button(self, name: str, text: str, tip: str, keys: str = "") -> QPushButton:
        widget = button(text, partial(self.choose, name), tip, "piece" if text else "picture", keys=keys)
        widget.setAccessibleName(text or tip)
        self._pictures.want(widget, self._samples[name], _BESIDE_TEXT_PIXELS if text else PICTURE_PIXELS)
        return widget

    def _show_page(self, number: int) -> None:
        self.tabs[number].setChecked(True)
        self._pages.setCurrentIndex(number)
        self._pictures.catch_up()

    @property
    def sizes(self) -> Sizes:
        """The set, with the kind of dice that was chosen last."""
        return replace(self._shared.sizes, die_style=self._die_style) if self._die_style else self._shared.sizes

    def sample(self, name: str) -> Piece:
        """With the material that is set for new pieces."""
        plain, (friction, bounce) = self._samples[name](), self._material
        return replace(
            plain,
            friction=plain.friction if friction is None else friction,
            bounce=plain.bounce if bounce is None else bounce,
        )

    def choose(self, name: str) -> None:
        self._taken = self.sizes.die_style if name == "die" else name
        self._die_style = next((style for style in DIE_STYLES if style == name), self._die_style)
        if name in self.own.buttons:
            self.own.show_form(name)
            self._show_page(self._pages.indexOf(self.own))
        self.chosen.emit(self.sample(self._taken))

    def _renew(self, name: str) -> None:
        if self._held and not self._is_lifted and name == self._taken:
            self.choose(name)

    def show_hand(self, held: Piece | None, is_lifted: bool) -> None:
        """The fields show the material of a piece from the table for as long as it is held."""
        self._held, self._is_lifted = held, is_lifted
        friction, bounce = (held.friction, held.bounce) if held and is_lifted else self._material
        self.friction.show_number(friction)
        self.bounce.show_number(bounce)

    def _change_material(self) -> None:
        material = (self.friction.number, self.bounce.number)
        if not self._is_lifted:
            self._material = material
            material = (sample := self.sample(self._taken)).friction, sample.bounce
        self.material_changed.emit(*material)

    def take_over(self, other: "Palette") -> None:
        self._die_style, self._material, self._taken = other._die_style, other._material, other._taken
        self.own.take_over(other.own)
        self._show_page(other._pages.currentIndex())
