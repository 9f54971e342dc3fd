"""The one game that is kept: how it is begun, gone on with, saved and replaced."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import IllegalMove, InputError, TurmbauError
from turmbau.base.language import tr
from turmbau.games import saving
from turmbau.games.autosave import RETRY_S, Autosave, autosave_is_unfinished, game_autosave
from turmbau.games.starting import Setup, rematch, start_game
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import Core
from turmbau.play.together import TableGame
from turmbau.window.widgets.dialogs import ask_what_to_open, ask_where_to_save, confirm, show_error
from turmbau.window.widgets.shared import Shared


class CurrentGame:
    def __init__(self, window: QWidget, shared: Shared, show: Callable[[Core[Any]], None]) -> None:
        self._window, self._shared, self._show, self._autosave = window, shared, show, Autosave(shared.folder)
        self._retry = QTimer(window, interval=round(1000 * RETRY_S), singleShot=True)
        self._retry.timeout.connect(partial(self.autosave, Autosave.retry))

    def autosave(self, keep: Callable[[Autosave], Exception | None]) -> None:
        """A failure is shown, and tried again."""
        if error := keep(self._autosave):
            told = tr("The autosave has failed: {error}. It is tried again.", error=error)
            show_error(self._window, TurmbauError(told))
        if self._autosave.failing and not self._retry.isActive():
            self._retry.start()

    def is_saved(self) -> bool:
        """After one more try."""
        self._autosave.retry()
        return not self._autosave.game_file.failure

    @property
    def recorder(self) -> saving.Recorder | None:
        return self._autosave.recorder

    @property
    def game(self) -> Core[Any] | None:
        return self._autosave.recorder.game if self._autosave.recorder else None

    @property
    def unfinished(self) -> bool:
        """It may be the autosave of an earlier run."""
        return not self.game.over if self.game else autosave_is_unfinished(self._shared.folder)

    def start(self, setup: Setup) -> None:
        shared, style = self._shared, setup.sizes.die_style
        setup = replace(setup, engine=shared.engine, table=shared.table, sizes=shared.sizes)
        if isinstance(setup, BrickSetup):
            setup = replace(setup, grazing_touches=shared.settings.grazing_touches)
        else:
            setup = replace(setup, sizes=shared.sizes.with_dice(style))
        self._replace_with(saving.Recorder(start_game(setup, shared.worker, watched=True)))

    def rematch(self) -> None:
        if self.game:
            self.start(rematch(self.game))

    def go_on(self, then: Callable[[], object] = lambda: None) -> None:
        def play(recorder: saving.Recorder) -> None:
            self._play(recorder)
            then()

        if self.game:
            self._show(self.game)
            then()
        else:
            self._resume(game_autosave(self._shared.folder), play)

    def let_go(self) -> None:
        """A party keeps it from now on."""
        self._autosave.let_go()

    def take_back(self, recorder: saving.Recorder) -> bool:
        """From a party, unless another game is unfinished. It raises if the game cannot be stored here."""
        if self.unfinished:
            return False
        self._autosave.begin(recorder)
        recorder.follow()
        self._autosave.game_file.content = recorder.saved
        if error := self._autosave.game_file.write():
            self._autosave.let_go()
            raise error
        self._show(recorder.game)
        return True

    def open(self) -> None:
        if file := ask_what_to_open(self._window, tr("Open a game")):
            self._resume(file, self._replace_with)

    def _resume(self, file: Path, then: Callable[[saving.Recorder], None]) -> None:
        recorder = saving.resume(file, self._shared.worker, watched=True)
        if isinstance(recorder.game, TableGame):
            raise InputError(tr("{path}: this is a hosted sandbox; choose Invite to go on with it", path=file))
        if engine := recorder.missing_engine:
            confirm(self._window, saving.stand_in_line(engine), tr("Go on"), partial(then, recorder))
        else:
            then(recorder)

    def save(self, hosted: saving.SavedGame | None = None) -> None:
        if not (saved := hosted or (self.recorder and self.recorder.saved)):
            raise IllegalMove(tr("no game is being played"))
        if file := ask_where_to_save(self._window, tr("Save the game"), "json"):
            saving.save_game(saved, file)

    def _replace_with(self, recorder: saving.Recorder) -> None:
        """The new game is made first, so that a bad setup or file is refused before anything is asked."""
        if self.unfinished:
            question = tr("Your last game is not finished. Do you want to give it up for this one?")
            confirm(self._window, question, tr("Replace it"), partial(self._play, recorder))
        else:
            self._play(recorder)

    def _play(self, recorder: saving.Recorder) -> None:
        self._autosave.begin(recorder)
        self._show(recorder.game)
