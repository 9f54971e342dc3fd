"""A shared table as it is stored in a saved game."""

from concurrent.futures import Executor
from typing import Annotated

import msgspec

from turmbau.base.records import require_fitting
from turmbau.base.sizes import Sizes
from turmbau.play.authorship import Work
from turmbau.play.core import Seat
from turmbau.play.storing import Actions, set_going
from turmbau.play.together.state import TableSetup, TableState, with_returned
from turmbau.play.together.take_out import judge_falls
from turmbau.play.together.views import TakeOut
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_STEPS_KEPT = 10


class SavedTable(msgspec.Struct, frozen=True, tag_field="kind", tag="sandbox", omit_defaults=True):
    seats: tuple[Seat, ...]
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**31)]
    build_name: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f-]{1,40}$")]
    any_engine: bool = False
    """Whether each move takes the engine that suits its number of pieces."""
    games: Annotated[int, msgspec.Meta(ge=0, le=2**31)] = 0
    take_out: TakeOut | None = None
    set_aside: Scene | None = None
    lifted: tuple[Piece, ...] = ()
    earlier: tuple[Scene, ...] = ()
    works: tuple[Work, ...] = ()
    """Of the build, and then of each of the `earlier` ones."""

    @staticmethod
    def of(state: TableState) -> "SavedTable":
        authors, earlier = state.builder.authors, tuple(state.builder.earlier[-_STEPS_KEPT:])
        return SavedTable(
            state.seats,
            state.seed,
            state.build_name,
            state.table.wanted_engine is None,
            state.games,
            state.take_out,
            state.set_aside,
            state.lifted,
            earlier,
            (authors.now, *map(authors.of, earlier)),
        )

    def restored(
        self, scene: Scene, actions: Actions, worker: Executor, watched: bool, engine: str, sizes: Sizes
    ) -> TableState:
        self._require_consistent(scene)
        state = TableState(TableSetup(self.seats, engine=None if self.any_engine else engine, sizes=sizes), worker)
        state.seed, state.build_name, state.games = self.seed, self.build_name, self.games
        state.take_out, state.set_aside = self.take_out, self.set_aside
        builder = state.builder
        builder.earlier = list(self.earlier)
        builder.authors.now, *works = self.works
        for earlier, work in zip(self.earlier, works, strict=True):
            builder.authors.keep_for(earlier, work)
        judge_falls(state)
        set_going(state.table, scene, actions)
        if self.lifted:
            now = state.table.scene
            away = [piece for piece in self.lifted if all(piece.id != other.id for other in now.pieces)]
            state.table.reset(with_returned(now, away))
        scenes = (scene, state.table.scene, self.set_aside or scene, *self.earlier)
        state.used_ids = {piece.id for each in scenes for piece in each.pieces}
        return state

    def _require_consistent(self, scene: Scene) -> None:
        seats, game = range(len(self.seats)), self.take_out
        require_fitting(
            works=len(self.works) == len(self.earlier) + 1 and all(work.seats <= set(seats) for work in self.works),
            set_aside=(game is None) == (self.set_aside is None),
        )
        if game:
            named = (game.turn, game.toucher, game.loss.seat if game.loss else 0)
            require_fitting(
                take_out=len(game.scores) == len(seats)
                and all(seat in seats for seat in named)
                and game.place >= 0
                and bool(scene.pieces)
            )
