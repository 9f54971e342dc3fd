"""`turmbau/BrickSolo-v0`: one round of solo TowerBrix."""

from dataclasses import replace
from typing import Any

from turmbau.base.processes import AtOnce
from turmbau.cards.decks import DeckLike, as_deck
from turmbau.envs.bricklaying import ACTIONS, Bricklayer
from turmbau.envs.common import ForOne, Mask, Observation, Step, counted
from turmbau.games.starting import start_game
from turmbau.play.bricks import BrickSetup, commands, play_rounds
from turmbau.play.core import Seat
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene


class BrickSolo(ForOne):
    """Three steps move a brick. Finishing the tower earns the round's points."""

    def __init__(self, deck: DeckLike = "green", value: int = 8, most_steps: int = 300, **options: Any) -> None:
        setup = BrickSetup(
            [Seat("Builder")], "solo", as_deck(deck), filtered=False, value=counted("value", value, 2, 54)
        )
        self._most_steps = counted("most_steps", most_steps, 1)
        super().__init__(**options)
        self._layer = Bricklayer(replace(setup, engine=self._engine, quick=self._quick, sizes=self._sizes))
        self._set_spaces(self._layer.observed, ACTIONS)

    def _begin(self, seed: int) -> Step:
        self._layer.begin(seed)
        self._layer.submit(0, commands.Deal())
        self._steps = 0
        return Step([0.0])

    def _act(self, seat: int, action: int | None) -> Step:
        self._steps += 1
        if action is not None and self._layer.act(seat, action):
            self._layer.settle(seat)
        result = self._layer.view(seat).result
        points = result.points if result and action is not None else 0
        return Step([float(points)], result is not None, self._steps >= self._most_steps)

    def _observe(self, seat: int) -> Observation:
        return self._layer.numbers(seat)

    def _mask(self, seat: int) -> Mask:
        return self._layer.mask(seat)

    def _own_info(self) -> dict[str, Any]:
        return {"cards": tuple(card.id for card in self._layer.view(0).cards)}

    def _sight(self) -> tuple[Scene, Orbit]:
        return self._layer.sight()

    def _bot_return(self, seed: int) -> float:
        setup = replace(self._layer.setup, team=[Seat("Builder", bot=True)], seed=seed)
        return float(next(play_rounds(start_game(setup, AtOnce()))).result.points)
