"""The bricks that were in a hand when a game was saved."""

from collections.abc import Sequence

import msgspec

from turmbau.base.records import require_fitting
from turmbau.play.bricks.game import BrickGame
from turmbau.play.bricks.round import SOLVER
from turmbau.play.bricks.stages import AT_WORK
from turmbau.play.building import Builder, Hand, PutBack
from turmbau.scene.pieces import Piece


class SavedHand(msgspec.Struct, frozen=True, omit_defaults=True):
    seat: int
    lifted: Piece | None = None
    """The held brick where it was in the tower. One from the supply is not stored, and so is back there."""
    steadied: Piece | None = None

    @property
    def pieces(self) -> list[Piece]:
        return [piece for piece in (self.lifted, self.steadied) if piece]


def store_hands(builder: Builder) -> tuple[SavedHand, ...]:
    hands = (SavedHand(seat, hand.home, hand.steadied) for seat, hand in sorted(builder.hands.items()))
    return tuple(hand for hand in hands if hand.pieces)


def restore_hands(game: BrickGame, hands: Sequence[SavedHand]) -> None:
    """A lifted brick returns to its place if it can stand there, and a person's second hand holds on."""
    builder, table = game.round.builder, game.round.table
    ids = [piece.id for piece in (*table.scene.pieces, *(piece for hand in hands for piece in hand.pieces))]
    require_fitting(in_hands=len(set(ids)) == len(ids))
    for hand in hands:
        builder.hands[hand.seat] = Hand(hand.lifted)
    lifted = [(hand.seat, hand.lifted) for hand in hands if hand.lifted]
    for seat, home in sorted(lifted, key=lambda each: each[1].position_mm[2]):
        _let_it_rest(game)
        if game.stage in AT_WORK:
            _put_back(game, seat, home)
    builder.hands.clear()
    for hand in hands:
        if hand.steadied and game.stage in AT_WORK and hand.seat != SOLVER and not game.setup.team[hand.seat].bot:
            builder.hands[hand.seat] = Hand(steadied=hand.steadied)


def _put_back(game: BrickGame, seat: int, home: Piece) -> None:
    builder, table = game.round.builder, game.round.table
    before = next((scene for scene in reversed(builder.earlier) if home in scene.pieces), None)
    builder.hands[seat] = Hand(home, lifted_from=before or table.last_rest.with_pieces([home]))
    game.round.build(seat, PutBack())
    _let_it_rest(game)
    if builder.earlier and set(builder.earlier[-1].pieces) == set(table.last_rest.pieces):
        builder.earlier.pop()  # the lifting is no move any more


def _let_it_rest(game: BrickGame) -> None:
    while game.round.table.moving and not game.over:
        game.tick()
