"""TowerBrix, as it is stored. Cards are named by their ids, and the whole deck is kept with them."""

from collections.abc import Iterable
from concurrent.futures import Executor

import msgspec

from turmbau.cards.decks import Card, Deck
from turmbau.errors import InputError, unknown
from turmbau.geometry.facts import find_facts
from turmbau.language import tr
from turmbau.play import dealer
from turmbau.play.brick_game import BrickGame, BrickSetup, Stage
from turmbau.play.brick_round import TIMED, Signal, Teammate
from turmbau.rules.bricks import Attempt, Ending, Match, Pile
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_Ids = tuple[str, ...]
_STAGES = {stage.name.lower(): stage for stage in Stage if stage is not Stage.DEALING}


class SavedSignal(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    tower: tuple[Piece, ...]
    thumbs: tuple[bool | None, ...]
    noes: tuple[int, ...]


class SavedBricks(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag="bricks"):
    team: tuple[Teammate, ...]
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
    ending: Ending
    result: str
    hands: tuple[_Ids, ...]
    waived: str | None
    open: bool
    unread: tuple[int, ...]
    elapsed_s: float
    thumbs: tuple[bool, ...]
    judged: int
    signals: tuple[SavedSignal, ...]
    earlier: tuple[Scene, ...]
    undone: tuple[Scene, ...]


def bricks_moment(game: BrickGame) -> object:
    """Something that changes with every move; None while one is under way."""
    round = game.round
    if game.pending or round.held or round.steadied:
        return None
    clock = int(round.elapsed_s / 5) if round.challenge == TIMED and game.stage is Stage.BUILD else 0
    return (
        game.match,
        game.stage,
        len(round.history),
        *round.thumbs,
        *round.signal.noes,
        len(round.unread),
        len(game.rulings),
        clock,
    )


def store_bricks(game: BrickGame) -> SavedBricks:
    def ids(cards: Iterable[Card]) -> _Ids:
        return tuple(card.id for card in cards)

    setup, match, round = game.setup, game.match, game.round
    return SavedBricks(
        team=tuple(setup.team),
        mode=setup.mode,
        deck=game.deck,
        challenge=setup.challenge,
        filtered=setup.filtered,
        automatic_thumbs=setup.automatic_thumbs,
        grazing_touches=setup.grazing_touches,
        seed=match.seed,
        stocks=(ids(match.twos.stock), ids(match.threes.stock)),
        discards=(ids(match.twos.discards), ids(match.threes.discards)),
        dealt=tuple(map(ids, match.hands)),
        attempts=match.attempts,
        stage=game.stage.name.lower(),
        ending=game.ending,
        result=game.result,
        hands=tuple(map(ids, round.hands)),
        waived=round.waived.id if round.waived else None,
        open=round.open,
        unread=tuple(sorted(round.unread)),
        elapsed_s=round.elapsed_s,
        thumbs=tuple(round.thumbs),
        judged=len(game.rulings),
        signals=tuple(SavedSignal(each.tower, tuple(each.thumbs), tuple(sorted(each.noes))) for each in round.history),
        earlier=tuple(round.earlier),
        undone=tuple(round.undone),
    )


def restore_bricks(saved: SavedBricks, scene: Scene, worker: Executor) -> BrickGame:
    by_id = {card.id: card for card in saved.deck.cards}

    def cards(ids: Iterable[str]) -> tuple[Card, ...]:
        for id in ids:
            if id not in by_id:
                raise unknown("card", id, by_id)
        return tuple(by_id[id] for id in ids)

    by_seat = (saved.hands, saved.thumbs, *(signal.thumbs for signal in saved.signals))
    if saved.stage not in _STAGES or not saved.signals or any(len(each) != len(saved.team) for each in by_seat):
        raise InputError(tr("stage, hands, thumbs or signals do not fit this team"))
    setup = BrickSetup(
        saved.team,
        saved.mode,
        saved.deck,
        saved.challenge,
        saved.filtered,
        saved.automatic_thumbs,
        None,
        scene.table,
        saved.grazing_touches,
    )
    game = BrickGame(setup, worker)
    twos, threes = (
        Pile(cards(stock), cards(discards)) for stock, discards in zip(saved.stocks, saved.discards, strict=True)
    )
    game.match = Match(
        saved.mode, len(saved.team), twos, threes, saved.seed, tuple(map(cards, saved.dealt)), saved.attempts
    )
    game.ending, game.result = saved.ending, saved.result

    round = game.round
    round.hands = [list(cards(hand)) for hand in saved.hands]
    round.waived = None if saved.waived is None else cards([saved.waived])[0]
    round.open, round.unread, round.elapsed_s = saved.open, set(saved.unread), saved.elapsed_s
    round.thumbs, round.earlier, round.undone = list(saved.thumbs), list(saved.earlier), list(saved.undone)
    round.history = [
        Signal(each.tower, find_facts(each.tower, saved.grazing_touches), list(each.thumbs), set(each.noes))
        for each in saved.signals
    ]
    round.table.restore(scene)
    game.examples = dealer.examples(round.cards, saved.deck.bricks)
    game.resume_at(_STAGES[saved.stage], saved.judged)
    return game
