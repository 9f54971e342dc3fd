"""The sandbox's menus: its files, its examples, its buildings, undo, and its features' commands."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from turmbau.base.errors import Cancelled, IllegalMove, InputError, TurmbauError
from turmbau.base.language import tr
from turmbau.base.sizes import Sizes
from turmbau.play.building import Redo, Undo
from turmbau.play.crew import MOST_WITHOUT_CREW, is_large
from turmbau.play.sandbox import Draft
from turmbau.presentation.buildings import BUILDINGS, Building
from turmbau.presentation.exporting import save_collapse, save_model
from turmbau.scene.mesh_file import SUFFIXES
from turmbau.scene.model import Scene, scene_of
from turmbau.scene.samples import EXAMPLES
from turmbau.window.sandbox.building_dialog import ask_for_dimensions
from turmbau.window.sandbox.dropping import Dropping, only_file
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.sandbox.stage import Menu
from turmbau.window.sandbox.tour_steps import tour_steps
from turmbau.window.widgets.basics import add_action, add_menu
from turmbau.window.widgets.dialogs import ask_what_to_open, ask_where_to_save, save_png, show_error, showing_errors
from turmbau.window.widgets.keys import Work


def _export(draft: Draft, engine: str | None, file: Path) -> None:
    save_model(draft(), file, engine=engine)


class SandboxMenus:
    def __init__(self, bar: QMenuBar, screen: SandboxScreen) -> None:
        self._bar, self._screen = bar, screen
        names = (tr("&File"), tr("&Edit"), tr("&Buildings"), tr("&Puzzles"))
        self._menus = file, edit, build, _ = [add_menu(bar, name) for name in names]
        self._actions: list[QAction] = []
        self._switches: list[tuple[QAction, Callable[[], bool]]] = []
        screen.may_replace_build = self._may_replace_build
        screen.shown.connect(self._show_switches)
        screen.move_wanted.connect(lambda: screen.do(partial(self._try, self._save_move)))
        Dropping(screen, lambda urls: screen.do(partial(self._try, partial(self._open_dropped, urls))))
        self._fill_file_menu(file)
        self._add(edit, tr("&Undo"), lambda: screen.sandbox.submit(Undo()), "Ctrl+Z", tr("Take the last step back"))
        self._add(edit, tr("&Redo"), lambda: screen.sandbox.submit(Redo()), "Ctrl+Shift+Z", tr("Redo what was undone"))
        tip = tr("Of the size that you choose, in place of your build")
        for building in BUILDINGS:
            self._add_asking(build, tr(building.name) + "…", partial(self._build, building), "", tip)

    def _fill_file_menu(self, file: QMenu) -> None:
        add = partial(self._add_asking, file)
        add(tr("&Clear the table"), partial(self._replace_build, scene_of), "Ctrl+N", tr("Begin a new build"))
        add(tr("&Open…"), self._open, "Ctrl+O", tr("Open a scene"))
        examples = add_menu(file, tr("&Examples"))
        for name, make in EXAMPLES.items():
            self._add_asking(examples, tr(name), partial(self._replace_build, make), "", tr("In place of your build"))
        file.addSeparator()
        add(tr("&Save"), self._save, "Ctrl+S", tr("The table and its cards, as a scene file"))
        add(tr("Save &as…"), partial(self._save, ask=True), "Ctrl+Shift+S", tr("Under another name"))
        add(tr("Save the &last move…"), self._save_move, "", self._screen.move_button.toolTip())
        file.addSeparator()
        add(tr("Export a &model…"), self._export, "", tr("As glTF for 3D programs, or as MJCF for MuJoCo"))
        add(tr("Export a web &page…"), self._export_page, "", tr("The table, to look around in any browser"))
        tip = tr("To watch again in any browser, with its blame")
        add(tr("Export the collapse as a &web page…"), self._export_collapse, "", tip)
        add(tr("Save a s&creenshot…"), self._photograph, "", tr("The view as it is, as a PNG file"))

    def add_commands(self, view: QMenu, help: QMenu) -> None:
        """Each feature's stand together."""
        menus = dict(zip(get_args(Menu), (*self._menus, view, help), strict=True))
        screen = self._screen
        first = (screen.selecting, screen.repeating, screen.drafting, screen.xray, screen.views, screen.aids)
        for feature in dict.fromkeys((*first, *screen.features)):
            commands = feature.commands()
            for name in {command.menu for command in commands}:
                self._actions.append(menus[name].addSeparator())
            for command in commands:
                action = self._add(menus[command.menu], command.text, command.work, command.keys, command.tip)
                if command.checked:
                    action.setCheckable(True)
                    action.setAutoRepeat(False)
                    self._switches.append((action, command.checked))
        screen.guidance.offer(self._bar, screen, tour_steps(screen))
        screen.shown.connect(screen.guidance.tour.follow)

    def _show_switches(self) -> None:
        for action, is_on in self._switches:
            action.setChecked(is_on())

    def offer(self, offered: bool) -> None:
        """Hidden, their keys do nothing."""
        for action in (*self._actions, *(menu.menuAction() for menu in self._menus)):
            action.setVisible(offered)

    def _add(self, menu: QMenu, text: str, work: Work, keys: str, tip: str) -> QAction:
        self._actions.append(action := add_action(menu, text, partial(self._screen.do, work), keys, tip))
        return action

    def _add_asking(self, menu: QMenu, text: str, work: Work, keys: str, tip: str) -> None:
        """Work that may open a dialog."""
        self._add(menu, text, partial(self._try, work), keys, tip)

    def _try(self, work: Work) -> None:
        """What is wrong with a file stays on show, word for word."""
        try:
            with self._screen.standing_still():
                work()
        except (IllegalMove, Cancelled):
            raise
        except TurmbauError as error:
            show_error(self._screen, error)

    @property
    def title(self) -> str:
        file, box = self._screen.document.file, self._screen.sandbox
        is_moving_a_lot = box.table.sight[1] is not None  # its scene would take long to make
        return (file.name if file else tr("Sandbox")) + " *" * (is_moving_a_lot or box.unsaved)

    def _build(self, building: Building) -> None:
        screen = self._screen
        if dimensions := ask_for_dimensions(screen, building):
            is_long = building.count(*dimensions) > MOST_WITHOUT_CREW

            def make(sizes: Sizes) -> Scene:
                return screen.wait_for(tr("Building…"), partial(building.make, *dimensions, sizes=sizes), is_long)

            self._replace_build(make)

    def _replace_build(self, make: Callable[..., Scene]) -> None:
        """The cards stay pinned."""
        if self._may_replace_build():
            self._screen.show_scene(make(sizes=self._screen.shared.sizes))

    def _may_replace_build(self) -> bool:
        self._screen.document.leave_a_changed_file()
        with self._screen.standing_still():
            return not self._screen.sandbox.build_is_unsaved or self._may_drop(tr("Save your build first?"))

    def _open(self) -> None:
        if file := ask_what_to_open(self._screen, tr("Open a scene")):
            self._open_scene(file)

    def _open_scene(self, file: Path) -> None:
        screen = self._screen
        scene = screen.load(file)  # a bad file is refused before anything is asked
        screen.document.leave_a_changed_file()
        may_be_saved = screen.sandbox.unsaved
        if self._may_leave(tr("Save your build first?")):
            screen.show_scene(screen.load(file) if may_be_saved else scene, file)  # saving may have changed it

    def _open_dropped(self, urls: list[QUrl]) -> None:
        file = only_file(urls)
        if file.suffix.lower() in SUFFIXES:
            self._screen.pieces.own.read_mesh(file)
        elif file.suffix.lower() == ".json":
            self._open_scene(file)
        else:
            raise InputError(tr("{name} is neither a shape (STL, OBJ or GLB) nor a scene (JSON).", name=file.name))

    def _write(self, work: Callable[[], None]) -> None:
        self._screen.wait_for(tr("Saving…"), work, is_large(self._screen.sandbox.table.last_rest))

    def _save(self, ask: bool = False) -> bool:
        screen = self._screen
        screen.document.leave_a_changed_file()
        file = (not ask and screen.document.file) or ask_where_to_save(screen, tr("Save the scene"), "json")
        if file:
            screen.sandbox.save(file, self._write)
            if screen.document.move:
                screen.viewport.announce(tr("Saved from before the roll, with the roll and its blame."))
            elif screen.log.lit:
                screen.viewport.announce(tr("Saved as it lies. To keep the fall and its blame, save the last move."))
        return file is not None

    def _save_move(self) -> None:
        if not self._screen.sandbox.table.last_move:
            raise IllegalMove(tr("nothing has moved yet"))
        if file := ask_where_to_save(self._screen, tr("Save the last move"), "json"):
            self._screen.sandbox.save_last_move(file, self._write)

    def _photograph(self) -> None:
        seen = self._screen.viewport.grabFramebuffer()
        if file := ask_where_to_save(self._screen, tr("Save a screenshot"), "png"):
            save_png(seen, file)

    def _export(self) -> None:
        if file := ask_where_to_save(self._screen, tr("Export a model"), "glb", "gltf", "xml", "mjcf"):
            self._write(partial(_export, self._screen.sandbox.draft(), None, file))

    def _export_page(self) -> None:
        box = self._screen.sandbox
        if file := ask_where_to_save(self._screen, tr("Export a web page"), "html"):
            self._write(partial(_export, box.draft(), box.table.engine, file))

    def _export_collapse(self) -> None:
        if not (collapse := self._screen.blaming.latest):
            raise IllegalMove(tr("nothing has fallen yet"))
        if file := ask_where_to_save(self._screen, tr("Export a web page"), "html"):
            work = partial(save_collapse, collapse, self._screen.sandbox.table.engine, file)
            self._screen.wait_for(tr("Saving…"), work, is_large(collapse.start))

    def may_close(self) -> bool:
        """It also shows, and asks about, each unsaved build that a solver's tower has replaced."""
        if self._screen.chores.busy:
            self._screen.chores.cancel_button.click()
            return False
        if self._screen.timeline.clips.under_way and not self._may_drop_the_clip():
            return False
        while True:
            with self._screen.standing_still():
                if not self._may_leave(tr("Save the sandbox before closing?")):
                    return False
                if not self._screen.sandbox.undo_to_what_was_set_aside():
                    return True

    def _may_drop_the_clip(self) -> bool:
        choices, question = QMessageBox.StandardButton, tr("A clip is still being saved. Close without it?")
        offered = choices.Discard | choices.Cancel
        return QMessageBox.question(self._screen, "turmbau", question, offered, choices.Cancel) == choices.Discard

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
        with showing_errors(self._screen), suppress(Cancelled):
            return answer == choices.Discard or (answer == choices.Save and self._save())
        return False
