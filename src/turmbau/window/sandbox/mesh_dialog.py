"""Asks for a mesh's unit and mass, and has the worker read it, since splitting it into parts can take seconds."""

from concurrent.futures import BrokenExecutor, Future
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.play.sandbox import weighing
from turmbau.scene.mesh_file import SUFFIXES, UNITS
from turmbau.scene.meshes import mesh
from turmbau.scene.pieces import HEAVIEST_G, Piece
from turmbau.window.widgets.basics import button, choice_box, column, label, labelled, row
from turmbau.window.widgets.dialogs import Dialog, Refusal, ask_what_to_open
from turmbau.window.widgets.numbers import OptionalField
from turmbau.window.widgets.shared import Shared

_ASKING_MS = 50


def mass_field() -> OptionalField:
    return OptionalField(HEAVIEST_G, 50, 5, tr("as wood"), tr("Its mass in grams"), suffix=" g")


class MeshDialog(Dialog):
    loaded = Signal(Piece, str)
    """With the file's name."""

    def __init__(self, parent: QWidget, shared: Shared, file: Path) -> None:
        super().__init__(parent, tr("Your own shape"))
        self._shared, self._file = shared, file
        self._reading: Future[Piece] | None = None
        self.unit, self.mass = choice_box({unit: unit for unit in UNITS}, "mm"), mass_field()
        self.refusal, self._busy = Refusal(), QProgressBar(maximum=0, textVisible=False)
        self._note = label(tr("A hollow shape takes a while. You can go on building."), "quiet")
        self.load_button = button(tr("Load"), self._load, role="primary")
        self.load_button.setDefault(True)
        self._timer = QTimer(self, interval=_ASKING_MS)
        self._timer.timeout.connect(self._look_for_the_answer)
        self.setMinimumWidth(380)
        self.setLayout(
            column(
                label(file.name, "name"),
                labelled(label(tr("The file's unit")), self.unit),
                labelled(label(tr("Mass")), self.mass),
                self.refusal,
                self._busy,
                self._note,
                None,
                row(None, button(tr("Cancel"), self.reject), self.load_button),
                margin=14,
            )
        )
        self._show_waiting()

    def _load(self) -> None:
        self.mass.interpretText()
        self.refusal.hide()
        self._reading = self._shared.worker.submit(mesh, "mesh", self._file, 1, unit=self.unit.currentData())
        self._timer.start()
        self._show_waiting()

    def _look_for_the_answer(self) -> None:
        if not ((reading := self._reading) and reading.done()):
            return
        self._timer.stop()
        self._reading = None
        self._show_waiting()
        with self.refusal.catching():
            try:
                piece = reading.result()
            except InputError as error:
                raise InputError(str(error).replace(str(self._file), self._file.name)) from None
            except BrokenExecutor:
                raise InputError(tr("{name} could not be split into parts", name=self._file.name)) from None
            self.accept()
            self.loaded.emit(weighing(piece, self.mass.number, self._shared.sizes), self._file.name)
        self.adjustSize()

    def _show_waiting(self) -> None:
        for widget in (self._busy, self._note):
            widget.setVisible(self._reading is not None)
        for control in (self.unit, self.load_button):
            control.setEnabled(self._reading is None)


def ask_for_a_mesh(parent: QWidget) -> Path | None:
    return ask_what_to_open(parent, tr("Your own shape"), *(suffix.lstrip(".") for suffix in SUFFIXES))
