"""Keeps a party's autosave up to date, without making the game wait for the disk."""

import asyncio
from collections.abc import Callable

from turmbau.base.errors import TurmbauError
from turmbau.host.party import Party
from turmbau.host.saving import MOST_KEPT_MOVES, PartyFolder, SavedParty, store_party
from turmbau.play.bricks import BrickView, remember
from turmbau.play.saving import SavedGame

_LEAST_GAP_S = 0.25
_REST_FACTOR = 20  # a long game's file takes longer to write, and so is written less often


class Keeper:
    def __init__(
        self, party: Party, folder: PartyFolder, asked: str, complain: Callable[[TurmbauError], object]
    ) -> None:
        self.port, self._complain = 0, complain
        self._party, self._folder, self._asked = party, folder, asked
        self._written: tuple[SavedParty | None, SavedGame | None] = (None, None)
        self._games_begun = party.games_begun
        self._complaint = ""
        self._due = asyncio.Event()

    def follow(self) -> None:
        """With the party's lock."""
        if (recorder := self._party.recorder) and recorder.follow():
            recorder.keep_only_last(MOST_KEPT_MOVES)
        self._due.set()

    async def run(self) -> None:
        clock = asyncio.get_running_loop().time
        while await self._due.wait():
            self._due.clear()
            began = clock()
            await asyncio.to_thread(self.write)
            await asyncio.sleep(min(max(_LEAST_GAP_S, _REST_FACTOR * (clock() - began)), 2))

    def write(self) -> None:
        """A full disk does not stop the game; the host is told once."""
        party = self._party
        with party.lock:
            saved, game = store_party(party, self._asked, self.port), party.recorder.saved if party.recorder else None
            games_begun, view = party.games_begun, party.game and party.game.view(None)
        new_game = game if game is not self._written[1] else None
        try:
            if new_game and games_begun != self._games_begun:
                self._folder.put_aside(self._folder.game_file)
                self._games_begun = games_begun
            self._folder.save(saved if saved != self._written[0] else None, new_game)
            self._written = (saved, game)
            if new_game and isinstance(view, BrickView):
                remember(view)
        except TurmbauError as error:
            if self._complaint != (complaint := str(error)):
                self._complaint = complaint
                self._complain(error)
