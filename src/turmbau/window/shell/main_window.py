"""The window's frame, and the way from one screen to another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMenuBar, QSizePolicy, QStackedWidget, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.base.settings import Settings, save_settings
from turmbau.base.sizes import ASSUMED
from turmbau.games.autosave import Autosave, sandbox_autosave
from turmbau.games.saving import SavedGame, load_game, replay_line
from turmbau.games.starting import Setup, start_game
from turmbau.play.access import Access
from turmbau.play.dice import DiceSetup, DiceView, parse_steadiness
from turmbau.play.together import SharedView
from turmbau.presentation.outcome import outcome_of
from turmbau.scene.model import Scene
from turmbau.window.bricks.screen import BrickScreen
from turmbau.window.bricks.setup import BrickSetupScreen
from turmbau.window.dice.screen import DiceScreen
from turmbau.window.dice.setup import DiceSetupScreen
from turmbau.window.hosting.host_bar import HostBar
from turmbau.window.hosting.hosting import Hosting
from turmbau.window.hosting.invite_screen import InviteScreen
from turmbau.window.hosting.shared_table_screen import SharedTableScreen
from turmbau.window.lessons.bricks import BRICK_LESSON
from turmbau.window.lessons.dice import DICE_LESSON
from turmbau.window.lessons.steps import Chapter, LessonBar
from turmbau.window.sandbox.menus import SandboxMenus
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.shell.application import speak
from turmbau.window.shell.current_game import CurrentGame
from turmbau.window.shell.deck_editor import DeckEditor
from turmbau.window.shell.help_pages import HelpDialog
from turmbau.window.shell.replay_screen import ReplayScreen
from turmbau.window.shell.result_screen import ResultScreen
from turmbau.window.shell.settings_dialog import SettingsDialog
from turmbau.window.shell.start_screen import StartScreen
from turmbau.window.widgets.basics import add_action, add_menu, button, column, panel, resize_on_screen
from turmbau.window.widgets.dialogs import ask_what_to_open, choose, confirm, show_error, showing_errors
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.shared import Shared


class MainWindow(QMainWindow):
    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self.shared, self._may_lose_moves = shared, False
        self._finished: Access[Any] | None = None
        """The game on the result screen."""
        self._current = CurrentGame(self, shared, self._play)
        self.lesson = LessonBar(self._practise, self._finish_lesson, self._go_home)
        self.hosting, self._screens = Hosting(self, shared, self._current.take_back), QStackedWidget()
        self.hosting.changed.connect(self._wake_table)
        self.hosting.table_wanted.connect(self._show_party)
        self.hosting.lobby_wanted.connect(lambda: self.go_to(self.invite_screen))
        self.hosting.stopped.connect(self._go_home)
        self.setCentralWidget(panel(column(HostBar(self.hosting), self.lesson, self._screens, spacing=0)))
        self.destroyed.connect(lambda: shared.crew.stop())
        resize_on_screen(self, 1280, 720)
        self._make_screens()
        self._try(partial(self._use, shared.settings))
        self._go_home()

    def _try(self, work: Work) -> None:
        with showing_errors(self):
            work()

    def begin_with(self, given: Scene | Setup | SavedGame, file: Path | None = None) -> None:
        if isinstance(given, SavedGame):
            self.replay(given)
        elif isinstance(given, Scene):
            self.go_to(self.sandbox_screen)
            self.sandbox_screen.show_scene(given, file)
        else:
            screen = self.dice_setup if isinstance(given, DiceSetup) else self.brick_setup
            screen.show_setup(given)
            self.go_to(screen)

    # Screens

    def _make_screens(self) -> None:
        self.sandbox_screen, self.invite_screen = SandboxScreen(self.shared), InviteScreen(self.hosting)
        self.dice_setup, self.dice_screen = DiceSetupScreen(self.shared.sizes), DiceScreen(self.shared)
        self.brick_setup, self.brick_screen = BrickSetupScreen(), BrickScreen(self.shared)
        self.replay_screen, self.shared_table = ReplayScreen(), SharedTableScreen(self.shared)
        self.result_screen = ResultScreen(partial(self._try, self._rematch), self._go_home)
        self.start_screen = StartScreen(lambda name: self._try(self._start_choices[name]))
        games = [self.dice_setup, self.dice_screen, self.brick_setup, self.brick_screen, self.result_screen]
        hosted = [self.invite_screen, self.shared_table]
        self._all_screens = [self.start_screen, self.sandbox_screen, self.replay_screen, *hosted, *games]
        for screen in self._all_screens:
            self._screens.addWidget(screen)
        self._make_menus()
        self.sandbox_screen.shown.connect(self._sandbox_changed)
        self.sandbox_screen.chores.busy_changed.connect(self.menuBar().setDisabled)
        for setup, table in ((self.dice_setup, self.dice_screen), (self.brick_setup, self.brick_screen)):
            setup.left.connect(self._go_home)
            setup.started.connect(partial(self._take_setup, setup, self._current.start))
            setup.invited.connect(partial(self._take_setup, setup, self.hosting.begin))
            table.clock.failed.connect(self._break_off)
            table.shown.connect(partial(self._game_changed, table))

    @property
    def _start_choices(self) -> dict[str, Work]:
        return {
            "dice": partial(self.go_to, self.dice_setup),
            "bricks": partial(self.go_to, self.brick_setup),
            "sandbox": partial(self.go_to, self.sandbox_screen),
            "learn_dice": partial(self._learn, DICE_LESSON),
            "learn_bricks": partial(self._learn, BRICK_LESSON),
            "resume": self._go_on,
            "invite": self._invite,
            "recover": self._recover_sandbox,
            "decks": self._edit_deck,
            "settings": self._edit_settings,
            "guide": partial(self._show_help, "guide"),
        }

    def _make_menus(self) -> None:
        self.setMenuBar(bar := QMenuBar())
        self._invite_button = button(
            tr("Invite guests"), self._host_current_game, tr("They join this very game"), "tour"
        )
        self._invite_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar.setCornerWidget(self._invite_button)
        game = add_menu(bar, tr("&Game"))
        for text, keys, work, tip in (
            (tr("&Start screen"), "Ctrl+Home", self._go_home, tr("Choose another game. This one is kept")),
            (tr("&Invite…"), "", self._invite, tr("Play together, each with their own phone or laptop")),
            (tr("S&ave the game…"), "Ctrl+G", self._save_game, tr("The game of Würfelturm or TowerBrix")),
            (tr("&Open a game…"), "", self._current.open, tr("Go on with a saved game")),
            (tr("&Replay a game…"), "", self._open_replay, tr("Step through a saved game")),
            (tr("&Deck editor…"), "", self._edit_deck, tr("Write cards of your own")),
            (tr("Se&ttings…"), "", self._edit_settings, tr("Language, sound and sizes")),
            (tr("&Quit"), "Ctrl+Q", self.close, tr("Close the window")),
        ):
            add_action(game, text, partial(self._try, work), keys, tip)
        self._sandbox_menus = SandboxMenus(bar, self.sandbox_screen)
        view = add_menu(bar, tr("&View"))
        for text, keys, marker, tip in (
            (tr("Contacts"), "F2", "contacts", tr("Mark where pieces touch")),
            (tr("Centre of mass"), "F3", "centre_of_mass", tr("Mark the centre of mass")),
            (tr("Weakest joint and tilt margin"), "F4", "weakest_joint", tr("Mark where it would give way first")),
        ):
            action = add_action(view, text, partial(self._toggle_marker, marker), keys, tip)
            action.setCheckable(True)
            action.setChecked(getattr(self.shared.markers, marker))
        pages = add_menu(bar, tr("&Help"))
        for page, text, keys, tip in (
            ("guide", tr("Guide"), "", tr("The basics, on one page")),
            ("keys", tr("Keys"), "F1", tr("All keys and gestures")),
            ("dice", "Würfelturm", "", tr("The rules")),
            ("bricks", "TowerBrix", "", tr("The rules")),
        ):
            add_action(pages, text, partial(self._show_help, page), keys, tip)
        self._sandbox_menus.add_commands(view, pages)

    def _go_home(self) -> None:
        self.go_to(self.start_screen)

    def go_to(self, screen: QWidget) -> None:
        self.lesson.end()
        self._bring_up(screen)

    def _bring_up(self, screen: QWidget) -> None:
        if screen is self.start_screen:
            has_sandbox = self.sandbox_screen.is_empty and sandbox_autosave(self.shared.folder).exists()
            has_game = self._current.unfinished or self.hosting.keeps_a_game
            self.start_screen.offer(not self.shared.settings.guide_seen, has_game, has_sandbox)
        for each in self._all_screens:  # a hidden screen must not make the window larger
            policy = QSizePolicy.Policy.Preferred if each is screen else QSizePolicy.Policy.Ignored
            each.setSizePolicy(policy, policy)
        self._screens.setCurrentWidget(screen)
        screen.setFocus()
        self._sandbox_menus.offer(screen is self.sandbox_screen)
        self._show_title()
        self._offer_to_invite()

    def _show_title(self) -> None:
        names: dict[QWidget | None, str] = {
            self.sandbox_screen: self._sandbox_menus.title,
            self.dice_screen: "Würfelturm",
            self.brick_screen: "TowerBrix",
        }
        self.setWindowTitle(" – ".join(filter(None, [names.get(self._screens.currentWidget()), "turmbau"])))

    def _sandbox_changed(self) -> None:
        self._show_title()
        self._current.autosave(self.sandbox_screen.keep)

    def _recover_sandbox(self) -> None:
        self.go_to(self.sandbox_screen)
        self.sandbox_screen.recover()

    # Games

    def _take_setup(self, screen: DiceSetupScreen | BrickSetupScreen, begin: Callable[[Setup], None]) -> None:
        with showing_errors(self):
            begin(screen.take_setup())

    def _go_on(self) -> None:
        if self.hosting.keeps_a_game and not self._current.unfinished:
            self.hosting.go_on()
        else:
            self._current.go_on()

    def _save_game(self) -> None:
        self._current.save(
            None if self._current.unfinished and not self._shows(self.hosting.game) else self.hosting.adopted
        )

    def _shows(self, game: Access[Any] | None) -> bool:
        return game is not None and getattr(self._screens.currentWidget(), "game", None) is game

    def _play(self, game: Access[Any]) -> None:
        self.lesson.end()
        self._try(partial(self._show_game, game))

    def _show_game(self, game: Access[Any]) -> DiceScreen | BrickScreen:
        screen = self.dice_screen if isinstance(game.view(None), DiceView) else self.brick_screen
        self._bring_up(screen)
        screen.do() if getattr(screen, "game", None) is game else screen.start(game)
        self._offer_to_invite()
        return screen

    def _game_changed(self, screen: DiceScreen | BrickScreen) -> None:
        if self.lesson.running:
            return
        self._current.autosave(Autosave.keep_game)
        if screen.view.over and screen is self._screens.currentWidget():
            view, self._finished = screen.view, screen.game
            self.result_screen.show_outcome(outcome_of(view))
            self.go_to(self.result_screen)
            self._try(self._stop_welcoming)

    def _rematch(self) -> None:
        self.hosting.rematch() if self._finished and self._finished.has_guests else self._current.rematch()

    def _break_off(self, error: TurmbauError) -> None:
        """The game is stuck in the middle of a move, so its autosave goes back to the last one."""
        if not self.lesson.running:
            self._current.autosave(Autosave.break_off)
            error = TurmbauError(tr("The game was broken off: {error}. You can go on from the last move.", error=error))
        self._go_home()
        show_error(self, error)

    def _open_replay(self) -> None:
        if file := ask_what_to_open(self, tr("Open a game")):
            self.replay(load_game(file))

    def replay(self, saved: SavedGame) -> None:
        self.go_to(self.replay_screen)
        self.replay_screen.start(saved.moves)
        if saved.lacks_its_engine:
            show_error(self, TurmbauError(replay_line(saved.engine)))

    # Hosting

    def _invite(self) -> None:
        """To the game on the table, if there is one."""
        if self._shows(self._current.game):
            self._host_current_game()
        elif self._current.unfinished and not self.hosting.host:
            go_on = partial(self._try, partial(self._current.go_on, self._host_current_game))
            question = tr("Your last game is not finished. Which game shall guests join?")
            choose(self, question, {tr("That game"): go_on, tr("Another game"): self.hosting.begin})
        else:
            self.hosting.begin()

    def _host_current_game(self) -> None:
        if recorder := self._current.recorder:
            self.hosting.adopt(recorder, self._current.let_go)

    def _offer_to_invite(self) -> None:
        self._invite_button.setVisible(self._shows(self._current.game))

    def _show_party(self) -> None:
        if not (game := self.hosting.game):
            self.go_to(self.invite_screen)
        elif isinstance(game.view(None), SharedView):
            self.shared_table.start(game)
            self.go_to(self.shared_table)
        else:
            self._play(game)

    def _wake_table(self) -> None:
        if isinstance(screen := self._screens.currentWidget(), DiceScreen | BrickScreen | SharedTableScreen):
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
        with showing_errors(self):
            setup = replace(setup, engine=self.shared.engine, sizes=self.shared.sizes)
            self.lesson.watch(self._show_game(start_game(setup, self.shared.worker, watched=True)))

    def _finish_lesson(self) -> None:
        self.go_to(self.dice_setup if self._screens.currentWidget() is self.dice_screen else self.brick_setup)

    # Settings and help

    def _show_help(self, page: str) -> None:
        HelpDialog(self, page).open()

    def _edit_deck(self) -> None:
        DeckEditor(self).open()

    def _edit_settings(self) -> None:
        SettingsDialog(self, self.shared.settings, self._use).open()

    def _use(self, settings: Settings) -> None:
        before, self.shared.settings = self.shared.settings, settings
        self.shared.speaker.muted = not settings.sound
        if settings.sizes != before.sizes:  # until then, a set from the command line stands in for them
            self.shared.sizes = settings.sizes or ASSUMED
            self.dice_setup.follow_set(self.shared.sizes)
        if any(getattr(settings, name) != getattr(before, name) for name in ("sizes", "surface", "grazing_touches")):
            self.hosting.follow_settings()
        if settings.language != before.language:
            speak(settings.language)
            self._remake_screens()
        self.dice_setup.show_steadiness(parse_steadiness(settings.hand, self.shared.sizes))

    def _remake_screens(self) -> None:
        """In the present language, each going on where it was."""
        old, showing, place = self._all_screens, self._screens.currentWidget(), self._screens.currentIndex()
        sandbox, dice_setup, brick_setup = self.sandbox_screen, self.dice_setup, self.brick_setup
        game = showing.game if isinstance(showing, DiceScreen | BrickScreen) else None
        game = self._finished if showing is self.result_screen else game
        self._make_screens()
        self.sandbox_screen.take_over(sandbox)
        self.dice_setup.take_over(dice_setup)
        self.brick_setup.show_setup(brick_setup.take_setup())
        self._bring_up(self._all_screens[place])
        if isinstance(showing, SharedTableScreen):
            self._show_party()
        elif isinstance(showing, ReplayScreen):
            self.replay_screen.start(showing.moves)
        elif game and self.lesson.running:
            self.lesson.watch(self._show_game(game))
        elif game:
            self._show_game(game)
        self.hosting.changed.emit()
        for screen in old:
            self._screens.removeWidget(screen)
            screen.deleteLater()

    def _toggle_marker(self, name: str) -> None:
        setattr(self.shared.markers, name, not getattr(self.shared.markers, name))
        if isinstance(screen := self._screens.currentWidget(), SandboxScreen | BrickScreen):
            screen.do()

    def closeEvent(self, event: QCloseEvent) -> None:
        lobby = self.hosting.lobby
        is_unsaved = not self._current.is_saved() or (lobby and lobby.playing and lobby.warning)
        if is_unsaved and not self._may_lose_moves:
            event.ignore()
            question = tr("The game cannot be saved. Quit, and lose its latest moves?")
            confirm(self, question, tr("Quit"), self._close_unsaved)
        else:
            event.setAccepted(self._sandbox_menus.may_close())

    def _close_unsaved(self) -> None:
        self._may_lose_moves = True
        self.close()
        self._may_lose_moves = False
