"""A running game of Würfelturm: what each command does, and how the table and the rules are kept in step."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import cast

from turmbau.base.language import tr
from turmbau.base.tolerances import FALLEN_SHARE
from turmbau.geometry.placing import is_clear
from turmbau.physics.engines import choose_engine
from turmbau.play import mischief
from turmbau.play.core import Core, Seat
from turmbau.play.dice import column as dice
from turmbau.play.dice import commands, rights, stages
from turmbau.play.dice.events import Deed, DiceEvent, Did, Stacked, Threw, ThrownAgain, Took
from turmbau.play.dice.narration import BYSTANDER_NAME
from turmbau.play.dice.setup import DiceSeat, DiceSetup
from turmbau.play.dice.stages import Stage
from turmbau.play.dice.steadiness import AIMING_S, Arm
from turmbau.play.dice.views import DiceView, Fall, view_for
from turmbau.play.messages import Command, GoOn, name_of
from turmbau.play.motion import set_going
from turmbau.play.table import Collapse, LiveTable
from turmbau.play.throwing import USUAL_HEADING_DEG, USUAL_STRENGTH, toss
from turmbau.rules.dice import BYSTANDER, DiceState, Phase
from turmbau.scene.actions import AnyAction, Carry, LetGo
from turmbau.scene.model import Scene, scene_of, standard_tray
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

_FOLLOWING_S = 0.3  # by then the arm has followed a new aim
Bot = Callable[[Callable[[], DiceView], Callable[[Command], None]], None]
"""Called in each tick in which it is up to a bot, with ways to see that seat's view and to give its commands."""


class DiceGame(Core[DiceView]):
    COMMANDS, _NEXT_STAGES = stages.COMMANDS, stages.NEXT_STAGES

    def __init__(self, setup: DiceSetup, worker: Executor, watched: bool, bot: Bot) -> None:
        self.seats = list(setup.seats)
        super().__init__(self.seats, Stage.SETTLE, setup.sizes)
        self.engine = choose_engine(setup.engine)
        names = [seat.name for seat in self.seats]
        for name in names:
            rights.require_unreserved(name)
        self.allows_mischief = setup.mischief
        self.seed = random.getrandbits(62) if setup.seed is None else setup.seed
        self.draws = self.dice_made = 0
        self.state = DiceState.deal(names, self._chance().randrange(max(len(names), 1)), setup.edition, setup.dice)
        self.events: list[DiceEvent] = [Did(self.state.turn, "begin")]
        self.fall: Fall | None = None
        self.arm: Arm | None = None
        self.tower: list[str] = []
        self.thrown: list[str] = []
        """The ids of the last throw's dice that are still on the table."""
        self.throwing = False
        """Whether a throw has yet to be read."""
        self.held_id = self._picked_id = ""
        self._arrives_s = 0.0
        self.former_names: dict[str, int] = {}
        """Of seats that have changed hands while the table moved. Blame still knows them by these."""
        self._bot = bot
        scene = scene_of(self.sizes, table=setup.table, tray=standard_tray(self.sizes))
        self.table = LiveTable(scene, worker, engine=self.engine, filming=watched)
        self._tidy([])

    def resume(self, state: DiceState, scene: Scene, tower: Sequence[str], actions: Sequence[AnyAction] | None) -> None:
        """Go on from a saved game's table, which is in motion unless `actions` is None."""
        self.state = state
        self._set_tower(tower)
        if actions is None:
            self.table.restore(scene)
            self._stage = Stage[state.phase.name]
        else:
            set_going(self.table, scene, actions)
            self._stage = Stage.SETTLE

    def clear_saved_fall(self) -> None:
        """After `resume`, from a table on which the fallen dice still lay."""
        self._stage = Stage.FALLEN
        self._apply(None, GoOn())

    def forget_early_events(self, kept: int) -> int:
        """Many at once, but none that the standings add up. It returns how many have gone."""
        early = self.events[:-kept]
        counted = [event for event in early if isinstance(event, Stacked | Took)]
        if len(early) - len(counted) <= kept // 10:
            return 0
        self.events[:-kept] = counted
        return len(early) - len(counted)

    def _reseat(self, seat: int, successor: Seat) -> None:
        rights.require_unreserved(successor.name)
        if self.arm and seat == self.state.turn:
            self._apply(seat, commands.Withdraw())
        if self._stage in (Stage.AIM, Stage.SETTLE):
            self.former_names.setdefault(self.seats[seat].name, seat)
        self.seats[seat] = DiceSeat(successor.name, successor.bot, self.seats[seat].steadiness)
        self.state = replace(self.state, names=tuple(each.name for each in self.seats))

    @property
    def stage(self) -> Stage:
        return Stage(self._stage)

    @property
    def busy(self) -> bool:
        return self._stage in (Stage.AIM, Stage.SETTLE) or self._bot_must_move

    @property
    def _bot_must_move(self) -> bool:
        return self._stage in (Stage.THROW, Stage.STACK, Stage.AIM) and self._player.bot

    @property
    def _player(self) -> DiceSeat:
        return self.seats[self.state.turn]

    @property
    def has_bystander(self) -> bool:
        return self.state.edition == "fr" and self.allows_mischief

    @property
    def column(self) -> list[Piece]:
        scene = self.table.scene
        return [scene.piece(id) for id in self.tower]

    @property
    def fitting_die(self) -> str:
        lying = (piece for piece in self.table.scene.pieces if piece.id in self.thrown)
        return next((piece.id for piece in lying if piece.face_up == self.state.needed), "")

    @property
    def _event_count(self) -> int:
        return len(self.events)

    def _known_seats(self) -> Iterable[int]:
        return range(BYSTANDER if self.has_bystander else 0, len(self.seats))

    def _why_not_now(self, command: Command) -> str:
        if self._stage is Stage.STACK and stages.COMMANDS.get(type(command)) == (Stage.AIM,):
            return tr("no die is in the hand")
        return tr(stages.WHY_NOT_NOW[self.stage])

    _candidates, _check, _view = rights.candidates, rights.check, view_for

    def _new_id(self) -> str:
        self.dice_made += 1
        return f"d{self.dice_made}"

    def _chance(self) -> random.Random:
        """A fresh generator for each move, so that two numbers are all that a saved game needs of chance."""
        self.draws += 1
        return random.Random(f"{self.seed} {self.draws}")

    # Commands

    def _apply(self, seat: int | None, command: Command) -> None:
        turn = self.state.turn
        match command:
            case commands.ThrowDice():
                self.thrown = [self._new_id() for _ in range(command.count or self.state.most_to_throw)]
                at_mm = (*command.at_mm, 0) if command.at_mm else dice.beside(self.column)
                self._toss(self.thrown, at_mm, command.heading_deg, command.strength)
            case commands.PickUp():
                self._pick_up(command.die or self.fitting_die)
                self._aim(command, AIMING_S)
            case commands.Aim():
                self._aim(command, _FOLLOWING_S)
            case commands.Release():
                self._let_go()
            case commands.Withdraw():
                self.arm = None
            case commands.Pass():
                self.state = self.state.pass_on(turn)
                self.events.append(Did(turn, "pass"))
            case commands.Straighten():
                level = self.tower.index(command.die) if command.die else dice.most_crooked(self.column)
                name, steadiness = self._player.name, self._player.steadiness
                self.table.act(dice.straightening(name, self.column, level, steadiness, self._chance()))
                self.events.append(Did(turn, "straighten"))
            case commands.Mischief() if seat is not None:
                self._make_mischief(seat, command)
            case commands.Join():
                self.state = self.state.bystander_joins(command.name)
                self.seats.append(DiceSeat(command.name, command.bot))
                self.events.append(Did(len(self.seats) - 1, "join"))
                self._tidy(self.column)
            case commands.Decline():
                self.state = self.state.bystander_declines()
                self.events.append(Did(BYSTANDER, "decline"))
                self._tidy(self.column)
            case GoOn():
                self.fall = None
                self._tidy(self.column)
        self._enter_due_stage()

    def _enter_due_stage(self) -> None:
        if self.arm:
            self._enter(Stage.AIM)
        elif self.table.moving or self.table.explaining:
            self._enter(Stage.SETTLE)
        else:
            self._enter(Stage.FALLEN if self.fall else Stage[self.state.phase.name])

    def _toss(
        self,
        ids: Sequence[str],
        at_mm: Vector,
        heading_deg: float = USUAL_HEADING_DEG,
        strength: float = USUAL_STRENGTH,
    ) -> None:
        kept = {*self.tower, *self.thrown} - set(ids)
        self._keep_only([piece for piece in self.table.scene.pieces if piece.id in kept])
        self.throwing = True
        others = self.table.scene.pieces
        for throw in toss(self._chance(), self._player.name, ids, at_mm, heading_deg, others, strength, self.sizes):
            self.table.act(throw)

    def _pick_up(self, id: str) -> None:
        self._keep_only([piece for piece in self.table.scene.pieces if piece.id != id])
        # Under a new id, or a replay without this action would find it on the table, and think it fallen.
        self._picked_id, self.held_id, self._arrives_s = id, self._new_id(), 0.0
        wanted = dice.next_die(self.held_id, self.column, self.sizes)
        self.arm = Arm(self._player.steadiness, self._chance(), wanted.position_mm)
        self.table.lost_in = partial(dice.lost_from, (*self.tower, wanted.id))
        self._carry(wanted.moved(self.arm.position_mm))

    def _carry(self, die: Piece) -> None:
        self.table.act(Carry(by=self._player.name, piece=die))

    def _aim(self, command: commands.Aim, takes_s: float) -> None:
        assert self.arm
        if command.aim_mm:
            self.arm.aim_at(*command.aim_mm)
        self.arm.steadying = command.steady
        self._arrives_s = max(self._arrives_s, self.arm.held_s + takes_s)

    def _let_go(self) -> None:
        assert self.arm
        self.state = self.state.stack(self.state.turn, self.state.needed)
        self.thrown.remove(self._picked_id)
        self.tower.append(self.held_id)
        arm, self.arm = self.arm, None
        self._open_fingers(arm)

    def _open_fingers(self, arm: Arm) -> None:
        self.table.act(LetGo(by=self._player.name, target=self.held_id, velocity_mm_s=arm.release_mm_s))

    def _make_mischief(self, seat: int, command: commands.Mischief) -> None:
        by, column = BYSTANDER_NAME if seat == BYSTANDER else self.seats[seat].name, self.column
        way = (command.heading_deg, command.strength)
        if isinstance(command, commands.BlowAtTower):
            self.table.act(mischief.blow(by, self.table.position_of(command.die or column[-1].id), *way))
        elif isinstance(command, commands.PushTower):
            self.table.act(mischief.push(by, command.die or column[3 * len(column) // 4].id, *way))
        else:
            self.table.act(mischief.shake(by, *way))
        self.events.append(Did(seat, cast(Deed, name_of(type(command)))))

    # Time

    def _runs_on(self, first_event: int) -> bool:
        while self._stage is Stage.FALLEN:  # looking at a collapse is no decision
            self._apply(None, GoOn())
        return self.busy and (not self.arm or self._player.bot or self.arm.held_s < self._arrives_s)

    def _let_bot_act(self) -> None:
        if self._bot_must_move:
            self._bot(partial(self._view, self.state.turn), partial(self._submit_for_bot, self.state.turn))

    def _tick(self) -> None:
        self._let_bot_act()
        if self.arm:
            self.arm.step()
            self.table.lead(self.held_id, self.arm.position_mm)
        self.table.step()
        # Nobody goes on aiming at a tower that is coming down; and the table could never rest if they did.
        if self.arm and self.tower and self._top_sank():
            self._apply(self.state.turn, commands.Withdraw())
        if self._stage is Stage.SETTLE and not self.table.moving:
            collapses = self.table.take_collapses()
            if not self.table.explaining:
                self._judge(collapses[0] if collapses else None)
                self._enter_due_stage()

    def _top_sank(self) -> bool:
        edge = self.sizes.die_edge_mm
        return self.table.position_of(self.tower[-1])[2] < edge * (len(self.tower) - 0.5 - FALLEN_SHARE)

    def _judge(self, collapse: Collapse | None) -> None:
        before, causes = self.state, collapse.causes if collapse else {}
        former_names, self.former_names = self.former_names, {}
        if before.phase in (Phase.BYSTANDER, Phase.OVER):  # only restacked dice have moved, and nobody is to blame
            self._tidy(self.column[: dice.standing(self.column, self.table.scene)])
            return
        seat_of = {name: seat for seat, name in enumerate(before.names)} | {BYSTANDER_NAME: BYSTANDER} | former_names
        culprits = {id: seat_of[cause.by] if (cause := causes[id]) else None for id in self.tower if id in causes}
        self.state = before.settle(list(culprits.values()))
        if collapse:
            self._record_fall(collapse, before, culprits)
        else:
            if before.phase is Phase.PLACING:
                self.events.append(Stacked(before.turn, before.tower[-1]))
            self._tidy(self.column, after_fall=False)
        if self.state.winner is not None:
            self.events.append(Did(self.state.winner, "win"))

    def _record_fall(self, collapse: Collapse, before: DiceState, culprits: dict[str, int | None]) -> None:
        slip = before.is_slip(list(culprits.values()))
        takers = {id: seat for id, seat in culprits.items() if seat is not None}
        if takers and not self.state.height:  # in the English edition, the standing dice go too
            takers = dict.fromkeys(self.tower, next(iter(takers.values()))) | takers
        self.fall = Fall(collapse, slip, takers, tuple(self.table.film))
        self.tower = [id for id in self.tower if id not in culprits and id not in takers]
        if self.state.turns != before.turns:
            self.throwing = False
        for seat, taken in Counter(takers.values()).items():
            self.events.append(Did(seat, "slip") if slip else Took(seat, taken))

    def _set_tower(self, ids: Sequence[str]) -> None:
        self.tower = list(ids)
        self.table.lost_in = partial(dice.lost_from, tuple(ids))

    def _tidy(self, column: list[Piece], after_fall: bool = True) -> None:
        """Make the table agree with the rules, and then read a throw that is waiting to be read."""
        while len(column) < self.state.height:
            column.append(dice.next_die(self._new_id(), column, self.sizes))
        self._set_tower([piece.id for piece in column])
        if after_fall and not self.throwing and not self.state.thrown:
            self.thrown = []
        lying = [piece for piece in self.table.scene.pieces if piece.id in self.thrown]
        disturbed = after_fall or Counter(piece.face_up for piece in lying) != Counter(self.state.thrown)
        if not self.throwing and self.state.thrown and disturbed:
            lying = dice.laid_out(self.thrown, self.state.thrown, dice.beside(column), self.sizes)
        self._keep_only([*column, *(piece for piece in lying if is_clear(piece, column))])
        if self.throwing and self.state.phase is Phase.THROW:
            self._read_throw()
        self._enter_due_stage()

    def _keep_only(self, pieces: list[Piece]) -> None:
        if set(pieces) != set(self.table.scene.pieces):
            self.table.reset(self.table.scene.with_pieces(pieces))

    def _read_throw(self) -> None:
        lying = (piece for piece in self.table.scene.pieces if piece.id in self.thrown)
        flat = {piece.id: piece.face_up for piece in lying if dice.is_readable(piece)}
        if again := [id for id in self.thrown if id not in flat]:
            self.events.append(ThrownAgain(len(again)))
            self._toss(again, dice.beside(self.column))
            return
        self._count_throw(tuple(sorted(flat.values())))

    def _count_throw(self, faces: tuple[int, ...]) -> None:
        self.throwing = False
        self.events.append(Threw(self.state.turn, faces, self.state.needed))
        self.state = self.state.throw(self.state.turn, faces)
