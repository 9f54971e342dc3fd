"""The window's frame, and the way from one screen to another."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QMainWindow, QSizePolicy, QStackedWidget, QWidget

from turmbau.base.errors import IllegalMove, TurmbauError
from turmbau.base.language import tr
from turmbau.base.settings import Settings, save_settings
from turmbau.base.sizes import use_sizes
from turmbau.play import saving
from turmbau.play.autosave import Autosave, game_autosave, sandbox_autosave
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import Core
from turmbau.play.dice import DiceView, parse_steadiness
from turmbau.play.rematch import autosave_is_unfinished, rematch
from turmbau.play.starting import Setup, start_game
from turmbau.window.bricks.outcome import brick_outcome
from turmbau.window.bricks.screen import BrickScreen
from turmbau.window.bricks.setup import BrickSetupScreen
from turmbau.window.dice.outcome import dice_outcome
from turmbau.window.dice.screen import DiceScreen
from turmbau.window.dice.setup import DiceSetupScreen
from turmbau.window.lessons.bricks import BRICK_LESSON
from turmbau.window.lessons.dice import DICE_LESSON
from turmbau.window.lessons.lesson_bar import LessonBar
from turmbau.window.lessons.steps import Chapter
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.shell.application import speak
from turmbau.window.shell.deck_editor import DeckEditor
from turmbau.window.shell.help_pages import PAGES, HelpDialog
from turmbau.window.shell.menus import Menus
from turmbau.window.shell.replay_screen import ReplayScreen
from turmbau.window.shell.result_screen import ResultScreen
from turmbau.window.shell.settings_dialog import SettingsDialog
from turmbau.window.shell.start_screen import StartScreen
from turmbau.window.widgets.basics import ask_where_to_save, column, show_error
from turmbau.window.widgets.questions import confirm
from turmbau.window.widgets.shared import Shared


class MainWindow(QMainWindow):
    def __init__(self, worker: Executor, settings: Settings, engine: str | None = None) -> None:
        super().__init__()
        self.shared, self._autosave = Shared(worker, settings, engine=engine), Autosave()
        self.lesson, self._screens = LessonBar(), QStackedWidget()
        self.lesson.game_wanted.connect(lambda setup: self._try(partial(self._practise, setup)))
        self.lesson.left.connect(lambda: self.go_to(self.start_screen))
        self.lesson.finished.connect(self._finish_lesson)
        whole = column(self.lesson, self._screens)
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

    # Screens

    @property
    def _all_screens(self) -> list[QWidget]:
        games = [self.dice_setup, self.dice_screen, self.brick_setup, self.brick_screen, self.result_screen]
        return [self.start_screen, self.sandbox_screen, self.replay_screen, *games]

    def _make_screens(self) -> None:
        self.start_screen, self.sandbox_screen = StartScreen(), SandboxScreen(self.shared)
        self.replay_screen, self.result_screen = ReplayScreen(), ResultScreen()
        self.dice_setup, self.dice_screen = DiceSetupScreen(), DiceScreen(self.shared)
        self.brick_setup, self.brick_screen = BrickSetupScreen(), BrickScreen(self.shared)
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
            setup.started.connect(partial(self._replace_game, partial(self._start_from, setup)))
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
            "resume": self._go_on,
            "rematch": self._rematch,
            "recover": self._recover_sandbox,
            "save": self._save_game,
            "open": partial(self._with_saved_game, self._open_game),
            "replay": partial(self._with_saved_game, lambda file: self.replay(saving.load_game(file))),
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
            has_sandbox = self.sandbox_screen.is_empty and sandbox_autosave().exists()
            self.start_screen.offer(not self.shared.settings.guide_seen, self._has_unfinished_game, has_sandbox)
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
        self._report(self.sandbox_screen.keep(self._autosave))

    def _recover_sandbox(self) -> None:
        self.go_to(self.sandbox_screen)
        self.sandbox_screen.recover()

    # Games

    @property
    def _has_unfinished_game(self) -> bool:
        return not self._autosave.recorder.game.over if self._autosave.recorder else autosave_is_unfinished()

    def _replace_game(self, begin: Callable[[], object]) -> None:
        if self._has_unfinished_game:
            question = tr("Your last game is not finished. Do you want to give it up for this one?")
            confirm(self, question, tr("Replace it"), partial(self._try, begin))
        else:
            self._try(begin)

    def _start_from(self, screen: DiceSetupScreen | BrickSetupScreen) -> None:
        self._start(screen.take_setup())

    def _rematch(self) -> None:
        if recorder := self._autosave.recorder:
            self._start(rematch(recorder.game))

    def _start(self, setup: Setup) -> None:
        shared = self.shared
        setup = replace(setup, engine=shared.engine, table=shared.table)
        if isinstance(setup, BrickSetup):
            setup = replace(setup, grazing_touches=shared.settings.grazing_touches)
        self._play(saving.Recorder(start_game(setup, shared.worker, watched=True)))

    def _go_on(self) -> None:
        if recorder := self._autosave.recorder:
            self._show_game(recorder.game)
        else:
            self._play(saving.resume(game_autosave(), self.shared.worker, watched=True))

    def _open_game(self, file: Path) -> None:
        self._replace_game(partial(self._play, saving.resume(file, self.shared.worker, watched=True)))

    def _play(self, recorder: saving.Recorder) -> None:
        self.lesson.end()
        self._autosave.begin(recorder)
        self._show_game(recorder.game)

    def _show_game(self, game: Core[Any]) -> DiceScreen | BrickScreen:
        screen = self.dice_screen if isinstance(game.view(None), DiceView) else self.brick_screen
        self._bring_up(screen)
        screen.do() if getattr(screen, "game", None) is game else screen.start(game)
        return screen

    def _game_changed(self, screen: DiceScreen | BrickScreen) -> None:
        if self.lesson.running:
            return
        self._report(self._autosave.keep_game())
        if screen.view.over and screen is self._screens.currentWidget():
            view = screen.view
            self.result_screen.show_outcome(dice_outcome(view) if isinstance(view, DiceView) else brick_outcome(view))
            self.go_to(self.result_screen)
            self._try(self._stop_welcoming)

    def _break_off(self, error: TurmbauError) -> None:
        """The game is stuck in the middle of a move, but its autosave is not."""
        if not self.lesson.running:
            self._autosave.recorder = None
            error = TurmbauError(tr("The game was broken off: {error}. You can go on from the last move.", error=error))
        self.go_to(self.start_screen)
        show_error(self, error)

    def _save_game(self) -> None:
        if self.lesson.running or not (self._autosave.recorder and (saved := self._autosave.recorder.saved)):
            raise IllegalMove(tr("no game is being played"))
        if file := ask_where_to_save(self, tr("Save the game"), "json"):
            saving.save_game(saved, file)

    def _with_saved_game(self, work: Callable[[Path], object]) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Open a game"), "", "*.json")[0]:
            work(Path(name))

    def replay(self, saved: saving.SavedGame) -> None:
        self.go_to(self.replay_screen)
        self.replay_screen.start(saved.moves)

    # Lessons. Their games are not saved, so they replace none.

    def _learn(self, lesson: Sequence[Chapter[Any]]) -> None:
        self.lesson.begin(lesson)
        self._stop_welcoming()

    def _stop_welcoming(self) -> None:
        if not self.shared.settings.guide_seen:
            self.shared.settings = msgspec.structs.replace(self.shared.settings, guide_seen=True)
            save_settings(self.shared.settings)

    def _practise(self, setup: Setup) -> None:
        game = start_game(replace(setup, engine=self.shared.engine), self.shared.worker, watched=True)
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

    def _use(self, settings: Settings) -> None:
        spoken, self.shared.settings = self.shared.settings.language, settings
        self.shared.speaker.muted = not settings.sound
        use_sizes(settings.sizes)
        if settings.language != spoken:
            speak(settings.language)
            self._remake_screens()
        self.dice_setup.show_steadiness(parse_steadiness(settings.hand))

    def _remake_screens(self) -> None:
        """In the present language, each going on where it was."""
        old, showing = self._all_screens, self._screens.currentWidget()
        place = self._screens.currentIndex()
        sandbox, replay, dice_setup, brick_setup = (
            self.sandbox_screen,
            self.replay_screen,
            self.dice_setup,
            self.brick_setup,
        )
        game = showing.game if isinstance(showing, DiceScreen | BrickScreen) else None
        if showing is self.result_screen and self._autosave.recorder:
            game = self._autosave.recorder.game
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
        for screen in old:
            self._screens.removeWidget(screen)
            screen.deleteLater()

    def _show_markers(self) -> None:
        if isinstance(screen := self._screens.currentWidget(), SandboxScreen | BrickScreen):
            screen.do()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._menus.sandbox.may_close())
