"""What the table does in Würfelturm between the moves, and how it and the match are kept in step."""

from collections import Counter
from collections.abc import Iterable, Sequence

from turmbau.base.tolerances import FALLEN_SHARE
from turmbau.geometry.placing import is_clear
from turmbau.play.dice.column import beside, is_readable, laid_out, next_die, standing
from turmbau.play.dice.commands import Stage, ThrowDice
from turmbau.play.dice.events import Did, Stacked, Threw, ThrownAgain, Took
from turmbau.play.dice.narration import BYSTANDER_NAME
from turmbau.play.dice.state import DiceState
from turmbau.play.dice.views import Fall
from turmbau.play.table import Collapse
from turmbau.play.throwing import toss
from turmbau.rules.dice import BYSTANDER, Match, Phase, face_at
from turmbau.scene.pieces import Piece


def tick(state: DiceState) -> None:
    table, arm = state.table, state.arm
    if state.setup.quick:  # nothing can happen while a die is on its way to the aim, so that takes one tick
        while arm and arm.held_s < state.arrives_s:
            arm.step()
    elif arm:
        arm.step()
        table.lead(state.held_id, arm.position_mm)
        table.step()
        # Nobody goes on aiming at a tower that is coming down; and the table could never rest if they did.
        if state.tower and _top_sank(state):
            state.arm = None
    elif state.stage is Stage.SETTLE:
        table.step()
        collapses = [] if table.moving else table.take_collapses()
        if not table.moving and not table.explaining:
            judge(state, collapses[0] if collapses else None)


def _top_sank(state: DiceState) -> bool:
    lowest_mm = state.sizes.die_edge_mm * (len(state.tower) - 0.5 - FALLEN_SHARE)
    return state.table.position_of(state.tower[-1])[2] < lowest_mm


def judge(state: DiceState, collapse: Collapse | None) -> None:
    """The table has come to rest."""
    before, causes = state.match, collapse.causes if collapse else {}
    seat_of = {name: seat for seat, name in enumerate(state.names)} | {BYSTANDER_NAME: BYSTANDER}
    seat_of.update(state.former_names)
    state.former_names = ()
    if before.phase in (Phase.BYSTANDER, Phase.OVER):  # only restacked dice have moved, and nobody is to blame
        state.tower = state.tower[: standing(state.column, state.table.scene)]
        tidy(state)
        return
    culprits = {id: seat_of[cause.by] if (cause := causes[id]) else None for id in state.tower if id in causes}
    state.match = before.settle(list(culprits.values()))
    if collapse:
        _record_fall(state, collapse, before, culprits)
    else:
        if before.phase is Phase.PLACING:
            state.note(Stacked(before.turn, face_at(before.height - 1)))
        tidy(state, after_fall=False)
    if state.match.winner is not None:
        state.note(Did(state.match.winner, "win"))


def _record_fall(state: DiceState, collapse: Collapse, before: Match, culprits: dict[str, int | None]) -> None:
    slip = before.is_slip(list(culprits.values()))
    takers = {id: seat for id, seat in culprits.items() if seat is not None}
    if takers and not state.match.height:  # in the English edition, the standing dice go too
        takers = dict.fromkeys(state.tower, next(iter(takers.values()))) | takers
    state.fall = Fall(collapse, slip, takers, tuple(state.table.film))
    state.tower = tuple(id for id in state.tower if id not in culprits and id not in takers)
    if state.match.turns != before.turns:
        state.throwing = False
    for seat, taken in Counter(takers.values()).items():
        state.note(Did(seat, "slip") if slip else Took(seat, taken))


def tidy(state: DiceState, after_fall: bool = True) -> None:
    """Make the table agree with the match, and then read a throw that is waiting to be read."""
    match, column = state.match, state.column
    while len(column) < match.height:
        column.append(next_die(state.new_id(), column, state.sizes))
    state.tower, state.fall = tuple(piece.id for piece in column), None
    state.watch_tower()
    if after_fall and not state.throwing and not match.faces:
        state.thrown = ()
    lying = state.lying
    disturbed = after_fall or Counter(piece.face_up for piece in lying) != Counter(match.faces)
    if not state.throwing and match.faces and disturbed:
        lying = laid_out(state.thrown, match.faces, beside(column), state.sizes)
    keep_only(state, [*column, *(piece for piece in lying if is_clear(piece, column))])
    if state.throwing and match.phase is Phase.THROW:
        flat = {piece.id: piece.face_up for piece in state.lying if is_readable(piece)}
        if again := [id for id in state.thrown if id not in flat]:
            state.note(ThrownAgain(len(again)))
            throw(state, again, ThrowDice())
        else:
            _count_throw(state, flat.values())


def keep_only(state: DiceState, pieces: list[Piece]) -> None:
    scene = state.table.scene
    if state.setup.quick:
        state.table.restore(scene.with_pieces(pieces))
    elif set(pieces) != set(scene.pieces):
        state.table.reset(scene.with_pieces(pieces))


def throw(state: DiceState, ids: Sequence[str], how: ThrowDice) -> None:
    """These of the thrown dice. In the quick model, their faces are drawn."""
    at_mm = (*how.at_mm, 0) if how.at_mm else beside(state.column)
    if state.setup.quick:
        faces = state.chance().choices(range(1, 7), k=len(ids))
        keep_only(state, [*state.column, *laid_out(ids, faces, at_mm, state.sizes)])
        _count_throw(state, faces)
        return
    kept = {*state.tower, *state.thrown} - set(ids)
    keep_only(state, [piece for piece in state.table.scene.pieces if piece.id in kept])
    state.throwing, by, others = True, state.player.name, state.table.scene.pieces
    for action in toss(state.chance(), by, ids, at_mm, how.heading_deg, others, how.strength, state.sizes):
        state.table.act(action)


def _count_throw(state: DiceState, shown: Iterable[int]) -> None:
    faces = tuple(sorted(shown))
    state.note(Threw(state.match.turn, faces, state.match.needed))
    state.match, state.throwing = state.match.throw(faces), False
