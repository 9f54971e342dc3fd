"""A running shared table. It is never over: after a take-out game comes another, or the build again."""

from collections.abc import Iterable
from concurrent.futures import Executor

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.play.building import Clear, PlaceHeld, PutBack, Redo, Undo
from turmbau.play.core import MOST_SEATS, Core, Seat, require_names
from turmbau.play.messages import Command, name_of
from turmbau.play.together import free_building, take_out
from turmbau.play.together.commands import COMMANDS, BuildOn, Hover, Lay, Play, Skip, Stage
from turmbau.play.together.state import Build, TableSetup, TableState
from turmbau.play.together.stock import on_a_free_spot
from turmbau.play.together.views import HandView, Score, SharedView
from turmbau.scene.pieces import Piece

_OF_THE_GAME = (Play, Hover, Lay, Skip, BuildOn)
_HOVER_MM = 14.0


def _check(state: TableState, seat: int | None, command: Command) -> None:
    if seat is None:
        raise IllegalMove(tr("you have no seat"))
    if state.stage not in COMMANDS.get(type(command), ()):
        raise IllegalMove(tr(state.stage.why_not_now))
    (take_out if isinstance(command, _OF_THE_GAME) else free_building).check(state, seat, command)


def _apply(state: TableState, seat: int | None, command: Command) -> None:
    assert seat is not None
    (take_out if isinstance(command, _OF_THE_GAME) else free_building).apply(state, seat, command)


class TableGame(Core[SharedView]):
    COMMANDS = COMMANDS
    state: TableState

    def __init__(self, state: TableState) -> None:
        super().__init__(state, _check, _apply)

    def tick(self) -> None:
        (take_out if self.state.take_out else free_building).tick(self.state)

    @property
    def busy(self) -> bool:
        state = self.state
        return (
            state.table.moving or state.table.explaining or self.stage is Stage.SETTLE or take_out.waits_in_vain(state)
        )

    def reach(self, seat: int | None, tapping: bool = False) -> take_out.Reach:
        """For a hand that draws or taps a block."""
        if seat is None:
            raise IllegalMove(tr("you have no seat"))
        self._require_no_bot(seat)
        return take_out.Reach(self.state, seat, tapping)

    def add_seat(self, newcomer: Seat) -> None:
        state = self.state
        if len(state.seats) >= MOST_SEATS:
            raise IllegalMove(tr("all the seats are taken"))
        require_names([seat.name for seat in (*state.seats, newcomer)])
        state.seats += (newcomer,)
        state.take_out = state.take_out and replace(state.take_out, scores=(*state.take_out.scores, Score()))

    def go_on_without(self, absent: frozenset[int]) -> None:
        """Their turns are skipped, for as long as anyone else is there."""
        self.state.absent = absent

    def take_builds(self) -> list[Build]:
        """Those that were cleared away since the last call, and the present one."""
        cleared, self.state.cleared = self.state.cleared, []
        return [*cleared, self.state.build]

    def _runs_on(self, first_event: int) -> bool:
        return self.busy

    def _reseat(self, seat: int, successor: Seat) -> None:
        state = self.state
        free_building.put_back(state, seat)
        state.seats = tuple(successor if at == seat else each for at, each in enumerate(state.seats))

    def _candidates(self, seat: int | None) -> Iterable[Command]:
        lays = map(Lay, range(len(take_out.places(self.state))))
        return (*lays, PlaceHeld(), PutBack(), Undo(), Redo(), Clear(), Play(), Skip(), BuildOn())

    def _view(self, seat: int | None) -> SharedView:
        state, builder = self.state, self.state.builder
        rewinds = [command for command in (Undo(), Redo(), Clear()) if self.allows(seat, command)]
        return SharedView(
            game="sandbox",
            seat=seat,
            over=False,
            engine=state.engine,
            sizes=state.sizes,
            stage=state.stage,
            seats=state.seats,
            table=state.table.view,
            hands=self._hands(),
            tugs=state.table.tugs,
            take_out=state.take_out,
            drawable=take_out.drawable(state),
            places=take_out.places(state) if state.stage is Stage.LAY else (),
            events=() if seat in state.built_on else state.events,
            collapse=state.collapse,
            changes=builder.changes,
            partners={name_of(type(command)): builder.whose_work(seat, command) for command in rewinds},
            most_pieces=state.most_pieces,
            games=state.games,
        )

    def _hands(self) -> tuple[HandView, ...]:
        state, game = self.state, self.state.take_out
        if game and game.held:
            return (HandView(game.turn, self._hovering(game.held, game.place)),)
        hands = sorted(state.builder.hands.items())
        return tuple(HandView(at, h.held, h.steadied, h.lifted_from is not None) for at, h in hands if h.pieces)

    def _hovering(self, block: Piece, place: int) -> Piece:
        """It stays where it came out until the tower rests. If that has fallen, it is held beside the ruins."""
        if self.state.table.moving:
            return block
        if self.stage is not Stage.LAY:
            return on_a_free_spot(block, self.state.table.scene.pieces)
        places = take_out.places(self.state)
        chosen = places[min(place, len(places) - 1)]
        x, y, z = chosen.position_mm
        return chosen.moved((x, y, z + _HOVER_MM))


def open_table(setup: TableSetup, worker: Executor) -> TableGame:
    state = TableState(setup, worker)
    if setup.layers:
        take_out.begin(state, 0, setup.layers)
    return TableGame(state)
