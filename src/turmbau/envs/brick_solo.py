"""`turmbau/BrickSolo-v0`: one round of solo TowerBrix."""

from typing import Any

from turmbau.base.processes import AtOnce
from turmbau.cards.decks import DeckLike, as_deck
from turmbau.envs import bricklaying
from turmbau.envs.common import ForOne, Mask, Observation, Options, counted
from turmbau.games.starting import start_game
from turmbau.play.bricks import BrickSetup, BrickView, commands, play_rounds
from turmbau.play.core import Core, Seat
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene


class BrickSolo(ForOne):
    """Three steps move a brick. Finishing the tower earns the round's points."""

    def __init__(self, deck: DeckLike = "green", value: int = 8, most_steps: int = 300, **options: Any) -> None:
        self._deck, self._value = as_deck(deck), counted("value", value, 2, 54)
        self._most_steps = counted("most_steps", most_steps, 1, 10**9)
        given = Options(**options)
        self._layer = bricklaying.Bricklayer(self._deck, given.quick)
        super().__init__(given, self._layer.observed, bricklaying.ACTIONS)

    def _game_for(self, seed: int, bot: bool) -> Core[BrickView]:
        given = self._options
        chosen: dict[str, Any] = {"seed": seed, "engine": given.engine, "value": self._value, "quick": given.quick}
        return start_game(
            BrickSetup([Seat("Builder", bot)], "solo", self._deck, filtered=False, sizes=given.sizes, **chosen),
            AtOnce(),
        )

    def _begin(self, seed: int) -> None:
        self._game, self._steps = self._game_for(seed, bot=False), 0
        self._game.submit(0, commands.Deal())
        self._view, self._layer.chosen = bricklaying.settled(self._game, 0), []

    def _act(self, action: int | None) -> tuple[float, bool, bool]:
        self._steps += 1
        if action is not None and self._layer.act(self._game, 0, self._view, action):
            self._view = bricklaying.settled(self._game, 0)
        result = self._view.result
        points = result.points if result and action is not None else 0
        return float(points), result is not None, result is None and self._steps >= self._most_steps

    def _observe(self) -> tuple[Observation, Mask, dict[str, Any]]:
        view = self._view
        info = {"cards": tuple(card.id for card in view.cards)}
        return self._layer.numbers(view), self._layer.mask(view), info

    def _sight(self) -> tuple[Scene, Orbit]:
        return bricklaying.sight(self._view)

    def _bot_return(self, seed: int) -> float:
        return float(next(play_rounds(self._game_for(seed, bot=True))).result.points)
