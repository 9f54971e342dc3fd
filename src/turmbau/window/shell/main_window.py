"""The window's frame, and the way from one screen to another."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QFileDialog, QMainWindow, QMenu, QStackedWidget, QWidget

from turmbau.base.errors import IllegalMove, TurmbauError
from turmbau.base.language import tr
from turmbau.base.settings import Settings, save_settings
from turmbau.base.sizes import use_sizes
from turmbau.geometry.loading import load_scene
from turmbau.play import saving
from turmbau.play.autosave import Autosave, game_autosave, sandbox_autosave
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import Seat
from turmbau.play.dice import DiceView, parse_steadiness
from turmbau.play.starting import start_game
from turmbau.window.bricks.screen import BrickScreen
from turmbau.window.bricks.setup import BrickSetupScreen
from turmbau.window.dice.screen import DiceScreen
from turmbau.window.dice.setup import DiceSetupScreen
from turmbau.window.sandbox.menus import SandboxMenus
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.shell.deck_editor import DeckEditor
from turmbau.window.shell.help_pages import HelpDialog
from turmbau.window.shell.replay_screen import ReplayScreen
from turmbau.window.shell.settings_dialog import SettingsDialog
from turmbau.window.shell.start_screen import StartScreen
from turmbau.window.widgets.basics import ask_where_to_save, show_error
from turmbau.window.widgets.shared import Shared


class MainWindow(QMainWindow):
    def __init__(self, worker: Executor, settings: Settings, engine: str | None = None) -> None:
        super().__init__()
        self.shared, self._autosave = Shared(worker, settings, engine=engine), Autosave()
        self.start_screen, self.sandbox_screen, self.replay_screen = (
            StartScreen(),
            SandboxScreen(self.shared),
            ReplayScreen(),
        )
        self.dice_setup, self.dice_screen = DiceSetupScreen(), DiceScreen(self.shared)
        self.brick_setup, self.brick_screen = BrickSetupScreen(), BrickScreen(self.shared)
        self._screens = QStackedWidget()
        for screen in (
            self.start_screen,
            self.sandbox_screen,
            self.replay_screen,
            self.dice_setup,
            self.dice_screen,
            self.brick_setup,
            self.brick_screen,
        ):
            self._screens.addWidget(screen)
        self.setCentralWidget(self._screens)
        self.resize(1280, 720)
        self._add_menus()
        self._connect()
        self._try(partial(self._use, settings))
        self.go_to(self.start_screen)

    def _try(self, work: Callable[[], object]) -> None:
        try:
            work()
        except TurmbauError as error:
            show_error(self, error)

    def _add(self, menu: QMenu, text: str, work: Callable[[], object], keys: str = "") -> None:
        menu.addAction(text, QKeySequence(keys), partial(self._try, work))

    def _add_menus(self) -> None:
        game = self.menuBar().addMenu(tr("&Game"))
        self._add(game, tr("&Start screen"), partial(self.go_to, self.start_screen), "Ctrl+Home")
        self._add(game, tr("S&ave the game…"), self._save_game, "Ctrl+G")
        self._add(game, tr("&Open a game…"), partial(self._with_saved_game, self._resume))
        self._add(
            game,
            tr("&Replay a game…"),
            partial(self._with_saved_game, lambda file: self.replay(saving.load_game(file))),
        )
        self._add(game, tr("&Deck editor…"), lambda: self._open(DeckEditor(self)))
        self._add(game, tr("Se&ttings…"), self._edit_settings)
        self._add(game, tr("&Quit"), self.close, "Ctrl+Q")
        self._sandbox_menus = SandboxMenus(self.menuBar(), self.sandbox_screen)
        view = self.menuBar().addMenu(tr("&View"))
        overlays = {
            "contacts": tr("Contacts"),
            "centre_of_mass": tr("Centre of mass"),
            "weakest_joint": tr("Weakest joint and tilt margin"),
        }
        for number, (name, text) in enumerate(overlays.items(), 2):
            view.addAction(text, QKeySequence(f"F{number}"), partial(self._toggle_overlay, name)).setCheckable(True)
        pages = self.menuBar().addMenu(tr("&Help"))
        for name, text, keys in (
            ("guide", tr("Guide"), ""),
            ("keys", tr("Keys"), "F1"),
            ("dice", "Würfelturm", ""),
            ("bricks", "TowerBrix", ""),
        ):
            self._add(pages, text, partial(self._show_help, name), keys)

    def _connect(self) -> None:
        choices: dict[str, Callable[[], object]] = {
            "tour": self._start_tour,
            "resume": lambda: self._show_game() if self._autosave.recorder else self._resume(game_autosave()),
            "recover": self._recover_sandbox,
            "dice": partial(self.go_to, self.dice_setup),
            "bricks": partial(self.go_to, self.brick_setup),
            "sandbox": partial(self.go_to, self.sandbox_screen),
            "guide": partial(self._show_help, "guide"),
            "decks": lambda: self._open(DeckEditor(self)),
            "settings": self._edit_settings,
        }
        self.start_screen.chosen.connect(lambda name: self._try(choices[name]))
        self.sandbox_screen.changed.connect(self._sandbox_changed)
        for setup, table in ((self.dice_setup, self.dice_screen), (self.brick_setup, self.brick_screen)):
            for starting in (setup.started, table.again):
                starting.connect(partial(self._try, partial(self._start_from, setup)))
            for leaving in (setup.left, table.left):
                leaving.connect(partial(self.go_to, self.start_screen))
            table.clock.failed.connect(self._break_off)
            table.shown.connect(lambda: self._report(self._autosave.keep_game()))

    def go_to(self, screen: QWidget) -> None:
        self._screens.setCurrentWidget(screen)
        screen.setFocus()
        self._sandbox_menus.offer(screen is self.sandbox_screen)
        buttons = self.start_screen.buttons
        buttons["tour"].setVisible(not self.shared.settings.guide_seen)
        buttons["resume"].setVisible(self._autosave.recorder is not None or game_autosave().exists())
        buttons["recover"].setVisible(not self.sandbox_screen.sandbox.scene.pieces and sandbox_autosave().exists())
        self._show_title()

    def _show_title(self) -> None:
        names: dict[QWidget | None, str] = {
            self.sandbox_screen: self._sandbox_menus.title,
            self.dice_screen: "Würfelturm",
            self.brick_screen: "TowerBrix",
        }
        self.setWindowTitle(" – ".join(filter(None, [names.get(self._screens.currentWidget()), "turmbau"])))

    def _report(self, error: Exception | None) -> None:
        if error:
            show_error(self, error)

    def _sandbox_changed(self) -> None:
        self._show_title()
        self._report(self._autosave.keep_sandbox(self.sandbox_screen.sandbox.table.last_rest))

    def _recover_sandbox(self) -> None:
        scene = load_scene(sandbox_autosave())
        self.go_to(self.sandbox_screen)
        self.sandbox_screen.show_scene(scene)

    # Games

    def _start_from(self, screen: DiceSetupScreen | BrickSetupScreen) -> None:
        shared = self.shared
        setup = replace(screen.take_setup(), engine=shared.engine, table=shared.table)
        if isinstance(setup, BrickSetup):
            setup = replace(setup, grazing_touches=shared.settings.grazing_touches)
        self._play(saving.Recorder(start_game(setup, shared.worker, watched=True)))

    def _start_tour(self) -> None:
        self.brick_setup.show_setup(BrickSetup([Seat("Player 1"), Seat("Bot 1", bot=True)]))
        self._start_from(self.brick_setup)
        self.brick_screen.guided = True
        self.shared.settings = msgspec.structs.replace(self.shared.settings, guide_seen=True)
        save_settings(self.shared.settings)

    def _resume(self, file: Path) -> None:
        self._play(saving.resume(file, self.shared.worker, watched=True))

    def _play(self, recorder: saving.Recorder) -> None:
        self._autosave.begin(recorder)
        self._screen_for(recorder).start(recorder.game)
        self._show_game()

    def _break_off(self, error: TurmbauError) -> None:
        """The game is stuck in the middle of a move, but its autosave is not."""
        self._autosave.recorder = None
        self.go_to(self.start_screen)
        told = tr("The game was broken off: {error}. You can go on from the last move.", error=error)
        show_error(self, TurmbauError(told))

    def _show_game(self) -> None:
        if recorder := self._autosave.recorder:
            self.go_to(self._screen_for(recorder))

    def _screen_for(self, recorder: saving.Recorder) -> DiceScreen | BrickScreen:
        return self.dice_screen if isinstance(recorder.game.view(None), DiceView) else self.brick_screen

    def _save_game(self) -> None:
        if not (self._autosave.recorder and (saved := self._autosave.recorder.saved)):
            raise IllegalMove(tr("no game is being played"))
        if file := ask_where_to_save(self, tr("Save the game"), "json"):
            saving.save_game(saved, file)

    def _with_saved_game(self, work: Callable[[Path], object]) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Open a game"), "", "*.json")[0]:
            work(Path(name))

    def replay(self, saved: saving.SavedGame) -> None:
        self.go_to(self.replay_screen)
        self.replay_screen.start(saved.moves)

    # Settings and help

    def _open(self, dialog: QDialog) -> None:
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _show_help(self, page: str) -> None:
        self._open(HelpDialog(self, page))

    def _edit_settings(self) -> None:
        dialog = SettingsDialog(self, self.shared.settings)
        dialog.accepted.connect(lambda: self._use(dialog.settings))
        self._open(dialog)

    def _use(self, settings: Settings) -> None:
        self.shared.settings, self.shared.speaker.muted = settings, not settings.sound
        use_sizes(settings.sizes)
        self.dice_setup.show_steadiness(parse_steadiness(settings.hand))

    def _toggle_overlay(self, name: str) -> None:
        setattr(self.shared.markers, name, not getattr(self.shared.markers, name))
        if isinstance(screen := self._screens.currentWidget(), SandboxScreen | BrickScreen):
            screen.do()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._sandbox_menus.may_close())
