"""The window's frame, and the way from one screen to another."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget, QWidget

from turmbau.errors import TurmbauError
from turmbau.play.brick_game import BrickGame
from turmbau.play.dice_game import DiceGame
from turmbau.window.brick_screen import BrickScreen
from turmbau.window.brick_setup import BrickSetupScreen
from turmbau.window.dice_screen import DiceScreen
from turmbau.window.dice_setup import DiceSetupScreen
from turmbau.window.sandbox_menus import SandboxMenus
from turmbau.window.sandbox_screen import SandboxScreen
from turmbau.window.start_screen import CREDIT, StartScreen
from turmbau.window.widgets import show_error


class MainWindow(QMainWindow):
    def __init__(self, worker: Executor) -> None:
        super().__init__()
        self._playing: DiceScreen | BrickScreen | None = None
        self.start_screen, self.sandbox_screen = StartScreen(), SandboxScreen(worker)
        self.dice_setup, self.dice_screen = DiceSetupScreen(), DiceScreen()
        self.brick_setup, self.brick_screen = BrickSetupScreen(), BrickScreen()
        self._screens = QStackedWidget()
        for screen in (
            self.start_screen,
            self.sandbox_screen,
            self.dice_setup,
            self.dice_screen,
            self.brick_setup,
            self.brick_screen,
        ):
            self._screens.addWidget(screen)
        self.setCentralWidget(self._screens)
        self.resize(1280, 720)

        home = partial(self.go_to, self.start_screen)
        game = self.menuBar().addMenu("&turmbau")
        game.addAction("&Start screen", QKeySequence("Ctrl+Home"), home)
        game.addAction("&About", lambda: QMessageBox.about(self, "turmbau", CREDIT))
        game.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        self._sandbox_menus = SandboxMenus(self.menuBar(), self.sandbox_screen)

        self.start_screen.sandbox_chosen.connect(partial(self.go_to, self.sandbox_screen))
        self.start_screen.dice_chosen.connect(partial(self.go_to, self.dice_setup))
        self.start_screen.resume_chosen.connect(lambda: self.go_to(self._playing or self.start_screen))
        self.start_screen.bricks_chosen.connect(partial(self.go_to, self.brick_setup))
        self.sandbox_screen.changed.connect(self._show_title)
        for setup, table, start in (
            (
                self.dice_setup,
                self.dice_screen,
                lambda: self.dice_screen.start(DiceGame(self.dice_setup.take_setup(), worker)),
            ),
            (
                self.brick_setup,
                self.brick_screen,
                lambda: self.brick_screen.start(BrickGame(self.brick_setup.take_setup(), worker)),
            ),
        ):
            for starting in (setup.started, table.again):
                starting.connect(partial(self._start, table, start))
            setup.left.connect(home)
            table.left.connect(home)
        home()

    def go_to(self, screen: QWidget) -> None:
        self._screens.setCurrentWidget(screen)
        screen.setFocus()
        self._sandbox_menus.offer(screen is self.sandbox_screen)
        self.start_screen.resume_button.setVisible(self._playing is not None)
        self._show_title()

    def _show_title(self) -> None:
        names: dict[QWidget, str] = {
            self.sandbox_screen: self._sandbox_menus.title,
            self.dice_screen: "Würfelturm",
            self.brick_screen: "TowerBrix",
        }
        self.setWindowTitle(
            next((f"{name} – turmbau" for screen, name in names.items() if screen.isVisible()), "turmbau")
        )

    def _start(self, table: DiceScreen | BrickScreen, start: Callable[[], None]) -> None:
        try:
            start()
        except TurmbauError as error:
            show_error(self, error)
        else:
            self._playing = table
            self.go_to(table)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._sandbox_menus.may_close())
