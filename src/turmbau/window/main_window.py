"""The window's frame: its menus and its files."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu, QMessageBox

from turmbau.errors import TurmbauError
from turmbau.geometry.loading import load_scene
from turmbau.render.model import save_model
from turmbau.scene.file import save_scene
from turmbau.scene.model import Scene
from turmbau.scene.samples import EXAMPLES
from turmbau.window.sandbox_screen import SandboxScreen
from turmbau.window.widgets import show_error

_SCENE_FILES = "Scenes (*.json)"
_ABOUT = (
    "turmbau stacks dice and bricks under true physics.\n\n"
    "It is unofficial. Würfelturm was invented by Georg Rönnau; "
    "TowerBrix was invented by Simon Thomas and is published by Kosmos."
)


class MainWindow(QMainWindow):
    def __init__(self, worker: Executor) -> None:
        super().__init__()
        self.sandbox_screen = screen = SandboxScreen(worker)
        self.setCentralWidget(screen)
        self.resize(1280, 720)
        screen.changed.connect(self._show_title)
        screen.setFocus()
        self._show_title()

        file = self.menuBar().addMenu("&File")
        self._add(file, "&Clear the table", partial(screen.show_scene, Scene()), "Ctrl+N")
        self._add(file, "&Open…", self._open, "Ctrl+O")
        examples = file.addMenu("&Examples")
        for name, make in EXAMPLES.items():
            self._add(examples, name, partial(self._show_example, make))
        self._add(file, "&Save", self._save, "Ctrl+S")
        self._add(file, "Save &as…", partial(self._save, ask=True), "Ctrl+Shift+S")
        self._add(file, "Export a &model…", self._export)
        self._add(file, "&Quit", self.close, "Ctrl+Q")
        edit = self.menuBar().addMenu("&Edit")
        self._add(edit, "&Undo", screen.sandbox.undo, "Ctrl+Z")
        self._add(edit, "&Redo", screen.sandbox.redo, "Ctrl+Shift+Z")
        self._add(self.menuBar().addMenu("&Help"), "&About", lambda: QMessageBox.about(self, "turmbau", _ABOUT))

    def _add(self, menu: QMenu, text: str, work: Callable[[], object], keys: str = "") -> None:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: self.sandbox_screen.do(work))

    @property
    def _unsaved(self) -> bool:
        screen = self.sandbox_screen
        return bool(screen.sandbox.scene.pieces) and screen.sandbox.scene != screen.saved_scene

    def _show_title(self) -> None:
        file = self.sandbox_screen.file
        self.setWindowTitle(f"{file.name if file else 'Sandbox'}{' *' * self._unsaved} – turmbau")

    def _show_example(self, make: Callable[[], Scene]) -> None:
        self.sandbox_screen.show_scene(make())

    def _open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open a scene", "", f"{_SCENE_FILES};;All files (*)")
        if name:
            self.sandbox_screen.show_scene(load_scene(name), Path(name))

    def _ask_where(self, title: str, files: str, suffix: str) -> Path | None:
        dialog = QFileDialog(self, title, "", files)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        return Path(dialog.selectedFiles()[0]) if dialog.exec() else None

    def _save(self, ask: bool = False) -> bool:
        screen = self.sandbox_screen
        screen.sandbox.put_back()
        file = screen.file if screen.file and not ask else self._ask_where("Save the scene", _SCENE_FILES, "json")
        if file:
            scene = screen.sandbox.finish()
            save_scene(scene, file)
            screen.file, screen.saved_scene = file, scene
        return file is not None

    def _export(self) -> None:
        if file := self._ask_where("Export a model", "glTF models (*.glb *.gltf)", "glb"):
            save_model(self.sandbox_screen.sandbox.scene, file)

    def closeEvent(self, event: QCloseEvent) -> None:
        choices = QMessageBox.StandardButton
        answer = choices.Discard
        if self._unsaved:
            offered = choices.Save | choices.Discard | choices.Cancel
            answer = QMessageBox.question(self, "turmbau", "Save the table before closing?", offered)
        try:
            event.setAccepted(answer == choices.Discard or (answer == choices.Save and self._save()))
        except TurmbauError as error:
            event.ignore()
            show_error(self, error)
