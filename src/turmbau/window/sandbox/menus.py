"""The sandbox's menus: its files, its examples, and undo."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from turmbau.base.errors import IllegalMove, TurmbauError
from turmbau.base.language import tr
from turmbau.geometry.loading import load_scene
from turmbau.play.building import Redo, Undo
from turmbau.render.model import save_model
from turmbau.scene.model import Scene, scene_of
from turmbau.scene.samples import EXAMPLES
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.widgets.dialogs import ask_what_to_open, ask_where_to_save, save_png, show_error, showing_errors
from turmbau.window.widgets.keys import Work


class SandboxMenus:
    def __init__(self, bar: QMenuBar, screen: SandboxScreen) -> None:
        self._screen = screen
        self._menus = file, edit = bar.addMenu(tr("&File")), bar.addMenu(tr("&Edit"))
        self._add(file, tr("&Clear the table"), partial(self._replace_build, scene_of), "Ctrl+N")
        self._add(file, tr("&Open…"), self._open, "Ctrl+O")
        examples = file.addMenu(tr("&Examples"))
        for name, make in EXAMPLES.items():
            self._add(examples, tr(name), partial(self._replace_build, make))
        self._add(file, tr("&Save"), self._save, "Ctrl+S")
        self._add(file, tr("Save &as…"), partial(self._save, ask=True), "Ctrl+Shift+S")
        self._add(file, tr("Save the &last move…"), self._save_move)
        screen.move_wanted.connect(lambda: screen.do(partial(self._try, self._save_move)))
        self._add(file, tr("Export a &model…"), self._export)
        self._add(file, tr("Save a s&creenshot…"), self._photograph)
        self._add(edit, tr("&Undo"), lambda: screen.sandbox.submit(Undo()), "Ctrl+Z")
        self._add(edit, tr("&Redo"), lambda: screen.sandbox.submit(Redo()), "Ctrl+Shift+Z")

    def offer(self, offered: bool) -> None:
        for menu in self._menus:
            for action in (menu.menuAction(), *menu.actions()):
                action.setVisible(offered)

    def _add(self, menu: QMenu, text: str, work: Work, keys: str = "") -> None:
        menu.addAction(text, QKeySequence(keys), lambda: self._screen.do(partial(self._try, work)))

    def _try(self, work: Work) -> None:
        """What is wrong with a file stays on show, word for word."""
        try:
            with self._screen.standing_still():
                work()
        except IllegalMove:
            raise
        except TurmbauError as error:
            show_error(self._screen, error)

    @property
    def title(self) -> str:
        file = self._screen.document.file
        return (file.name if file else tr("Sandbox")) + " *" * self._screen.sandbox.unsaved

    def _replace_build(self, make: Callable[..., Scene]) -> None:
        """The cards stay pinned."""
        screen = self._screen
        screen.document.leave_a_changed_file()
        if not screen.sandbox.build_is_unsaved or self._may_drop(tr("Save your build first?")):
            screen.show_scene(make(sizes=screen.shared.sizes))

    def _open(self) -> None:
        screen = self._screen
        if file := ask_what_to_open(screen, tr("Open a scene")):
            load_scene(file, sizes=screen.shared.sizes)  # a bad file is refused before anything is asked
            if self._may_leave(tr("Save your build first?")):
                screen.show_scene(load_scene(file, sizes=screen.shared.sizes), file)  # saving may just have changed it

    def _save(self, ask: bool = False) -> bool:
        screen = self._screen
        screen.document.leave_a_changed_file()
        file = (not ask and screen.document.file) or ask_where_to_save(screen, tr("Save the scene"), "json")
        if file:
            screen.sandbox.save(file)
            if screen.document.move:
                screen.viewport.announce(tr("Saved from before the roll, with the roll and its blame."))
            elif screen.log.lit:
                screen.viewport.announce(tr("Saved as it lies. To keep the fall and its blame, save the last move."))
        return file is not None

    def _save_move(self) -> None:
        if not self._screen.sandbox.table.last_move:
            raise IllegalMove(tr("nothing has moved yet"))
        if file := ask_where_to_save(self._screen, tr("Save the last move"), "json"):
            self._screen.sandbox.save_last_move(file)

    def _photograph(self) -> None:
        seen = self._screen.viewport.grabFramebuffer()
        if file := ask_where_to_save(self._screen, tr("Save a screenshot"), "png"):
            save_png(seen, file)

    def _export(self) -> None:
        if file := ask_where_to_save(self._screen, tr("Export a model"), "glb", "gltf", "xml", "mjcf"):
            save_model(self._screen.sandbox.snapshot(), file)

    def may_close(self) -> bool:
        """It also shows, and asks about, each unsaved build that a solver's tower has replaced."""
        while True:
            with self._screen.standing_still():
                if not self._may_leave(tr("Save the sandbox before closing?")):
                    return False
                if not self._screen.sandbox.undo_to_what_was_set_aside():
                    return True

    def _may_leave(self, question: str) -> bool:
        """Unasked, if a file still has all that the sandbox holds."""
        self._screen.document.leave_a_changed_file()
        return not self._screen.sandbox.unsaved or self._may_drop(question)

    def _may_drop(self, question: str) -> bool:
        """Whether it has been saved, or given up in so many words."""
        choices = QMessageBox.StandardButton
        offered = choices.Save | choices.Discard | choices.Cancel
        answer = QMessageBox.question(self._screen, "turmbau", question, offered, choices.Save)
        if answer == choices.Discard:
            self._screen.document.set_aside = False
        with showing_errors(self._screen):
            return answer == choices.Discard or (answer == choices.Save and self._save())
        return False
