"""Asks for a building's size, and counts its pieces meanwhile."""

from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from turmbau.base.language import tr
from turmbau.presentation.buildings import Building
from turmbau.scene.model import MAX_PIECES
from turmbau.window.widgets.basics import button, column, label, labelled, row, show_text


class BuildingDialog(QDialog):
    def __init__(self, parent: QWidget, building: Building) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr(building.name))
        self._building = building
        self.fields = [QSpinBox(minimum=each.least, maximum=each.most) for each in building.dimensions]
        self.count, self.refusal = label(), label(role="error")
        self.build_button = button(tr("Build"), self.accept, tr("In place of your build"), "primary", keys="Return")
        rows = []
        for field, dimension in zip(self.fields, building.dimensions, strict=True):
            field.setValue(dimension.usual)
            field.setAccessibleName(tr(dimension.name))
            field.setToolTip(tr("From {least} to {most}", least=dimension.least, most=dimension.most))
            field.valueChanged.connect(self._show_count)
            rows.append(labelled(label(tr(dimension.name)), field))
        buttons = row(None, button(tr("Cancel"), self.reject, keys="Esc"), self.build_button)
        self.setMinimumWidth(340)
        self.setLayout(column(*rows, self.count, self.refusal, None, buttons, margin=14))
        self.build_button.setDefault(True)
        self.fields[0].selectAll()
        self._show_count()

    @property
    def dimensions(self) -> list[int]:
        return [field.value() for field in self.fields]

    def _show_count(self) -> None:
        count = self._building.count(*self.dimensions)
        self.count.setText(tr("Pieces: {count}", count=count))
        too_many = tr("The table takes at most {most} pieces. Make it smaller.", most=MAX_PIECES)
        show_text(self.refusal, too_many * (count > MAX_PIECES))
        self.build_button.setEnabled(count <= MAX_PIECES)


def ask_for_dimensions(parent: QWidget, building: Building) -> list[int] | None:
    dialog = BuildingDialog(parent, building)
    dimensions = dialog.dimensions if dialog.exec() else None
    dialog.deleteLater()
    return dimensions
