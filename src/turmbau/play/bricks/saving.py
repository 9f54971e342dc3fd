"""TowerBrix, as it is stored. Cards are named by their ids, and the whole deck is kept with them."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

import msgspec

from turmbau.base.errors import unknown
from turmbau.base.records import choice, require_fitting
from turmbau.base.sizes import Sizes
from turmbau.base.spelling import word
from turmbau.cards.decks import MOST_CARDS, Card, Deck, require_playable, with_former_readings
from turmbau.play.authorship import Work
from turmbau.play.bricks import moves
from turmbau.play.bricks.commands import AT_WORK, MOST_OF_A_VALUE, PASSING, Stage
from turmbau.play.bricks.dealer import examples
from turmbau.play.bricks.events import SOLVER, BrickEvent, Result
from turmbau.play.bricks.finales import Finale
from turmbau.play.bricks.setup import BrickSetup, full_supply
from turmbau.play.bricks.state import BrickState
from turmbau.play.bricks.views import Signal
from turmbau.play.building import Hand, PutBack
from turmbau.play.core import Seat
from turmbau.play.storing import Actions, by_name, set_going
from turmbau.rules.bricks import Attempt, Ending, Match, Piles
from turmbau.scene.actions import AnyAction, Place, Remove
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_Ids = tuple[str, ...]
_STAGES = [stage for stage in Stage if stage is not Stage.DEALING]


class SavedHand(msgspec.Struct, frozen=True, omit_defaults=True):
    seat: int
    lifted: Piece | None = None
    """The held brick where it was in the tower. One from the supply is not stored, and so is back there."""
    steadied: Piece | None = None

    @property
    def pieces(self) -> list[Piece]:
        return [piece for piece in (self.lifted, self.steadied) if piece]


class SavedBricks(msgspec.Struct, frozen=True, tag_field="kind", tag="bricks", omit_defaults=True):
    """Each field is that of the same name in the state, its match or its setup, unless `of` says otherwise."""

    team: tuple[Seat, ...]
    mode: str
    deck: Deck
    challenge: int | None
    filtered: bool
    automatic_thumbs: bool
    grazing_touches: bool
    seed: int
    stocks: tuple[_Ids, _Ids]
    discards: tuple[_Ids, _Ids]
    dealt: tuple[_Ids, ...]
    attempts: tuple[Attempt, ...]
    stage: str
    hands: tuple[_Ids, ...]
    waived: str | None
    open: bool
    unread: tuple[int, ...]
    elapsed_s: float
    thumbs: tuple[bool, ...]
    judged: int
    signals: tuple[Signal, ...]
    earlier: tuple[Scene, ...]
    undone: tuple[Scene, ...]
    outcome: Result | None = None
    events: tuple[BrickEvent, ...] = ()
    ending: Ending | None = None
    result: str = ""
    """With `ending`, what versions 1 and 2 had in place of an outcome."""
    bot_level: str = "expert"
    """Versions 1 to 3 have no such key, and knew only experts."""
    invited: bool = False
    brought_by: dict[str, int] = msgspec.field(default_factory=dict)
    bots_paused: bool = False
    in_hands: tuple[SavedHand, ...] = ()
    value: int = 12
    picks: dict[str, int] = msgspec.field(default_factory=dict)
    works: tuple[Work, ...] = ()
    """Who built the table as it is, and then each scene of `earlier` and `undone`."""

    @staticmethod
    def of(state: BrickState) -> "SavedBricks":
        match, builder = state.match, state.builder
        hands = (SavedHand(seat, hand.home, hand.steadied) for seat, hand in sorted(builder.hands.items()))
        works = (builder.authors.now, *map(builder.authors.of, (*builder.earlier, *builder.undone)))
        fields = by_name(SavedBricks.__struct_fields__, match, state.setup, state)
        fields.update(
            team=state.seats,
            stocks=_ids(match.stocks),
            discards=_ids(match.discards),
            dealt=_ids(match.shares),
            hands=_ids(state.shares),
            waived=state.waived.id if state.waived else None,
            earlier=tuple(builder.earlier),
            undone=tuple(builder.undone),
            works=works if any(work.seats for work in works) else (),
            in_hands=tuple(hand for hand in hands if hand.pieces),
        )
        return SavedBricks(**fields)

    def restored(
        self, scene: Scene, actions: Actions, worker: Executor, watched: bool, engine: str, sizes: Sizes
    ) -> BrickState:
        deck = with_former_readings(replace(self.deck, bricks=word(self.deck.bricks)))
        stage = Stage(choice("stage", self.stage, _STAGES))
        require_playable(deck)
        stored = BrickSetup(**by_name(BrickSetup.__match_args__, self), table=scene.table, engine=engine, sizes=sizes)
        state = BrickState(replace(stored, mode=word(self.mode), deck=deck, seed=None), worker, watched)
        _require_consistent(self, scene, actions or (), deck, stage)

        vars(state).update(by_name(vars(state), self), stage=stage)
        stocks, discards, dealt = (_cards(ids, deck) for ids in (self.stocks, self.discards, self.dealt))
        state.match = Match(state.setup.mode, len(self.team), self.seed, stocks, discards, dealt, self.attempts)
        state.shares = _cards(self.hands, deck)
        state.waived = None if self.waived is None else _card(self.waived, deck)
        state.examples = examples(state.cards, deck.bricks, state.setting)
        state.builder.earlier, state.builder.undone = list(self.earlier), list(self.undone)
        authors = state.builder.authors
        authors.now, *kept = self.works or (Work(),)
        for other, work in zip((*self.earlier, *self.undone), kept, strict=False):
            authors.keep_for(other, work)
        if self.ending and not self.outcome:
            state.outcome = Result(self.ending, "noted", (self.result,) if self.result else ())

        set_going(state.table, scene, actions)
        has_its_step = stage not in (Stage.FINALE, Stage.PERFORMING) or state.limits.last_step is not None
        require_fitting(
            attempts=not state.match.over or stage in (Stage.RESULT, Stage.OVER),
            stage=has_its_step and (stage not in PASSING or state.table.moving),
        )
        state.finale = next(((each, scene) for each in actions or () if isinstance(each, Finale)), None)
        if stage is Stage.OPEN:
            moves.open_cards(state)
        _restore_hands(state, self.in_hands)
        return state


def _ids(piles: Piles) -> tuple[_Ids, ...]:
    return tuple(tuple(card.id for card in pile) for pile in piles)


def _cards(piles: Sequence[_Ids], deck: Deck) -> Piles:
    return tuple(tuple(_card(id, deck) for id in pile) for pile in piles)


def _card(id: str, deck: Deck) -> Card:
    for card in deck.cards:
        if card.id == id:
            return card
    raise unknown("card", id, [card.id for card in deck.cards])


def _require_consistent(
    saved: SavedBricks, scene: Scene, actions: Sequence[AnyAction], deck: Deck, stage: Stage
) -> None:
    seats, in_play = range(len(saved.team)), stage not in (Stage.CHOOSE, Stage.RESULT, Stage.OVER)
    bricks = {(piece.id, piece.kind, piece.color, False) for piece in full_supply(deck.bricks)}
    towers = (
        scene.pieces,
        [each.piece for each in actions if isinstance(each, Place)],
        *(hand.pieces for hand in saved.in_hands),
        *(each.pieces for each in (*saved.earlier, *saved.undone)),
        *(each.tower for each in saved.signals),
    )
    piles = (*saved.stocks, *saved.discards, *saved.dealt)
    values = {card.id: card.value for card in deck.cards}
    most_picked = {"twos": MOST_OF_A_VALUE, "threes": MOST_OF_A_VALUE, "extra_to": len(seats) - 1}
    require_fitting(
        events=all(getattr(event, "seat", 0) in (SOLVER, *seats) for event in saved.events),
        result=bool(saved.outcome or saved.ending) or stage not in (Stage.RESULT, Stage.OVER),
        open=saved.open == (stage is Stage.OPEN) or not in_play,
        dealt=len(saved.dealt) == len(seats) * in_play and all(saved.dealt),
        stocks=sorted(id for pile in piles for id in pile) == sorted(values)
        and all(values[id] == value for value, pile in zip((2, 3, 2, 3), piles, strict=False) for id in pile),
        hands=len(saved.hands) == len(seats) and sum(map(len, saved.hands)) <= MOST_CARDS,
        thumbs=len(saved.thumbs) == len(seats),
        unread=set(saved.unread) <= {seat for seat in seats if not saved.team[seat].bot},
        brought_by=set(saved.brought_by.values()) <= {SOLVER, *seats},
        works=all(work.seats <= {SOLVER, *seats} for work in saved.works),
        picks=all(0 <= value <= most_picked.get(field, -1) for field, value in saved.picks.items()),
        judged=saved.judged == 0 or (saved.judged > 0 and stage not in (Stage.CHOOSE, Stage.BUILD)),
        elapsed_s=saved.elapsed_s >= 0,
        value=saved.value > 0,
        bots_paused=not saved.bots_paused or not all(mate.bot for mate in saved.team),
        in_hands={hand.seat for hand in saved.in_hands} <= {SOLVER, *seats},
        actions=len(actions) == 1 and isinstance(actions[0], Finale)
        if stage is Stage.PERFORMING
        else all(isinstance(each, Place | Remove) for each in actions),
        signals=bool(saved.signals)
        and all(len(each.thumbs) == len(seats) and set(each.movers) <= {SOLVER, *seats} for each in saved.signals),
        scene=all((piece.id, piece.kind, piece.color, piece.supply) in bricks for tower in towers for piece in tower),
    )


def _restore_hands(state: BrickState, hands: Sequence[SavedHand]) -> None:
    """A lifted brick returns to its place if it can stand there, and a person's second hand holds on."""
    builder = state.builder
    ids = [piece.id for piece in (*state.table.scene.pieces, *(piece for hand in hands for piece in hand.pieces))]
    require_fitting(in_hands=len(set(ids)) == len(ids))
    for hand in hands:
        builder.hands[hand.seat] = Hand(hand.lifted)
    lifted = [(hand.seat, hand.lifted) for hand in hands if hand.lifted]
    for seat, home in sorted(lifted, key=lambda each: each[1].position_mm[2]):
        _let_it_rest(state)
        if state.stage in AT_WORK:
            _put_back(state, seat, home)
    builder.hands.clear()
    for hand in hands:
        if hand.steadied and state.stage in AT_WORK and not state.is_bot(hand.seat):
            builder.hands[hand.seat] = Hand(steadied=hand.steadied)


def _put_back(state: BrickState, seat: int, home: Piece) -> None:
    builder, table = state.builder, state.table
    before = next((scene for scene in reversed(builder.earlier) if home in scene.pieces), None)
    builder.hands[seat] = Hand(home, lifted_from=before or table.last_rest.with_pieces([home]))
    moves.build(state, seat, PutBack())
    _let_it_rest(state)
    if builder.earlier and set(builder.earlier[-1].pieces) == set(table.last_rest.pieces):
        builder.authors.go_back(builder.earlier.pop())  # the lifting is no move any more


def _let_it_rest(state: BrickState) -> None:
    while state.table.moving and state.stage is not Stage.OVER:
        moves.tick(state)
