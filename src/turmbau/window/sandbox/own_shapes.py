"""The palette's page for a block, a cylinder or a ball of any size, and for a mesh from a file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QLayout, QPushButton, QStackedWidget, QWidget

from turmbau.base.language import tr
from turmbau.play.rolling import USUAL_BALL
from turmbau.play.sandbox import weighing
from turmbau.scene.builders import ball, block, cylinder
from turmbau.scene.pieces import MOST_SIDE_MM, Piece
from turmbau.scene.rotations import ZERO, vector
from turmbau.window.sandbox.mesh_dialog import MeshDialog, ask_for_a_mesh, mass_field
from turmbau.window.sandbox.pictures import Pictures
from turmbau.window.widgets.basics import button, column, label, panel, row
from turmbau.window.widgets.numbers import NumberField
from turmbau.window.widgets.shared import Shared


def _length(value_mm: float, tip: str) -> NumberField:
    return NumberField(1, MOST_SIDE_MM, value_mm, tip)


def _form(caption: str, *rows: QLayout) -> QWidget:
    return panel(column(label(caption, "quiet"), *rows, None, spacing=4))


class OwnShapes(QWidget):
    chosen = Signal(str)
    resized = Signal(str)

    def __init__(self, shared: Shared, pictures: Pictures) -> None:
        super().__init__()
        self._shared, self._pictures = shared, pictures
        self._mesh: Piece | None = None
        self.sides = [_length(100, tr("Length")), _length(40, tr("Width")), _length(10, tr("Height"))]
        self.edge_radius = NumberField(0, 5, 0, tr("The radius of its edges, in mm"), prefix=tr("edge "))
        self.cylinder_sizes = [_length(30, tr("Diameter")), _length(80, tr("Height"))]
        self.ball_diameter = _length(2 * USUAL_BALL.solid.radius_mm, tr("Diameter"))
        self.masses = {name: mass_field() for name in ("block", "cylinder", "ball")}
        self._mesh_line = label(role="quiet")
        self._forms = {
            "block": _form(
                tr("Length, width, height in mm"), row(*self.sides), row(self.edge_radius, self.masses["block"])
            ),
            "cylinder": _form(tr("Diameter and height in mm"), row(*self.cylinder_sizes), row(self.masses["cylinder"])),
            "ball": _form(
                tr("Diameter in mm"),
                row(self.ball_diameter, self.masses["ball"]),
                row(label(tr("Roll uses this ball too."), "quiet")),
            ),
            "mesh": panel(column(self._mesh_line, None)),
        }
        tips = (
            tr("A block of any size"),
            tr("A cylinder of any size"),
            tr("A ball of any size"),
            tr("The shape from your file"),
        )
        self.buttons: dict[str, QPushButton] = {}
        self._stack, group = QStackedWidget(), QButtonGroup(self)
        for (name, form), tip in zip(self._forms.items(), tips, strict=True):
            keys = "7" if name == "block" else ""
            self.buttons[name] = button("", partial(self.chosen.emit, name), tip, "picture", checkable=True, keys=keys)
            self.buttons[name].setAccessibleName(tip)
            group.addButton(self.buttons[name])
            self._stack.addWidget(form)
            for field in form.findChildren(NumberField):
                field.valueChanged.connect(partial(self._resize, name))
        for name in self.masses:
            pictures.want(self.buttons[name], partial(self.sample, name))
        tip = tr("STL, OBJ or GLB. You can also drop the file on the window.")
        self.file_button = button(tr("A shape from a file…"), self._ask_for_a_mesh, tip)
        self.buttons["mesh"].hide()
        self.show_form("block")
        self.setLayout(column(row(*self.buttons.values(), spacing=4), self._stack, self.file_button, growing=1))

    def show_form(self, name: str) -> None:
        self.buttons[name].setChecked(True)
        self._stack.setCurrentWidget(self._forms[name])

    def sample(self, name: str) -> Piece:
        if name == "mesh" and self._mesh:
            return self._mesh
        if name == "block":
            size_mm = vector(side.value() for side in self.sides)
            shaped = block(name, size_mm, 1, ZERO, edge_radius_mm=min(self.edge_radius.value(), min(size_mm) / 2))
        elif name == "cylinder":
            diameter, height = self.cylinder_sizes
            shaped = cylinder(name, diameter.value() / 2, height.value(), 1, ZERO)
        else:
            shaped = ball(name, self.ball_diameter.value() / 2, 1, ZERO, color=USUAL_BALL.color)
        return weighing(shaped, self.masses[name].number, self._shared.sizes)

    def _resize(self, name: str, _: float) -> None:
        self.edge_radius.setMaximum(min(side.value() for side in self.sides) / 2)
        self._pictures.want(self.buttons[name], partial(self.sample, name))
        self.resized.emit(name)

    def _ask_for_a_mesh(self) -> None:
        if file := ask_for_a_mesh(self):
            self.read_mesh(file)

    def read_mesh(self, file: Path) -> None:
        """Once the player has said its unit."""
        dialog = MeshDialog(self, self._shared, file)
        dialog.loaded.connect(self._take_mesh)
        dialog.show()

    def _take_mesh(self, piece: Piece, file_name: str) -> None:
        self._offer_mesh(piece, file_name)
        self.chosen.emit("mesh")

    def _offer_mesh(self, piece: Piece, file_name: str) -> None:
        self._mesh = piece
        self.buttons["mesh"].setToolTip(file_name)
        self.buttons["mesh"].show()
        self._mesh_line.setText(f"{file_name}\n{measures_line(piece)}")
        self._pictures.want(self.buttons["mesh"], partial(self.sample, "mesh"))

    def take_over(self, other: "OwnShapes") -> None:
        for field, old in zip(self._fields, other._fields, strict=True):
            field.setValue(old.value())
        if other._mesh:
            self._offer_mesh(other._mesh, other.buttons["mesh"].toolTip())
        self.show_form(next(name for name, each in other.buttons.items() if each.isChecked()))

    @property
    def _fields(self) -> list[NumberField]:
        """The sides come before the edge radius, which they limit."""
        return [*self.sides, self.edge_radius, *self.cylinder_sizes, self.ball_diameter, *self.masses.values()]


def measures_line(piece: Piece) -> str:
    size = " × ".join(f"{round(side, 1):g}" for side in piece.size_mm)
    return tr("{size} mm, {grams:g} g", size=size, grams=round(piece.mass_g, 1))
