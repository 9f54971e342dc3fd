"""All that a game of Würfelturm is at one moment, and what a seat sees of it."""

import random
from concurrent.futures import Executor
from functools import partial

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.physics.engines import choose_engine
from turmbau.play.dice.column import beside, lost_from
from turmbau.play.dice.commands import Stage
from turmbau.play.dice.events import DiceEvent, Did
from turmbau.play.dice.narration import BYSTANDER_NAME
from turmbau.play.dice.pacing import Pacing
from turmbau.play.dice.setup import DiceSeat, DiceSetup
from turmbau.play.dice.steadiness import Arm
from turmbau.play.dice.views import DiceView, Fall, HeldDie, SeatView
from turmbau.play.table import LiveTable
from turmbau.rules.dice import BYSTANDER, Match, Phase, face_at
from turmbau.rules.seats import require_names
from turmbau.scene.model import scene_of, standard_tray
from turmbau.scene.pieces import Piece


def require_unreserved(name: str) -> None:
    if name in (BYSTANDER_NAME, tr(BYSTANDER_NAME)):
        raise InputError(tr("no player can be called {name!r}", name=name))


class DiceState:
    """A field is saved if `SavedDice` has one of its name."""

    def __init__(self, setup: DiceSetup, worker: Executor, watched: bool) -> None:
        self.setup, self.sizes, self.engine = setup, setup.sizes, choose_engine(setup.engine)
        self.seats, self.watched = tuple(setup.seats), watched
        self.seed = random.getrandbits(62) if setup.seed is None else setup.seed
        self.draws = self.dice_made = 0
        first = self.chance().randrange(max(len(self.seats), 1))
        self.match = Match.deal(len(self.seats), first, setup.edition, setup.dice)
        require_names(self.names)
        for name in self.names:
            require_unreserved(name)
        self.events: tuple[DiceEvent, ...] = (Did(first, "begin"),)
        scene = scene_of(self.sizes, table=setup.table, tray=standard_tray(self.sizes))
        self.table = LiveTable(scene, worker, engine=self.engine, filming=watched)
        self.tower: tuple[str, ...] = ()
        self.thrown: tuple[str, ...] = ()
        """The ids of the last throw's dice that are still on the table."""
        self.throwing = False
        """Whether a throw has yet to be read."""
        self.fall: Fall | None = None
        self.arm: Arm | None = None
        self.pacing: Pacing | None = None
        """Of the arm, if its player names ticks."""
        self.held_id = self.picked_id = ""
        self.arrives_s = 0.0
        """When the arm will have followed its aim."""
        self.former_names: tuple[tuple[str, int], ...] = ()
        """Of seats that have changed hands while the table moved. Blame still knows them by these."""

    @property
    def stage(self) -> Stage:
        if self.arm:
            return Stage.AIM
        # A die that was let go stays unjudged, on a resting table, if the worker has failed over its blame.
        if self.table.moving or self.table.explaining or self.match.phase is Phase.PLACING:
            return Stage.SETTLE
        return Stage.FALLEN if self.fall else Stage(self.match.phase)

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def player(self) -> DiceSeat:
        return self.seats[self.match.turn]

    @property
    def has_bystander(self) -> bool:
        return self.match.edition == "fr" and self.setup.mischief

    @property
    def column(self) -> list[Piece]:
        scene = self.table.scene
        return [scene.piece(id) for id in self.tower]

    @property
    def lying(self) -> list[Piece]:
        """The thrown dice."""
        return [piece for piece in self.table.scene.pieces if piece.id in self.thrown]

    @property
    def fitting_die(self) -> str:
        return next((piece.id for piece in self.lying if piece.face_up == self.match.needed), "")

    @property
    def moment(self) -> object:
        """It changes with every move. None while a die can still be taken back, or blame is worked out."""
        if self.arm or (self.table.explaining and not self.table.moving):
            return None
        return (self.match, self.seats, self.table.last_rest, self.draws, self.stage, len(self.events))

    def new_id(self) -> str:
        self.dice_made += 1
        return f"d{self.dice_made}"

    def chance(self) -> random.Random:
        """A fresh generator for each move, so that two numbers are all that a saved game needs of chance."""
        self.draws += 1
        return random.Random(f"{self.seed} {self.draws}")

    def note(self, event: DiceEvent) -> None:
        self.events += (event,)

    def watch_tower(self, *held: str) -> None:
        """Tell the table which dice count as fallen if they leave the column."""
        self.table.lost_in = partial(lost_from, (*self.tower, *held))

    def view(self, seat: int | None) -> DiceView:
        match, stage, column, table = self.match, self.stage, self.column, self.table.view
        held = None
        if arm := self.arm:
            sway = arm.sway if self.pacing and seat == match.turn else None
            held = HeldDie(table.scene.piece(self.held_id), arm.aim_mm, arm.steadying, arm.breath, arm.held_s, sway)
        read = () if self.throwing else self.thrown
        return DiceView(
            game="dice",
            seat=seat,
            over=stage is Stage.OVER,
            engine=self.engine,
            sizes=self.sizes,
            stage=stage,
            edition=match.edition,
            mischief=self.setup.mischief,
            seats=tuple(
                SeatView(each.name, each.bot, dice) for each, dice in zip(self.seats, match.owned, strict=True)
            ),
            turn=BYSTANDER if stage is Stage.BYSTANDER else match.turn,
            needed=face_at(match.height - 1) if match.phase is Phase.PLACING else match.needed,
            most_to_throw=match.most_to_throw,
            safe_throw_mm=beside(column, self.sizes),
            tower=tuple(column),
            thrown=tuple(piece for piece in table.resting.pieces if piece.id in read),
            held=held,
            fall=self.fall,
            table=table,
            unclaimed=match.unclaimed if self.has_bystander else None,
            winner=match.winner,
            turns=match.turns,
            collapses=match.collapses,
            events=self.events,
        )
