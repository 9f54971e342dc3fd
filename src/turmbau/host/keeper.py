"""Keeps a party's autosave up to date, without making the game wait for the disk."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.games.autosave import RETRY_S, Chore
from turmbau.games.saving import SavedGame
from turmbau.host.party import Party
from turmbau.host.saving import MOST_KEPT_MOVES, PartyFolder, SavedParty, store_party
from turmbau.play.bricks import BrickView, remember

_LEAST_GAP_S, _LONGEST_GAP_S = 0.05, 2.0
_REST_FACTOR = 20  # a long game's file takes longer to write, and so is written less often


class Keeper:
    """A full disk does not stop the game. Everyone is told whenever saving begins to fail, and it is tried again."""

    def __init__(
        self, party: Party, folder: PartyFolder, asked: str, tell: Callable[[TurmbauError | None], object]
    ) -> None:
        """`tell` gets None once saving works again."""
        self.port, self._tell = 0, tell
        self._party, self._folder, self._asked = party, folder, asked
        self._written: tuple[SavedParty | None, SavedGame | None] = (None, None)
        self._games_begun = party.games_begun
        self._saving, self._remembering = Chore(), Chore()
        self._due = asyncio.Event()

    def _latest(self) -> tuple[SavedParty, SavedGame | None]:
        party = self._party
        return store_party(party, self._asked, self.port), party.recorder.saved if party.recorder else None

    def follow(self) -> None:
        """With the party's lock."""
        if (recorder := self._party.recorder) and recorder.follow():
            recorder.keep_only_last(MOST_KEPT_MOVES)
        saved, game = self._latest()
        if not self._saving.failing and (saved != self._written[0] or game is not self._written[1]):
            self._due.set()

    async def run(self) -> None:
        clock = asyncio.get_running_loop().time
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(RETRY_S if self._saving.failing or self._remembering.failing else None):
                    await self._due.wait()
            self._due.clear()
            began = clock()
            await asyncio.to_thread(self.write)
            await asyncio.sleep(min(max(_LEAST_GAP_S, _REST_FACTOR * (clock() - began)), _LONGEST_GAP_S))

    def write(self) -> None:
        party = self._party
        with party.lock:
            (saved, game), games_begun, view = self._latest(), party.games_begun, party.game and party.game.view(None)
        if error := self._saving.do(partial(self._save, saved, game, games_begun)):
            self._tell(TurmbauError(tr("The game is not being saved: {error}. It is tried again.", error=error)))
        if self._saving.failing != party.unsaved:
            with party.lock:
                party.note_saving(works=not self._saving.failing)
            if not party.unsaved:
                self._tell(None)
        if isinstance(view, BrickView) and view.won:
            error = self._remembering.do(partial(remember, view))
        else:
            error = self._remembering.retry()
        if error:
            self._tell(error)

    def _save(self, saved: SavedParty, game: SavedGame | None, games_begun: int) -> None:
        # After a failure both files are written, since it may have cost either.
        (written, written_game), self._written = self._written, (None, None)
        if game and games_begun != self._games_begun:
            self._folder.put_aside(self._folder.game_file)
            self._games_begun = games_begun
        if not self._folder.party_file.exists():
            written = written_game = None
        self._folder.save(saved if saved != written else None, game if game is not written_game else None)
        self._written = (saved, game)
