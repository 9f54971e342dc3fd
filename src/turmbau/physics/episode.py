"""The one mechanism for time: a resting scene plus timed actions gives an episode."""

from collections.abc import Sequence

import msgspec

from turmbau.physics.world import TICK_HZ, World
from turmbau.scene.actions import AnyAction, Place, Remove, Throw
from turmbau.scene.model import Scene
from turmbau.tolerances import FALLEN_SHARE, RESTLESS_S

_MOST_WORK = 600_000  # 30 s for a table of 21 dice; it keeps hundreds of restless pieces from hanging a command


def tick_of(seconds: float) -> int:
    return round(seconds * TICK_HZ)


class Episode:
    """All that happens from one rest to the next, in a freshly built world. It is a context manager."""

    def __init__(self, start: Scene, *, holding: bool = True) -> None:
        self.start = start.with_actions()
        self.actions: list[AnyAction] = []
        self.holding = holding
        self.world = World(self.start, holding=holding)
        self._rested = {piece.id: piece for piece in start.tower}
        self._last_action_tick = self._work_by_then = 0

    def __enter__(self) -> "Episode":
        return self

    def __exit__(self, *_: object) -> None:
        self.world.close()

    def act(self, action: AnyAction) -> None:
        """Do it now, and record it with the present time."""
        self.actions.append(msgspec.structs.replace(action, at_s=self.world.time_s))
        self._note_action()
        self.world.apply(action)
        match action:
            case Place(piece=piece):
                self._rested[piece.id] = piece
            case Throw(piece=piece):
                self._rested.pop(piece.id, None)
            case Remove():
                self._rested.pop(action.target, None)

    def step(self) -> None:
        self.world.step()
        if self.world.driven:
            self._note_action()

    def _note_action(self) -> None:
        self._last_action_tick, self._work_by_then = self.world.ticks, self.world.work

    @property
    def undriven_s(self) -> float:
        """Since the last action ended."""
        return (self.world.ticks - self._last_action_tick) / TICK_HZ

    @property
    def restless(self) -> bool:
        """Whether it has moved for so long that it will never rest, as on a table that is too steep."""
        return self.undriven_s >= RESTLESS_S or self.world.work - self._work_by_then >= _MOST_WORK

    @property
    def over(self) -> bool:
        return self.world.at_rest or self.restless

    def finish(self) -> Scene:
        while not self.over:
            self.step()
        return self.world.scene

    @property
    def fallen(self) -> set[str]:
        """The pieces that are now well below where they last rested or were set down."""
        return {
            piece.id
            for piece in self.world.scene.tower
            if piece.id in self._rested
            and self._rested[piece.id].position_mm[2] - piece.position_mm[2] > FALLEN_SHARE * min(piece.size_mm)
        }


def replay(start: Scene, actions: Sequence[AnyAction], *, holding: bool = True) -> Episode:
    """Run recorded actions, each at its time, and then on until the table rests."""
    with Episode(start, holding=holding) as episode:
        for action in actions:
            while episode.world.ticks < tick_of(action.at_s):
                episode.step()
            episode.act(action)
        episode.finish()
    return episode
