"""Free play: one hand, any pieces, any player's mischief, and cards that are judged live."""

import math
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from itertools import count

import msgspec

from turmbau.base.errors import IllegalMove, InputError, SimulationError
from turmbau.base.language import tr
from turmbau.base.sizes import sizes
from turmbau.cards.decks import Card
from turmbau.cards.meaning import Verdict, evaluate
from turmbau.geometry.facts import Facts, find_facts
from turmbau.geometry.placing import lowered
from turmbau.physics.statics import Stability, stability
from turmbau.physics.ticks import TICK_S
from turmbau.play.aids import swapped
from turmbau.play.table import LiveTable
from turmbau.play.throwing import toss
from turmbau.scene.actions import Action, Place, Remove
from turmbau.scene.model import Scene, require_room
from turmbau.scene.pieces import Color, Piece, block, brick, die
from turmbau.scene.rotations import ZERO, Vector

_MOST_WAITING_S = 5.0
_MOST_JUDGED_IN_MOTION = 40


class Sandbox:
    def __init__(self, scene: Scene, worker: Executor, engine: str | None = None) -> None:
        self.player = "Player 1"
        self.held: Piece | None = None
        self.steadied: Piece | None = None
        self.grazing_touches = False
        self.table = LiveTable(scene, worker, engine=engine)
        self._worker = worker
        self._rng = random.Random()
        self._script: list[Action] = []
        self._script_s = 0.0
        self._before_pick_up: Scene | None = None
        self._undone: list[Scene] = []
        self._history: list[Scene] = []
        self._facts: tuple[object, Facts] | None = None
        self._verdicts: dict[Card, Verdict] = {}
        self._stability: tuple[Scene, Future[Stability]] | None = None

    # Time

    @property
    def busy(self) -> bool:
        return self.table.moving or bool(self._script)

    def step(self) -> None:
        """Advance by one tick."""
        try:
            while self._script and self._script[0].at_s <= self._script_s + TICK_S / 2:
                self.table.act(self._script.pop(0))
            self._script_s += TICK_S
            self.table.step()
        except (InputError, SimulationError):
            self._script.clear()
            self.table.restore(self.table.last_rest)
            raise

    def finish(self) -> Scene:
        """Skip to the next rest, if it is near enough to wait for."""
        deadline = time.monotonic() + _MOST_WAITING_S
        while self.table.moving:
            if time.monotonic() > deadline:
                raise IllegalMove(tr("the table must come to rest first"))
            self.step()
        return self.scene

    # What can be seen

    @property
    def scene(self) -> Scene:
        return self.table.scene

    @property
    def facts(self) -> Facts:
        """With many pieces, those of the last rest: finding them for every frame would stall the window."""
        scene = self.scene if len(self.scene.pieces) <= _MOST_JUDGED_IN_MOTION else self.table.last_rest
        if self._facts is None or self._facts[0] != (scene, self.grazing_touches):
            self._facts = ((scene, self.grazing_touches), find_facts(scene.tower, self.grazing_touches))
            self._verdicts.clear()
        return self._facts[1]

    def verdicts(self, cards: Sequence[Card]) -> list[Verdict]:
        facts = self.facts
        self._verdicts = {card: self._verdicts.get(card) or evaluate(card.condition, facts) for card in cards}
        return [self._verdicts[card] for card in cards]

    @property
    def stability(self) -> Stability | None:
        """None while pieces move, and until the worker has the answer."""
        if self.table.moving:
            return None
        if self._stability is None or self._stability[0] is not self.scene:
            if self._stability:
                self._stability[1].cancel()
            self._stability = (self.scene, self._worker.submit(stability, self.scene, seen=True))
        return self._stability[1].result() if self._stability[1].done() else None

    # The hand

    def _free_id(self, stem: str) -> str:
        require_room(len(self.scene.pieces) + 1)
        used = {piece.id for piece in (*self.scene.pieces, *filter(None, [self.held, self.steadied]))}
        return next(id for number in count(1) if (id := f"{stem}{number}") not in used)

    def take_brick(self, color: Color) -> None:
        self.put_back()
        self.held = brick(self._free_id(f"{color}-"), color, ZERO)

    def take_die(self) -> None:
        self.put_back()
        self.held = die(self._free_id("d"), ZERO)

    def take_block(self, size_mm: Vector) -> None:
        """A block of the bricks' wood."""
        known = sizes()
        mass = known.brick_mass_g * math.prod(size_mm) / (known.brick_width_mm**2 * known.brick_length_mm)
        self.put_back()
        self.held = block(self._free_id("block-"), size_mm, max(round(mass, 3), 0.001), ZERO)

    def pick_up(self, id: str) -> None:
        self.put_back()
        before = self.scene
        piece = before.piece(id)
        if piece.supply:
            self.change(before.with_pieces(other for other in before.pieces if other is not piece))
        else:
            self.act(Remove(by=self.player, target=id))
        self.held, self._before_pick_up = msgspec.structs.replace(piece, supply=False), before

    def turn_held(self, change: Callable[[Piece], Piece]) -> None:
        self.held = self.held and change(self.held)

    def put_down(self, pose: Piece) -> None:
        """Let go of the held piece at that pose, and of one that the second hand holds."""
        before = self.table.last_rest
        self.table.place(self.player, [*filter(None, [self.steadied]), pose])
        # Picking up and placing are one move to undo.
        if self._before_pick_up is None:
            self._remember(before)
        self.steadied = None
        self.discard_held()

    def steady(self, pose: Piece) -> None:
        if self.steadied:
            raise IllegalMove(tr("the second hand already holds a piece"))
        self.steadied = pose
        self.discard_held()

    def let_go(self) -> None:
        """Empty the first hand; or, if it is empty, open the second."""
        if self.held or not self.steadied:
            self.put_back()
        else:
            pose, self.steadied = self.steadied, None
            self.put_down(lowered(pose, self.scene.tower, pose.position_mm[2]))

    def swap(self, first: str, second: str) -> None:
        self.change(swapped(self.scene, first, second))

    def discard_held(self) -> None:
        self.held = self._before_pick_up = None

    def put_back(self) -> None:
        """Empty the hand. A piece that was picked up goes back where it was, or on top of what is there now."""
        if self.held and self._before_pick_up:
            was = self._before_pick_up.piece(self.held.id)
            if was.supply:
                self.table.reset(self.scene.with_pieces([*self.scene.pieces, was]))
            else:
                self.table.act(Place(by=self.player, piece=lowered(was, self.scene.tower, was.position_mm[2])))
        self.discard_held()

    # Everything else that changes the table

    def act(self, action: Action) -> None:
        before = self.table.last_rest
        self.table.act(action)
        self._remember(before)

    def throw_die(self, target_mm: Vector, heading_deg: float) -> None:
        self.act(*toss(self._rng, self.player, [self._free_id("d")], target_mm, heading_deg, self.scene.tower))

    def change(self, scene: Scene) -> None:
        """As `open`, but a piece in the hand stays there."""
        self._remember()
        self.table.reset(scene)

    def open(self, scene: Scene) -> None:
        """Replace the table's contents; the scene's actions are then played. This too can be undone."""
        self._remember()
        self._restore(scene)
        self._script, self._script_s = sorted(scene.actions, key=lambda action: action.at_s), 0.0

    def _remember(self, scene: Scene | None = None) -> None:
        scene = scene or self.table.last_rest
        if not self._history or self._history[-1] is not scene:
            self._history.append(scene)
        self._undone.clear()
        self._script.clear()  # a player who joins in could make the rest of it impossible

    def _restore(self, scene: Scene) -> None:
        self.discard_held()
        self.steadied = None
        self._script.clear()
        self.table.reset(scene)

    def undo(self) -> None:
        if self._history:
            self._undone.append(self.scene)
            self._restore(self._history.pop())

    def redo(self) -> None:
        if self._undone:
            self._history.append(self.table.last_rest)
            self._restore(self._undone.pop())
