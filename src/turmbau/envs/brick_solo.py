"""`turmbau/BrickSolo-v0`: one round of solo TowerBrix."""

from dataclasses import replace
from typing import Any

from turmbau.base.processes import AtOnce
from turmbau.cards.decks import DeckLike, as_deck
from turmbau.envs.bricklaying import ACTIONS, Bricklaying
from turmbau.envs.common import ForOne, Step, counted
from turmbau.games.starting import start_game
from turmbau.play.bricks import BrickSetup, commands, play_rounds
from turmbau.play.core import Seat


class BrickSolo(Bricklaying, ForOne):
    """Three steps move a brick. Finishing the tower earns the round's points."""

    def __init__(self, deck: DeckLike = "green", value: int = 8, most_steps: int = 300, **options: Any) -> None:
        setup = BrickSetup([Seat("Builder")], "solo", as_deck(deck), value=counted("value", value, 2, 54))
        self._most_steps = counted("most_steps", most_steps, 1)
        super().__init__(setup, **options)
        self._set_spaces(self._observed, ACTIONS)

    def _begin(self, seed: int) -> Step:
        self._start_game(seed)
        self._submit(0, commands.Deal())
        self._steps = 0
        return Step([0.0])

    def _act(self, seat: int, action: int | None) -> Step:
        self._steps += 1
        if action is not None and self._choose(seat, action):
            self._settle(seat)
        result = self._view(seat).result
        points = result.points if result and action is not None else 0
        return Step([float(points)], result is not None, self._steps >= self._most_steps)

    def _own_info(self) -> dict[str, Any]:
        return {"cards": tuple(card.id for card in self._view(0).cards)}

    def _bot_return(self, seed: int) -> float:
        setup = replace(self._setup, team=[Seat("Builder", bot=True)], seed=seed)
        return float(next(play_rounds(start_game(setup, AtOnce()))).result.points)
