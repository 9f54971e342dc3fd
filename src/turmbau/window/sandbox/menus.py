"""The sandbox's menus: its files, its examples, and undo."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImageWriter, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QMenuBar, QMessageBox

from turmbau.base.errors import TurmbauError
from turmbau.base.files import write_atomically
from turmbau.base.language import tr
from turmbau.geometry.loading import load_scene
from turmbau.play.building import Redo, Undo
from turmbau.render.model import save_model
from turmbau.scene.file import save_scene
from turmbau.scene.model import Scene
from turmbau.scene.samples import EXAMPLES
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.widgets.basics import ask_where_to_save, show_error


class SandboxMenus:
    def __init__(self, bar: QMenuBar, screen: SandboxScreen) -> None:
        self._screen = screen
        self._menus = file, edit = bar.addMenu(tr("&File")), bar.addMenu(tr("&Edit"))
        self._add(file, tr("&Clear the table"), partial(screen.show_scene, Scene()), "Ctrl+N")
        self._add(file, tr("&Open…"), self._open, "Ctrl+O")
        examples = file.addMenu(tr("&Examples"))
        for name, make in EXAMPLES.items():
            self._add(examples, tr(name), partial(self._show_example, make))
        self._add(file, tr("&Save"), self._save, "Ctrl+S")
        self._add(file, tr("Save &as…"), partial(self._save, ask=True), "Ctrl+Shift+S")
        self._add(file, tr("Export a &model…"), self._export)
        self._add(file, tr("Save a s&creenshot…"), self._photograph)
        self._add(edit, tr("&Undo"), partial(screen.sandbox.submit, Undo()), "Ctrl+Z")
        self._add(edit, tr("&Redo"), partial(screen.sandbox.submit, Redo()), "Ctrl+Shift+Z")

    def offer(self, offered: bool) -> None:
        for menu in self._menus:
            for action in (menu.menuAction(), *menu.actions()):
                action.setVisible(offered)

    def _add(self, menu: QMenu, text: str, work: Callable[[], object], keys: str = "") -> None:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: self._screen.do(work))

    @property
    def _unsaved(self) -> bool:
        screen = self._screen
        return bool(screen.sandbox.scene.pieces) and screen.sandbox.scene != screen.saved_scene

    @property
    def title(self) -> str:
        file = self._screen.file
        return f"{file.name if file else tr('Sandbox')}{' *' * self._unsaved}"

    def _show_example(self, make: Callable[[], Scene]) -> None:
        self._screen.show_scene(make())

    def _open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._screen, tr("Open a scene"), "", "*.json")
        if name:
            self._screen.show_scene(load_scene(name), Path(name))

    def _save(self, ask: bool = False) -> bool:
        screen = self._screen
        screen.sandbox.put_back()
        scene = screen.sandbox.finish()
        file = screen.file if screen.file and not ask else ask_where_to_save(screen, tr("Save the scene"), "json")
        if file:
            save_scene(scene, file)
            screen.file, screen.saved_scene = file, scene
        return file is not None

    def _photograph(self) -> None:
        if file := ask_where_to_save(self._screen, tr("Save a screenshot"), "png"):
            data = QBuffer()
            QImageWriter(data, b"png").write(self._screen.viewport.grabFramebuffer())
            write_atomically(file, bytes(data.data().data()))

    def _export(self) -> None:
        if file := ask_where_to_save(self._screen, tr("Export a model"), "glb", "gltf"):
            save_model(self._screen.sandbox.scene, file)

    def may_close(self) -> bool:
        choices = QMessageBox.StandardButton
        answer = choices.Discard
        if self._unsaved:
            offered = choices.Save | choices.Discard | choices.Cancel
            answer = QMessageBox.question(self._screen, "turmbau", tr("Save the sandbox before closing?"), offered)
        try:
            return answer == choices.Discard or (answer == choices.Save and self._save())
        except TurmbauError as error:
            show_error(self._screen, error)
            return False
