"""Free play: one hand, any pieces, and any player's mischief."""

import math
import random
from collections import deque
from collections.abc import Iterator, Sequence, Set
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, InputError, SimulationError
from turmbau.base.language import marked, tr
from turmbau.base.message import named, say
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.base.tolerances import FALLEN_MM, MOVING_MM_S
from turmbau.geometry.loading import are_clear
from turmbau.geometry.overlaps import eased_scene
from turmbau.geometry.placing import is_clear, lowered
from turmbau.physics.simulation import resumable
from turmbau.physics.ticks import tick_of
from turmbau.play.building import Building, Clear, Hand, Hold, PlaceHeld, Redo, Stow, Swap, Take, Undo
from turmbau.play.crew import Crew
from turmbau.play.rolling import roll
from turmbau.play.sandbox.document import Draft
from turmbau.play.sandbox.drafting_table import DraftingTable
from turmbau.play.sandbox.edits import Edit
from turmbau.play.sandbox.moves import balls_of, rolled_away
from turmbau.play.sandbox.numbering import Numbering
from turmbau.play.sandbox.steps import StepwiseBuilder
from turmbau.play.sandbox.table_edge import EDGE_ID
from turmbau.play.table import Collapse
from turmbau.play.throwing import USUAL_STRENGTH, toss
from turmbau.scene.actions import Action, Place, Remove
from turmbau.scene.model import MAX_PIECES, Scene, require_room
from turmbau.scene.pieces import Piece, upwards
from turmbau.scene.rotations import Vector

SEAT = 0  # whoever is chosen as the player
_MOST_ACTIONS_OF_AN_EDIT = 100  # each takes a look at every piece; a larger edit is made at once
_MOST_CHANGES_KEPT = 8  # until their blame is known
_CHANGED_THE_TABLE = marked("changed the table")


class FreePlay:
    def __init__(
        self,
        scene: Scene,
        worker: Executor,
        engine: str | None = None,
        sizes: Sizes = ASSUMED,
        crew: Crew | None = None,
    ) -> None:
        self.sizes = sizes
        """Of the dice that are thrown from now on, and of the paper."""
        self.player = "Player 1"
        self.table = DraftingTable(scene, worker, engine, crew)
        self._builder = StepwiseBuilder(self.table, lambda _: self.player)
        self.put_away: list[Piece] = []
        """Pieces of the build that have rolled out of reach. A client empties it once it has said so."""
        self._locked = frozenset({EDGE_ID})
        self.rewinds = 0
        """How often an undo, a redo or another document has replaced the table."""
        self._changes: deque[tuple[Scene, tuple[str, str]]] = deque(maxlen=_MOST_CHANGES_KEPT)
        self._rng = random.Random()
        self._script: list[Action] = []
        self._script_ticks = 0
        self._lifted: Piece | None = None
        self._before_lifting: Scene | None = None
        """The table as it lay still, if the lifting of a piece is all that has been done to it since."""
        self._unasked: str | None = None
        """The id of a held piece that came to hand by itself."""
        self._retired: set[str] = set()
        """The ids of pieces that have been taken off the table. Blame may still name them, so no new one gets them."""

    # Time

    @property
    def busy(self) -> bool:
        return self.table.moving or bool(self._script)

    def step(self) -> None:
        """Advance by one tick."""
        with self._watching():
            while self._script and tick_of(self._script[0].at_s) <= self._script_ticks:
                self.table.act(self._script.pop(0))
            self._script_ticks += 1
            self.table.step()

    def catch_up(self) -> None:
        """With a large build's motion, which the crew works out."""
        with self._watching():
            self.table.catch_up()

    @contextmanager
    def _watching(self) -> Iterator[None]:
        """A failure goes back to the last rest."""
        was_busy = self.busy
        try:
            yield
        except (InputError, SimulationError):
            self._script.clear()
            self.table.restore(self.table.last_rest)
            raise
        if was_busy and not self.busy:
            self._put_away_what_has_rolled_off()

    def call_off(self) -> None:
        """Back to the last rest, as if the move had never been made."""
        self._script.clear()
        self._before_lifting = None
        self._builder.call_off(SEAT)
        self.table.call_off()

    def take_back(self) -> None:
        """As `call_off`, but the steps before the last one stay, even if the table has not rested since."""
        earlier = self._builder.earlier
        if not earlier or earlier[-1] is self.table.last_rest:
            self.call_off()
        else:
            self._builder.go_back(SEAT, earlier.pop())

    def _put_away_what_has_rolled_off(self) -> None:
        scene, move = self.scene, self.table.last_move
        if move and (gone := rolled_away(scene.pieces, move)):
            self.table.restore(scene.with_pieces(piece for piece in scene.pieces if piece not in gone))
            balls = {ball.id for ball in balls_of(move)}
            self.put_away += [piece for piece in gone if piece.id not in balls]
            self._retired.update(piece.id for piece in self.put_away)

    def take_collapses(self) -> list[Collapse]:
        """What fell by itself is the doing of whoever had set the table up so."""
        return [replace(collapse, set_up=self._who_set_up(collapse.start)) for collapse in self.table.take_collapses()]

    def _who_set_up(self, start: Scene) -> tuple[str, str] | None:
        return next((who for scene, who in reversed(self._changes) if scene == start), None)

    def finish(self) -> Scene:
        """Skip to the next rest."""
        while self.table.moving:
            self.step()
        return self.scene

    # What can be seen

    @property
    def scene(self) -> Scene:
        return self.table.scene

    @property
    def build(self) -> Scene:
        """The table, with the second hand's piece where it is held, and a lifted one where it would be put back."""
        restored = self._restored
        scene = restored or self.scene
        if held := self.hand.steadied:
            in_place = held if is_clear(held, scene.tower) else lowered(held, scene.tower, held.position_mm[2])
            scene = scene.with_pieces((*scene.pieces, in_place))
        if not restored and (returned := self._returned_to(scene)):
            scene = scene.with_pieces((*scene.pieces, returned))
        return scene

    @property
    def _restored(self) -> Scene | None:
        """The table before the lifting. The piece keeps a material that it has been given since."""
        was, lifted = self._before_lifting, self._lifted
        if not (was and lifted and self.hand.lifted_from):
            return None
        if was.piece(lifted.id) == lifted:
            return was
        return was.with_pieces(lifted if piece.id == lifted.id else piece for piece in was.pieces)

    @property
    def locked(self) -> frozenset[str]:
        """The pieces that the hand may not take: the table's edge, and those that a puzzle gives."""
        return self._locked

    @locked.setter
    def locked(self, ids: frozenset[str]) -> None:
        self._locked = ids | {EDGE_ID}

    def snapshot(self) -> Scene:
        """The build with all that is still to happen, as a file can hold it. Opening it goes on from here."""
        return self.draft()()

    def draft(self) -> Draft:
        going_on = () if self._restored else tuple(self.table.going_on)
        return partial(resumable, self.build, going_on, tuple(self._script), self._script_ticks)

    # The hand

    @property
    def hand(self) -> Hand:
        return self._builder.hands[SEAT]

    def submit(self, command: Building) -> None:
        """Taking a piece first puts back one that is held."""
        if isinstance(command, Undo | Redo):
            self._travel(command)
            return
        if isinstance(command, Swap):
            self._require_unlocked({command.first, command.second})
        if isinstance(command, Take):
            self._require_unlocked({command.piece})
            self.put_back()
            self._lifted = self.scene.piece(command.piece)
        self._builder.check(SEAT, command)
        lifts_in_peace = isinstance(command, Take) and self._lies_still
        self.rewinds += isinstance(command, Clear)
        self._builder.apply(SEAT, command)
        if isinstance(command, Take):
            self._retired.add(command.piece)
        if not isinstance(command, Hold):
            self._before_lifting, self._unasked = self._builder.earlier[-1] if lifts_in_peace else None, None
        if not isinstance(command, Hold | Stow):
            self._script.clear()  # a player who joins in could make the rest of it impossible

    @property
    def _lies_still(self) -> bool:
        """It need not be known to rest, as just after a placing."""
        if self._script or self.table.going_on:
            return False
        return not self.busy or all(math.hypot(*piece.velocity_mm_s) < MOVING_MM_S for piece in self.scene.pieces)

    @property
    def spare(self) -> Piece | None:
        """The held piece, if it came to hand by itself."""
        held = self.hand.held
        return held if held and held.id == self._unasked else None

    def _require_unlocked(self, ids: Set[str]) -> None:
        if fixed := [piece for piece in self.table.sight[0].pieces if piece.id in ids and piece.id in self.locked]:
            raise IllegalMove(say("{piece} must stay where it is", piece=named(fixed[0])))

    def _travel(self, command: Undo | Redo) -> None:
        """A piece that came to hand by itself is no step to undo, and stays there."""
        if spare := self.spare:
            self._builder.hands[SEAT] = Hand(steadied=self.hand.steadied)
        try:
            self._builder.check(SEAT, command)
            self.rewinds += self._builder.changes_placed_pieces(SEAT, command)
            self._before_lifting = None
            self._undo_or_redo(command)
        finally:
            if spare and len(self.scene.pieces) < MAX_PIECES:
                self.take_new(spare, unasked=True)

    def _undo_or_redo(self, command: Undo | Redo) -> None:
        self._builder.apply(SEAT, command)
        self._script.clear()

    def take_new(self, sample: Piece, unasked: bool = False) -> None:
        """A piece like that one."""
        self.put_back()
        piece = self._numbering(1).named(sample)
        self._builder.hands[SEAT], self._unasked = Hand(piece, self.hand.steadied), piece.id if unasked else None

    def _numbering(self, count: int) -> Numbering:
        """For so many new pieces."""
        present = (*self.table.sight[0].pieces, *self.hand.pieces)
        require_room(len(present) + count)
        return Numbering(present, self._retired)

    def new_pieces(self, samples: Sequence[Piece], replacing: int = 0) -> tuple[Piece, ...]:
        """Like these, with ids that are free."""
        return tuple(map(self._numbering(len(samples) - replacing).named, samples))

    def set_material(self, friction: float | None, bounce: float | None) -> None:
        """Of the held piece. It keeps them even if it is then put back."""
        if held := self.hand.held:
            held = replace(held, friction=friction, bounce=bounce)
            self._builder.hands[SEAT] = Hand(held, self.hand.steadied, self.hand.lifted_from)
            self._lifted = self._lifted and replace(self._lifted, friction=friction, bounce=bounce)

    def let_go(self) -> None:
        """Empty the first hand; or, if it is empty, open the second."""
        if self.hand.held or not (pose := self.hand.steadied):
            self.put_back()
        else:
            self._builder.hands[SEAT] = Hand(pose)
            self.submit(PlaceHeld(lowered(pose, self.scene.tower, pose.position_mm[2]).position_mm))

    def put_back(self) -> None:
        """Empty the hand, as if its piece had never been lifted.

        If more has been done since, the piece goes back where it was, or on top of what is there now.
        """
        if restored := self._restored:
            self._restore(restored)
        elif piece := self._returned_to(self.scene):
            if piece.supply:
                self.table.reset(self.scene.with_pieces([*self.scene.pieces, piece]))
            else:
                self.table.act(Place(by=self.player, piece=piece))
        if self.hand.held:
            self.submit(Stow())

    def _restore(self, scene: Scene) -> None:
        table, earlier = self.table, self._builder.earlier
        shifts_mm = (math.dist(piece.position_mm, scene.piece(piece.id).position_mm) for piece in self.scene.pieces)
        self.rewinds += table.explaining or max(shifts_mm, default=0) > FALLEN_MM
        if earlier and earlier[-1] is scene:
            earlier.pop()
        table.reset(scene)

    def _returned_to(self, scene: Scene) -> Piece | None:
        if not (self.hand.lifted_from and (was := self._lifted)):
            return None
        return was if was.supply else lowered(was, scene.tower, was.position_mm[2])

    # Everything else that changes the table

    def act(self, *actions: Action, goes_on: bool = False) -> None:
        """One step to undo; or, if it `goes_on`, a part of the last one."""
        before = None if goes_on else self.scene
        for action in actions:
            self.table.act(action)
        if before is not None:
            self._builder.note_step(before)
        self._script.clear()
        self._before_lifting = None

    def throw_die(self, target_mm: Vector, heading_deg: float, strength: float = USUAL_STRENGTH) -> None:
        ids = [self._numbering(1).next_id("d")]
        self.act(*toss(self._rng, self.player, ids, target_mm, heading_deg, self.scene.tower, strength, self.sizes))

    def roll_ball(
        self, sample: Piece, through_mm: Vector, heading_deg: float, strength: float, run_up_mm: float
    ) -> None:
        ball = self._numbering(1).named(sample)
        self.act(roll(self.player, ball, through_mm, heading_deg, strength, self.scene.tower, run_up_mm))

    def change(self, scene: Scene, deed: str = _CHANGED_THE_TABLE) -> None:
        """Another table for the same document. A piece in the hand stays there."""
        self._builder.change(scene)
        self._changes.append((scene, (self.player, deed)))
        self._script.clear()
        self._before_lifting = None

    def edit(self, edit: Edit) -> None:
        """As one move of the player's."""
        if not (edit.removed or edit.added):
            return
        self._require_unlocked(edit.removed)
        self.put_back()
        scene = self.scene
        after, kept = edit.made_to(scene), edit.kept_of(scene.tower)
        if not are_clear(edit.added, among=(*kept, *self.hand.pieces)):
            raise IllegalMove(tr("the pieces would overlap"))
        gone = [piece for piece in scene.pieces if piece.id in edit.removed]
        self._retired |= edit.removed
        if self.busy or self.drafting or len(gone) + len(edit.added) > _MOST_ACTIONS_OF_AN_EDIT:
            self.change(after, marked("changed the build"))
        else:
            removals = (Remove(by=self.player, target=piece.id) for piece in gone)
            self.act(*removals, *(Place(by=self.player, piece=piece) for piece in upwards(edit.added)))

    # Drafting

    @property
    def drafting(self) -> bool:
        return self.table.last_rest.draft

    def begin_draft(self) -> None:
        """What is in motion stops where it is."""
        if self.drafting:
            return
        scene = self.scene
        if self.table.moving and not self.table.settling:
            scene = eased_scene(scene.with_pieces(piece.moved(piece.position_mm) for piece in scene.pieces))
        self.change(replace(scene, draft=True))

    def end_draft(self) -> None:
        """Let go, with both hands."""
        if self.drafting:
            self.put_back()
            scene, self._builder.hands[SEAT] = self.build, Hand()
            self.change(scene.let_go(), marked("let go of the draft"))
