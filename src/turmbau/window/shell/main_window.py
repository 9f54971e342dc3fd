"""The window's frame, and the way from one screen to another."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QSizePolicy, QStackedWidget, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.base.settings import Settings, save_settings
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.games import saving
from turmbau.games.autosave import RETRY_S, Autosave, sandbox_autosave
from turmbau.games.starting import Setup, start_game
from turmbau.host import messages
from turmbau.host.choices import Choices, choices_of
from turmbau.play.access import Access
from turmbau.play.dice import DiceView, parse_steadiness
from turmbau.presentation.bricks.outcome import brick_outcome
from turmbau.presentation.dice.outcome import dice_outcome
from turmbau.window.bricks.screen import BrickScreen
from turmbau.window.bricks.setup import BrickSetupScreen
from turmbau.window.dice.screen import DiceScreen
from turmbau.window.dice.setup import DiceSetupScreen
from turmbau.window.hosting.host_bar import HostBar
from turmbau.window.hosting.hosting import EngineMissing, Hosting
from turmbau.window.hosting.invite_screen import InviteScreen
from turmbau.window.lessons.bricks import BRICK_LESSON
from turmbau.window.lessons.dice import DICE_LESSON
from turmbau.window.lessons.lesson_bar import LessonBar
from turmbau.window.lessons.steps import Chapter
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.shell.application import speak
from turmbau.window.shell.current_game import CurrentGame
from turmbau.window.shell.deck_editor import DeckEditor
from turmbau.window.shell.help_pages import PAGES, HelpDialog
from turmbau.window.shell.menus import Menus
from turmbau.window.shell.replay_screen import ReplayScreen
from turmbau.window.shell.result_screen import ResultScreen
from turmbau.window.shell.settings_dialog import SettingsDialog
from turmbau.window.shell.start_screen import StartScreen
from turmbau.window.widgets.basics import column, show_error
from turmbau.window.widgets.questions import confirm
from turmbau.window.widgets.shared import Shared


class MainWindow(QMainWindow):
    def __init__(
        self,
        worker: Executor,
        settings: Settings,
        engine: str | None = None,
        own_set: Sizes | None = None,
        folder: str = "",
    ) -> None:
        """`own_set` stands in for the settings' sizes until those are changed."""
        super().__init__()
        self._own_set = own_set
        self.shared, self._autosave = (
            Shared(worker, settings, engine=engine, sizes=own_set or settings.sizes or ASSUMED, folder=folder),
            Autosave(folder),
        )
        self._retry = QTimer(self, interval=round(1000 * RETRY_S), singleShot=True)
        self._retry.timeout.connect(lambda: self._autosaved(self._autosave.retry()))
        self._may_lose_moves = False
        self._current = CurrentGame(self, self.shared, self._autosave)
        self._current.chosen.connect(self._play)
        self.lesson, self._screens = LessonBar(), QStackedWidget()
        self.lesson.game_wanted.connect(lambda setup: self._try(partial(self._practise, setup)))
        self.lesson.left.connect(lambda: self.go_to(self.start_screen))
        self.lesson.finished.connect(self._finish_lesson)
        self.hosting = Hosting(self, self.shared)
        self.host_bar = HostBar(self.hosting)
        self._connect_hosting()
        self._finished: Access[Any] | None = None
        """The game on the result screen."""
        whole = column(self.host_bar, self.lesson, self._screens)
        whole.setSpacing(0)
        holder = QWidget()
        holder.setLayout(whole)
        self.setCentralWidget(holder)
        self.resize(1280, 720)
        self._make_screens()
        self._try(partial(self._use, settings))
        self.go_to(self.start_screen)

    def _try(self, work: Callable[[], object]) -> None:
        try:
            work()
        except TurmbauError as error:
            show_error(self, error)

    def _report(self, error: Exception | None) -> None:
        if error:
            show_error(self, error)

    def _autosaved(self, error: Exception | None) -> None:
        if error:
            show_error(self, TurmbauError(tr("The autosave has failed: {error}. It is tried again.", error=error)))
        if self._autosave.failing and not self._retry.isActive():
            self._retry.start()

    # Screens

    @property
    def _all_screens(self) -> list[QWidget]:
        games = [self.dice_setup, self.dice_screen, self.brick_setup, self.brick_screen, self.result_screen]
        return [self.start_screen, self.sandbox_screen, self.replay_screen, self.invite_screen, *games]

    def _make_screens(self) -> None:
        self.start_screen, self.sandbox_screen = StartScreen(), SandboxScreen(self.shared)
        self.replay_screen, self.result_screen = ReplayScreen(), ResultScreen()
        self.dice_setup, self.dice_screen = DiceSetupScreen(), DiceScreen(self.shared)
        self.brick_setup, self.brick_screen = BrickSetupScreen(), BrickScreen(self.shared)
        self.invite_screen = InviteScreen(self.hosting)
        for screen in self._all_screens:
            self._screens.addWidget(screen)
        choices = {name: partial(self._try, work) for name, work in self._choices().items()}
        self._menus = Menus(choices, self.sandbox_screen, self.shared.markers)
        self.setMenuBar(self._menus)
        self.start_screen.chosen.connect(lambda name: choices[name]())
        self.sandbox_screen.changed.connect(self._sandbox_changed)
        self.result_screen.again.connect(choices["rematch"])
        for leaving in (self.dice_setup.left, self.brick_setup.left, self.result_screen.left):
            leaving.connect(choices["start"])
        for setup, table in ((self.dice_setup, self.dice_screen), (self.brick_setup, self.brick_screen)):
            setup.started.connect(partial(self._try, partial(self._start_from, setup)))
            setup.invited.connect(partial(self._try, partial(self._invite_from, setup)))
            table.clock.failed.connect(self._break_off)
            table.shown.connect(partial(self._game_changed, table))

    def _choices(self) -> dict[str, Callable[[], object]]:
        """For the start screen and the menus."""
        return {
            "start": partial(self.go_to, self.start_screen),
            "dice": partial(self.go_to, self.dice_setup),
            "bricks": partial(self.go_to, self.brick_setup),
            "sandbox": partial(self.go_to, self.sandbox_screen),
            "learn_dice": partial(self._learn, DICE_LESSON),
            "learn_bricks": partial(self._learn, BRICK_LESSON),
            "resume": self._current.go_on,
            "invite": self._invite,
            "rematch": self._rematch,
            "recover": self._recover_sandbox,
            "save": self._current.save,
            "open": partial(self._current.with_a_file, self._current.open),
            "replay": partial(self._current.with_a_file, lambda file: self.replay(saving.load_game(file))),
            "decks": lambda: self._open(DeckEditor(self)),
            "settings": self._edit_settings,
            "markers": self._show_markers,
            "quit": self.close,
            "guide": partial(self._show_help, "guide"),
            **{f"help_{page}": partial(self._show_help, page) for page in PAGES},
        }

    def go_to(self, screen: QWidget) -> None:
        self.lesson.end()
        self._bring_up(screen)

    def _bring_up(self, screen: QWidget) -> None:
        if screen is self.start_screen:
            has_sandbox = self.sandbox_screen.is_empty and sandbox_autosave(self.shared.folder).exists()
            self.start_screen.offer(not self.shared.settings.guide_seen, self._current.unfinished, has_sandbox)
        for each in self._all_screens:  # a hidden screen must not make the window larger
            policy = QSizePolicy.Policy.Preferred if each is screen else QSizePolicy.Policy.Ignored
            each.setSizePolicy(policy, policy)
        self._screens.setCurrentWidget(screen)
        screen.setFocus()
        self._menus.sandbox.offer(screen is self.sandbox_screen)
        self._show_title()

    def _show_title(self) -> None:
        names: dict[QWidget | None, str] = {
            self.sandbox_screen: self._menus.sandbox.title,
            self.dice_screen: "Würfelturm",
            self.brick_screen: "TowerBrix",
        }
        self.setWindowTitle(" – ".join(filter(None, [names.get(self._screens.currentWidget()), "turmbau"])))

    def _sandbox_changed(self) -> None:
        self._show_title()
        self._autosaved(self.sandbox_screen.keep(self._autosave))

    def _recover_sandbox(self) -> None:
        self.go_to(self.sandbox_screen)
        self.sandbox_screen.recover()

    # Games

    def _start_from(self, screen: DiceSetupScreen | BrickSetupScreen) -> None:
        self._current.start(screen.take_setup())

    def _play(self, game: Access[Any]) -> None:
        self.lesson.end()
        self._try(partial(self._show_game, game))

    def _show_game(self, game: Access[Any]) -> DiceScreen | BrickScreen:
        screen = self.dice_screen if isinstance(game.view(None), DiceView) else self.brick_screen
        self._bring_up(screen)
        screen.do() if getattr(screen, "game", None) is game else screen.start(game)
        return screen

    def _game_changed(self, screen: DiceScreen | BrickScreen) -> None:
        if self.lesson.running:
            return
        self._autosaved(self._autosave.keep_game())
        if screen.view.over and screen is self._screens.currentWidget():
            view, self._finished = screen.view, screen.game
            self.result_screen.show_outcome(dice_outcome(view) if isinstance(view, DiceView) else brick_outcome(view))
            self.go_to(self.result_screen)
            self._try(self._stop_welcoming)

    def _rematch(self) -> None:
        self.hosting.say(messages.Start()) if self._finished and self._finished.has_guests else self._current.rematch()

    def _break_off(self, error: TurmbauError) -> None:
        """The game is stuck in the middle of a move, so its autosave goes back to the last one."""
        if not self.lesson.running:
            self._autosaved(self._autosave.break_off())
            error = TurmbauError(tr("The game was broken off: {error}. You can go on from the last move.", error=error))
        self.go_to(self.start_screen)
        show_error(self, error)

    def replay(self, saved: saving.SavedGame) -> None:
        self.go_to(self.replay_screen)
        self.replay_screen.start(saved.moves)
        if saved.lacks_its_engine:
            show_error(self, TurmbauError(saving.replay_line(saved.engine)))

    # Hosting

    def _connect_hosting(self) -> None:
        self.hosting.game_changed.connect(self._show_party)
        self.hosting.changed.connect(self._wake_table)
        self.hosting.troubled.connect(self._report)
        self.host_bar.table_wanted.connect(self._show_party)
        self.host_bar.lobby_wanted.connect(lambda: self.go_to(self.invite_screen))
        self.hosting.stopped.connect(lambda: self.go_to(self.start_screen))

    def _invite(self, choices: Choices | None = None, on_any_engine: bool = False) -> None:
        try:
            self.hosting.begin(choices, on_any_engine)
        except EngineMissing as error:
            confirm(self, str(error), tr("Go on"), partial(self._try, partial(self._invite, choices, True)))
        else:
            self.go_to(self.invite_screen)

    def _invite_from(self, screen: DiceSetupScreen | BrickSetupScreen) -> None:
        self._invite(choices_of(screen.take_setup()))

    def _show_party(self) -> None:
        self._play(self.hosting.game) if self.hosting.game else self.go_to(self.invite_screen)

    def _wake_table(self) -> None:
        if isinstance(screen := self._screens.currentWidget(), DiceScreen | BrickScreen):
            screen.clock.wake()

    # Lessons. Their games are not saved, so they replace none.

    def _learn(self, lesson: Sequence[Chapter[Any]]) -> None:
        self.lesson.begin(lesson)
        self._stop_welcoming()

    def _stop_welcoming(self) -> None:
        if not self.shared.settings.guide_seen:
            self.shared.settings = msgspec.structs.replace(self.shared.settings, guide_seen=True)
            save_settings(self.shared.settings)

    def _practise(self, setup: Setup) -> None:
        game = start_game(
            replace(setup, engine=self.shared.engine, sizes=self.shared.sizes), self.shared.worker, watched=True
        )
        self.lesson.watch(self._show_game(game))

    def _finish_lesson(self) -> None:
        self.go_to(self.dice_setup if self._screens.currentWidget() is self.dice_screen else self.brick_setup)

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

    @property
    def _table_of_the_settings(self) -> object:
        return self.shared.sizes, self.shared.table, self.shared.settings.grazing_touches

    def _use(self, settings: Settings) -> None:
        table_of_the_settings = self._table_of_the_settings
        if settings.sizes != self.shared.settings.sizes:
            self._own_set = None
        spoken, self.shared.settings = self.shared.settings.language, settings
        self.shared.speaker.muted = not settings.sound
        self.shared.sizes = self._own_set or settings.sizes or ASSUMED
        if table_of_the_settings != self._table_of_the_settings:
            self.hosting.follow_settings()
        if settings.language != spoken:
            speak(settings.language)
            self._remake_screens()
        self.dice_setup.show_steadiness(parse_steadiness(settings.hand))

    def _remake_screens(self) -> None:
        """In the present language, each going on where it was."""
        old, showing = self._all_screens, self._screens.currentWidget()
        place = self._screens.currentIndex()
        sandbox, replay = self.sandbox_screen, self.replay_screen
        dice_setup, brick_setup = self.dice_setup, self.brick_setup
        game = showing.game if isinstance(showing, DiceScreen | BrickScreen) else None
        game = self._finished if showing is self.result_screen else game
        self._make_screens()
        self.sandbox_screen.take_over(sandbox)
        self.dice_setup.take_over(dice_setup)
        self.brick_setup.show_setup(brick_setup.take_setup())
        self._bring_up(self._all_screens[place])
        if showing is replay:
            self.replay_screen.start(replay.moves)
        elif game and self.lesson.running:
            self.lesson.watch(self._show_game(game))
        elif game:
            self._show_game(game)
        self.host_bar.refresh()
        for screen in old:
            self._screens.removeWidget(screen)
            screen.deleteLater()

    def _show_markers(self) -> None:
        if isinstance(screen := self._screens.currentWidget(), SandboxScreen | BrickScreen):
            screen.do()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._autosave.retry()
        lobby = self.hosting.lobby
        if not self._may_lose_moves and (self._autosave.game_is_unsaved or (lobby and lobby.playing and lobby.warning)):
            event.ignore()
            question = tr("The game cannot be saved. Quit, and lose its latest moves?")
            confirm(self, question, tr("Quit"), self._close_unsaved)
        else:
            event.setAccepted(self._menus.sandbox.may_close())

    def _close_unsaved(self) -> None:
        self._may_lose_moves = True
        self.close()
        self._may_lose_moves = False
