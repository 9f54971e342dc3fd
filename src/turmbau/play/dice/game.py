"""A running game of Würfelturm: the rules, the table and the hands, a tick at a time."""

import random
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import marked, tr
from turmbau.base.sizes import sizes
from turmbau.base.tolerances import FALLEN_SHARE
from turmbau.geometry.placing import is_clear
from turmbau.physics.engines import choose_engine
from turmbau.play import mischief
from turmbau.play.dice import column as dice
from turmbau.play.dice.steadiness import HANDS, Arm, Hand
from turmbau.play.narration import dice_count
from turmbau.play.table import Collapse, LiveTable
from turmbau.play.throwing import toss
from turmbau.rules.dice import BYSTANDER, DiceState, Phase
from turmbau.scene.actions import Carry, LetGo
from turmbau.scene.model import Scene, Table, standard_tray
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

BYSTANDER_NAME = marked("The bystander")
THROW_HEADING_DEG = 90.0
_MOST_REACH_MM = 30.0  # from the top of the tower; it keeps a stray pointer from flinging the die

Mischief = Literal["push", "blow", "shake"]
_MISCHIEF_TOLD = {"push": marked("pushes the tower"), "blow": marked("blows"), "shake": marked("shakes the table")}


@dataclass(frozen=True)
class Seat:
    name: str
    bot: bool = False
    hand: Hand = HANDS["normal"]


@dataclass(frozen=True)
class DiceSetup:
    seats: Sequence[Seat] = (Seat("Player 1"), Seat("Bot 1", bot=True), Seat("Bot 2", bot=True))
    edition: str = "de"
    mischief: bool = True
    seed: int | None = None
    table: Table = field(default_factory=Table)
    engine: str | None = None


@dataclass(frozen=True)
class Fall:
    """Dice have left the tower. The game waits at this until `DiceGame.carry_on`."""

    collapse: Collapse
    slip: bool
    takers: dict[str, int]
    """For each die that changes hands, the seat that gets it."""


class DiceGame:
    def __init__(self, setup: DiceSetup, worker: Executor) -> None:
        self.engine = choose_engine(setup.engine)
        self.seats = list(setup.seats)
        names = [seat.name for seat in self.seats]
        if tr(BYSTANDER_NAME) in names:
            raise InputError(tr("no player can be called {name!r}", name=tr(BYSTANDER_NAME)))
        self.allows_mischief = setup.mischief
        self.seed = random.getrandbits(62) if setup.seed is None else setup.seed
        self.draws = 0
        self.state = DiceState.deal(names, self._chance().randrange(max(len(names), 1)), setup.edition)
        self.news = [tr("{name} begins, by lot.", name=self.player.name)]
        self.fall: Fall | None = None
        self.arm: Arm | None = None
        self.thrown: list[str] = []
        """The ids of the last throw's dice that are still on the table."""
        self.dice_made = 0
        self._tower: list[str] = []
        self._carry: Carry | None = None
        self._picked = ""
        self.throwing = False
        """Whether a throw has yet to be read."""
        self._unjudged = False
        self.table = LiveTable(Scene(table=setup.table, tray=standard_tray()), worker, engine=self.engine)
        self._tidy([])

    def _new_id(self) -> str:
        self.dice_made += 1
        return f"d{self.dice_made}"

    def _chance(self) -> random.Random:
        """A fresh generator for each move, so that two numbers are all that a saved game needs of chance."""
        self.draws += 1
        return random.Random(f"{self.seed} {self.draws}")

    # What can be seen

    @property
    def player(self) -> Seat:
        return self.seats[self.state.turn]

    @property
    def column(self) -> list[Piece]:
        scene = self.table.scene
        return [scene.piece(id) for id in self._tower]

    @property
    def held(self) -> Piece | None:
        return self.table.scene.piece(self._carry.piece.id) if self._carry else None

    @property
    def matching(self) -> list[str]:
        """The thrown dice that show the number needed."""
        if self.state.phase is not Phase.STACK or self.fall:
            return []
        return [p.id for p in self.table.scene.pieces if p.id in self.thrown and p.face_up == self.state.needed]

    @property
    def busy(self) -> bool:
        """Whether the game goes on by itself for now."""
        return self._unjudged

    @property
    def safe_throw_mm(self) -> Vector:
        return dice.beside(self.column)

    # Moves. Each is the current player's, and raises IllegalMove with the reason if it cannot be made.

    def _require_calm(self) -> None:
        if self.fall:
            raise IllegalMove(tr("the fallen dice must be handed over first"))
        if self.busy:
            raise IllegalMove(tr("a die is in the hand") if self.arm else tr("the table must come to rest first"))

    def throw(self, at_mm: Vector | None = None, dice_count: int | None = None) -> None:
        self._require_calm()
        dice_count = self.state.most_to_throw if dice_count is None else dice_count
        self.state.require_throw(self.state.turn, dice_count)
        self.thrown = [self._new_id() for _ in range(dice_count)]
        self._toss(self.thrown, at_mm or self.safe_throw_mm)

    def _toss(self, ids: Sequence[str], at_mm: Vector) -> None:
        kept = {*self._tower, *self.thrown} - set(ids)
        self._keep_only([piece for piece in self.table.scene.pieces if piece.id in kept])
        self.throwing = self._unjudged = True
        for throw in toss(self._chance(), self.player.name, ids, at_mm, THROW_HEADING_DEG, self.table.scene.pieces):
            self.table.act(throw)

    def pick_up(self, id: str | None = None) -> None:
        """Take a thrown die, by default one that fits, and hold it over the tower."""
        self._require_calm()
        self.state.require_turn(self.state.turn, Phase.STACK)
        id = id or next(iter(self.matching), self.thrown[0])
        if id not in self.thrown:
            raise IllegalMove(tr("only a die that was just thrown can be stacked"))
        scene = self.table.scene
        self.state.require_stack(self.state.turn, scene.piece(id).face_up)
        self._keep_only([piece for piece in scene.pieces if piece.id != id])
        self._picked = id
        # Under a new id, or a replay without this action would find it on the table, and think it fallen.
        wanted = dice.next_die(self._new_id(), self.column)
        self.arm = Arm(self.player.hand, self._chance(), wanted.position_mm)
        self._carry = Carry(by=self.player.name, piece=wanted.moved(self.arm.position_mm), path_mm=[])
        self.table.lost_in = partial(dice.lost_from, (*self._tower, wanted.id))
        self.table.act(self._carry)
        self._unjudged = True

    def aim(self, x_mm: float, y_mm: float) -> None:
        if self.arm and self._carry:
            x, y, _ = self._carry.piece.position_mm
            reach = _MOST_REACH_MM
            self.arm.aim_mm = (
                min(max(x_mm, x - reach), x + reach),
                min(max(y_mm, y - reach), y + reach),
                self.arm.aim_mm[2],
            )

    def let_go(self) -> None:
        if not (self.arm and self._carry):
            raise IllegalMove(tr("no die is in the hand"))
        id = self._carry.piece.id
        self.state = self.state.stack(self.state.turn, self.state.needed)
        self.table.act(LetGo(by=self.player.name, target=id, velocity_mm_s=self.arm.release_mm_s))
        self.thrown.remove(self._picked)
        self._tower.append(id)
        self.arm = self._carry = None

    def withdraw(self) -> None:
        """Take the held die away from the tower again. It goes back among the thrown ones."""
        self.arm = self._carry = None

    def pass_on(self) -> None:
        self._require_calm()
        name, self.state = self.player.name, self.state.pass_on(self.state.turn)
        self.news.append(tr("{name} passes.", name=name))

    def straighten(self, id: str | None = None) -> None:
        """Slide a die of the tower, by default the most crooked, over the one below."""
        self._require_calm()
        self.state.require_turn(self.state.turn, Phase.THROW, Phase.STACK)
        if len(self._tower) < 2 or (id and id not in self._tower[1:]):
            raise IllegalMove(tr("only a die that stands on another can be straightened"))
        level = self._tower.index(id) if id else dice.most_crooked(self.column)
        self.table.act(dice.straightening(self.player.name, self.column, level, self.player.hand, self._chance()))
        self.news.append(tr("{name} straightens the tower.", name=self.player.name))
        self._unjudged = True

    def make_mischief(self, seat: int, kind: Mischief, strength: float = 0.5, heading_deg: float = 0.0) -> None:
        """Any seat's move, in turn or not. Pushes and blows are aimed at the top of the tower."""
        if not self.allows_mischief:
            raise IllegalMove(tr("mischief is switched off"))
        if self.state.phase in (Phase.BYSTANDER, Phase.OVER):
            raise IllegalMove(tr(self.state.phase.value))
        if self.fall or self.table.explaining:
            raise IllegalMove(tr("the fallen dice must be handed over first"))
        self.state.require_culprit(seat)
        name, column = tr(BYSTANDER_NAME) if seat == BYSTANDER else self.seats[seat].name, self.column
        if kind == "shake":
            self.table.act(mischief.shake(name, heading_deg, strength))
        elif not column:
            raise IllegalMove(tr("there is no tower yet"))
        elif kind == "blow":
            self.table.act(mischief.blow(name, column[-1].position_mm, heading_deg, strength))
        else:
            self.table.act(mischief.push(name, column[3 * len(column) // 4].id, heading_deg, strength))
        self.news.append(f"{name} {tr(_MISCHIEF_TOLD[kind])}.")
        self._unjudged = True

    def carry_on(self) -> None:
        """Clear the fallen dice away."""
        if self.fall:
            self.fall = None
            self._tidy(self.column)

    def bystander_decides(self, joining: Seat | None) -> None:
        self.carry_on()
        if joining and joining.name == tr(BYSTANDER_NAME):
            raise InputError(tr("the bystander needs a name to join"))
        self.state = self.state.bystander_joins(joining.name) if joining else self.state.bystander_declines()
        self.seats += [joining] if joining else []
        self.news.append(
            tr("{name} joins the game.", name=joining.name)
            if joining
            else tr("The bystander declines; the dice are restacked.")
        )
        self._tidy(self.column)

    def set_table(self, scene: Scene, tower: Sequence[str]) -> None:
        """Put a saved game's dice back."""
        self.table.restore(scene)
        self._tower = list(tower)
        self.table.lost_in = partial(dice.lost_from, tuple(tower))

    # Time

    def step(self) -> None:
        """Advance by one tick."""
        if self.arm and self._carry:
            self.arm.step()
            self._carry.path_mm.append(self.arm.position_mm)
        self.table.step()
        # Nobody goes on aiming at a tower that is coming down; and the table could never rest if they did.
        if self.arm and self._tower and self._top_sank():
            self.withdraw()
        if self._unjudged and not self.table.moving:
            collapses = self.table.take_collapses()
            if not self.table.explaining:
                self._unjudged = False
                self._judge(collapses[0] if collapses else None)

    def _top_sank(self) -> bool:
        edge = sizes().die_edge_mm
        return self.table.position_of(self._tower[-1])[2] < edge * (len(self._tower) - 0.5 - FALLEN_SHARE)

    def _judge(self, collapse: Collapse | None) -> None:
        before, causes = self.state, collapse.causes if collapse else {}
        seat_of = {name: seat for seat, name in enumerate(before.names)} | {tr(BYSTANDER_NAME): BYSTANDER}
        culprits = {id: seat_of[cause.by] if (cause := causes[id]) else None for id in self._tower if id in causes}
        self.state = before.settle(list(culprits.values()))
        if collapse:
            self._record_fall(collapse, before, culprits)
        else:
            if before.phase is Phase.PLACING:
                self.news.append(tr("{name} stacks the {face}.", name=before.names[before.turn], face=before.tower[-1]))
            self._tidy(self.column, after_fall=False)
        if self.state.winner is not None:
            self.news.append(tr("{winner} has no dice left, and wins.", winner=self.state.names[self.state.winner]))

    def _record_fall(self, collapse: Collapse, before: DiceState, culprits: dict[str, int | None]) -> None:
        slip = before.is_slip(list(culprits.values()))
        takers = {id: seat for id, seat in culprits.items() if seat is not None}
        if takers and not self.state.height:  # in the English edition, the standing dice go too
            takers = dict.fromkeys(self._tower, next(iter(takers.values()))) | takers
        self.fall = Fall(collapse, slip, takers)
        self._tower = [id for id in self._tower if id not in culprits and id not in takers]
        if self.state.turns != before.turns:
            self.throwing = False
        for seat, taken in Counter(takers.values()).items():
            name = tr(BYSTANDER_NAME) if seat == BYSTANDER else before.names[seat]
            self.news.append(
                tr("{name}'s die slips off.", name=name)
                if slip
                else tr("{name} takes {dice}.", name=name, dice=dice_count(taken))
            )

    def _tidy(self, column: list[Piece], after_fall: bool = True) -> None:
        """Make the table agree with the rules, and then read a throw that is waiting to be read."""
        while len(column) < self.state.height:
            column.append(dice.next_die(self._new_id(), column))
        self._tower = [piece.id for piece in column]
        self.table.lost_in = partial(dice.lost_from, tuple(self._tower))
        if after_fall and not self.throwing and not self.state.thrown:
            self.thrown = []
        lying = [piece for piece in self.table.scene.pieces if piece.id in self.thrown]
        if not self.throwing and self.state.thrown and (after_fall or self._disturbed(lying)):
            lying = dice.laid_out(self.thrown, self.state.thrown, dice.beside(column))
        self._keep_only([*column, *(piece for piece in lying if is_clear(piece, column))])
        if self.throwing and self.state.phase is Phase.THROW:
            self._read_throw()

    def _disturbed(self, lying: list[Piece]) -> bool:
        return Counter(piece.face_up for piece in lying) != Counter(self.state.thrown)

    def _keep_only(self, pieces: list[Piece]) -> None:
        if set(pieces) != set(self.table.scene.pieces):
            self.table.reset(self.table.scene.with_pieces(pieces))
            self._unjudged = self.table.moving

    def _read_throw(self) -> None:
        flat = {
            piece.id: piece.face_up
            for piece in self.table.scene.pieces
            if piece.id in self.thrown and dice.is_readable(piece)
        }
        if again := [id for id in self.thrown if id not in flat]:
            self.news.append(tr("{count} cocked or off the table: thrown again.", count=len(again)))
            self._toss(again, self.safe_throw_mm)
            return
        self.throwing = False
        name, needed, faces = self.player.name, self.state.needed, sorted(flat.values())
        self.state = self.state.throw(self.state.turn, faces)
        self.news.append(
            tr(
                "{name} throws {faces}{miss}.",
                name=name,
                faces=" ".join(map(str, faces)),
                miss="" if needed in faces else tr(": no {needed}", needed=needed),
            )
        )
