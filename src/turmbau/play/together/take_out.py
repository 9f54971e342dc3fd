"""The take-out game: in turns, draw a block out of the tower and lay it on top. Whoever makes it fall loses."""

from collections import Counter
from functools import partial

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove
from turmbau.base.language import marked, tr
from turmbau.physics.blame import fallen_in
from turmbau.physics.ticks import tick_of
from turmbau.play.building import Hand
from turmbau.play.messages import Command
from turmbau.play.narration import pieces_in
from turmbau.play.table import Collapse
from turmbau.play.together import tower
from turmbau.play.together.commands import BuildOn, Hover, Lay, Play, Skip, Stage
from turmbau.play.together.state import SharedTable, TableState
from turmbau.play.together.views import Did, Loss, Score, TakeOut
from turmbau.scene.actions import Drag, Place, Remove
from turmbau.scene.buildings import jenga_tower
from turmbau.scene.model import Table, scene_of
from turmbau.scene.pieces import Piece

_LOOKING_TICKS = tick_of(0.05)  # whether the block is out, or the tower is down


def places(state: TableState) -> tuple[Piece, ...]:
    held = state.take_out and state.take_out.held
    return tower.places_on_top(held, state.table.last_rest.pieces) if held else ()


def drawable(state: TableState) -> tuple[str, ...]:
    blocks = tower.drawable(state.table.last_rest.pieces) if state.stage is Stage.DRAW else ()
    return tuple(block.id for block in blocks)


def _require_turn(state: TableState, seat: int) -> None:
    if state.take_out and seat != state.take_out.turn:
        raise IllegalMove(tr("it is {name}’s turn", name=state.seats[state.take_out.turn].name))


def check(state: TableState, seat: int, command: Command) -> None:
    match command:
        case Hover() | Lay():
            _require_turn(state, seat)
            if command.place not in range(len(places(state))):
                raise IllegalMove(tr("that place is not free"))
            if isinstance(command, Lay) and state.table.moving:
                raise IllegalMove(tr(Stage.SETTLE.why_not_now))
        case Skip() if state.take_out and seat == state.take_out.turn:
            raise IllegalMove(tr("only the others can skip your turn"))


def apply(state: TableState, seat: int, command: Command) -> None:
    game = state.take_out
    match command:
        case Play():
            begin(state, seat, command.layers)
            state.tell(Did(seat, "began"))
        case BuildOn() if state.set_aside:
            state.table.lost_in = fallen_in
            state.table.begin_anew(state.set_aside)
            state.take_out = state.set_aside = None
            state.tell(Did(seat, "went_back"))
        case Hover() if game:
            state.take_out = replace(game, place=command.place)
        case Lay() if game:
            _lay(state, game, places(state)[command.place])
        case Skip() if game:
            state.take_out = replace(game, is_ending_turn=True)
            state.tell(Did(game.turn, "was_skipped"))


def begin(state: TableState, seat: int, layers: int) -> None:
    """The loser of the last game has the first turn, or else that seat."""
    last, state.games = state.take_out, state.games + 1
    state.set_aside = state.build.scene
    state.builder.hands.update(dict.fromkeys(state.builder.hands, Hand()))
    first = last.loss.seat if last and last.loss else seat
    scores = tuple(Score(lost=score.lost) for score in last.scores) if last else (Score(),) * len(state.seats)
    state.take_out = TakeOut(layers, first, scores, toucher=first)
    blocks = jenga_tower(layers, state.seed + state.games, sizes=state.sizes).pieces
    judge_falls(state)
    state.table.begin_anew(scene_of(state.sizes, blocks, table=Table(friction=state.set_aside.table.friction)))


def judge_falls(state: TableState) -> None:
    if state.take_out:
        state.table.lost_in = partial(tower.fallen_with_the_tower, frozenset(state.take_out.drawn))


def _scored(scores: tuple[Score, ...], seat: int, laid: int = 0, lost: int = 0) -> tuple[Score, ...]:
    return tuple(Score(each.laid + laid, each.lost + lost) if at == seat else each for at, each in enumerate(scores))


def _lay(state: TableState, game: TakeOut, block: Piece) -> None:
    state.table.act(Place(by=state.seats[game.turn].name, piece=block))
    drawn, scores = tuple(id for id in game.drawn if id != block.id), _scored(game.scores, game.turn, laid=1)
    state.take_out = replace(game, held=None, drawn=drawn, scores=scores, toucher=game.turn, is_ending_turn=True)
    state.events = ()
    judge_falls(state)


class Reach:
    """What a seat's hand may do to the tower, by `Drag` actions. The hand keeps to its own limit of force."""

    drafting = False
    locked = frozenset[str]()

    def __init__(self, state: TableState, seat: int, tapping: bool) -> None:
        self._state, self.seat, self._tapping, self._games = state, seat, tapping, state.games
        self.player = state.seats[seat].name

    @property
    def table(self) -> SharedTable:
        return self._state.table

    @property
    def lasts(self) -> bool:
        state = self._state
        game = state.take_out
        return bool(game and state.stage is Stage.DRAW and (game.turn, state.games) == (self.seat, self._games))

    def block(self, id: str) -> Piece:
        """Where it is now, if it may be touched."""
        state = self._state
        _require_turn(state, self.seat)
        if not self.lasts:
            raise IllegalMove(tr(state.stage.why_not_now))
        block = state.table.scene.piece(id)
        if id not in drawable(state):
            raise IllegalMove(tr("a block must come from below the top complete layer"))
        return block

    def act(self, drag: Drag, /, *, goes_on: bool) -> None:
        self.block(drag.target)
        state, game = self._state, self._state.take_out
        assert game
        state.table.act(drag)
        state.events = ()
        drawn = game.drawn if self._tapping or drag.target in game.drawn else (*game.drawn, drag.target)
        state.take_out = replace(game, drawn=drawn, toucher=self.seat, touched=drag.target)
        judge_falls(state)

    def note_feel(self, id: str, is_loose: bool) -> None:
        if game := self._state.take_out:
            earlier = {other: was for other, was in game.loose.items() if other != id}
            self._state.take_out = replace(game, loose=earlier | {id: is_loose})


def _present(state: TableState) -> list[int]:
    return [seat for seat, each in enumerate(state.seats) if not each.bot and seat not in state.absent]


def waits_in_vain(state: TableState) -> bool:
    """Whether the player on turn is away, and another could go on."""
    game, present = state.take_out, _present(state)
    return bool(game and state.stage in (Stage.DRAW, Stage.LAY) and present and game.turn not in present)


def tick(state: TableState) -> None:
    table, was_moving = state.table, state.table.moving
    table.step()
    for collapse in table.take_collapses():
        _judge(state, collapse)
    if not (game := state.take_out) or game.loss:
        return
    if waits_in_vain(state):
        state.take_out = replace(game, is_ending_turn=True)
        state.tell(Did(game.turn, "was_away"))
    elif state.stage is Stage.DRAW and was_moving and (not table.moving or table.ticks % _LOOKING_TICKS == 0):
        if tower.is_coming_down(table.last_rest, table.scene, game.drawn):
            state.take_out = replace(game, is_ending_turn=True)  # or a hand that holds on would put the verdict off
        else:
            _pick_up_what_is_out(state, game)
    elif game.is_ending_turn and not (table.moving or table.explaining):
        _next_turn(state, game)


def _pick_up_what_is_out(state: TableState, game: TakeOut) -> None:
    """From the fingers; or from the table, once it has come to rest there."""
    table = state.table
    is_gripped = any(tug.target == game.touched for tug in table.tugs)
    if game.touched not in game.drawn or (table.moving and not is_gripped):
        return
    block = next((each for each in table.scene.pieces if each.id == game.touched), None)
    if block and tower.is_out(block, table.scene.pieces):
        table.act(Remove(by=state.seats[game.turn].name, target=block.id))
        state.take_out = replace(game, held=block.moved(block.position_mm), place=0)
        if not is_gripped:
            state.tell(Did(game.turn, "dropped"))


def _next_turn(state: TableState, game: TakeOut) -> None:
    turn = min(_present(state), key=lambda seat: (seat - game.turn - 1) % len(state.seats), default=game.turn)
    taken = game.turns_taken + 1
    state.take_out = replace(game, turn=turn, turns_taken=taken, touched=None, loose={}, is_ending_turn=False)


def _judge(state: TableState, collapse: Collapse) -> None:
    if (game := state.take_out) and not game.loss:
        state.collapse, loss = collapse, _loss(state, game, collapse)
        if loss.how == "left" and (fall := state.table.last_fall):
            set_up = state.seats[loss.seat].name, marked("had left the tower so")
            state.collapse = fall.collapse = replace(collapse, set_up=set_up)
        state.take_out = replace(game, loss=loss, scores=_scored(game.scores, loss.seat, lost=1))
        state.events = ()


def _loss(state: TableState, game: TakeOut, collapse: Collapse) -> Loss:
    causes, fallen = Counter(filter(None, collapse.causes.values())), len(collapse.causes)
    if not causes:
        return Loss(game.toucher, "left", 0, fallen)
    cause = causes.most_common(1)[0][0]
    seat = next((at for at, each in enumerate(state.seats) if each.name == cause.by), game.toucher)
    deed = cause.action or [action for action in collapse.actions if action.by == cause.by][-1]
    if isinstance(deed, Place):
        return Loss(seat, "laid", tower.layer_of(deed.piece) + 1, fallen)
    assert isinstance(deed, Drag | Remove)
    layer = tower.layer_of(pieces_in(collapse)[deed.target]) + 1
    return Loss(seat, "drew" if deed.target in game.drawn else "tapped", layer, fallen)
