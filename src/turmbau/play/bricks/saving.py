"""TowerBrix, as it is stored. Cards are named by their ids, and the whole deck is kept with them."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import takewhile

import msgspec

from turmbau.base.errors import unknown
from turmbau.base.records import choice, require_fitting
from turmbau.base.sizes import Sizes
from turmbau.base.spelling import word
from turmbau.cards.decks import MOST_CARDS, Card, Deck, require_playable, with_former_readings
from turmbau.play.bricks.crew import Briefing, Crew
from turmbau.play.bricks.events import BrickEvent, Dealt, Did, Result, RoundEnded
from turmbau.play.bricks.examples import examples
from turmbau.play.bricks.finales import Finale
from turmbau.play.bricks.game import BrickGame
from turmbau.play.bricks.held import SavedHand, restore_hands, store_hands
from turmbau.play.bricks.round import SOLVER, Signal
from turmbau.play.bricks.setup import BotLevel, BrickSetup
from turmbau.play.bricks.stages import PASSING, Stage
from turmbau.play.bricks.supply import full_supply
from turmbau.play.core import Seat
from turmbau.play.motion import set_going
from turmbau.rules.bricks import Attempt, Ending, Match, Pile
from turmbau.scene.actions import AnyAction, Place, Remove
from turmbau.scene.model import Scene

_Ids = tuple[str, ...]
_STAGES = [stage for stage in Stage if stage is not Stage.DEALING]
_SAVING_EVERY_S = 1  # while a clock runs


class SavedBricks(msgspec.Struct, frozen=True, tag_field="kind", tag="bricks", omit_defaults=True):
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
    bot_level: BotLevel = "expert"
    """Versions 1 to 3 have no such key, and knew only experts."""
    invited: bool = False
    brought_by: dict[str, int] = msgspec.field(default_factory=dict)
    bots_paused: bool = False
    in_hands: tuple[SavedHand, ...] = ()
    value: int = 12


def bricks_moment(game: BrickGame) -> object:
    """Something that changes with every move; None while the cards are being dealt."""
    if game.stage is Stage.DEALING:
        return None
    round = game.round
    takes = takewhile(lambda event: isinstance(event, Did) and event.do == "take", reversed(game.events))
    moves = len(game.events) - len(list(takes))
    return (
        game.match,
        game.setup.team,
        game.stage,
        moves,
        round.limits.time_s and int(round.elapsed_s / _SAVING_EVERY_S),
    )


def forget_early_events(game: BrickGame, kept: int) -> int:
    """Many at once, while the bots are idle, since they know events by their places. It returns how many have gone."""
    early = game.events[:-kept]
    of_rounds = [event for event in early if isinstance(event, Dealt | RoundEnded)]
    if len(early) - len(of_rounds) <= kept // 10 or game.setup.only_bots or game.bots.at_work:
        return 0
    game.events[:-kept] = of_rounds
    game.bots.make_way()
    game.bots.skip_past_events()
    return len(early) - len(of_rounds)


def placings_since(game: BrickGame, event: int) -> int:
    return sum(isinstance(each, Did) and each.do == "place" for each in game.events[event:])


def store_bricks(game: BrickGame) -> SavedBricks:
    def ids(cards: Iterable[Card]) -> _Ids:
        return tuple(card.id for card in cards)

    setup, match, round = game.setup, game.match, game.round
    return SavedBricks(
        team=tuple(setup.team),
        mode=setup.mode,
        deck=setup.deck,
        challenge=setup.challenge,
        filtered=setup.filtered,
        automatic_thumbs=setup.automatic_thumbs,
        grazing_touches=setup.grazing_touches,
        seed=match.seed,
        stocks=(ids(match.twos.stock), ids(match.threes.stock)),
        discards=(ids(match.twos.discards), ids(match.threes.discards)),
        dealt=tuple(map(ids, match.shares)),
        attempts=match.attempts,
        stage=game.stage.value,
        hands=tuple(map(ids, round.shares)),
        waived=round.waived.id if round.waived else None,
        open=round.open,
        unread=tuple(sorted(round.unread)),
        elapsed_s=round.elapsed_s,
        thumbs=tuple(round.thumbs),
        judged=game.judged,
        signals=tuple(round.signals),
        earlier=tuple(round.builder.earlier),
        undone=tuple(round.builder.undone),
        outcome=game.result,
        events=tuple(game.events),
        bot_level=setup.bot_level,
        invited=round.invited,
        brought_by=dict(round.brought_by),
        bots_paused=game.bots_paused,
        in_hands=store_hands(round.builder),
        value=setup.value,
    )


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


def restore_bricks(
    saved: SavedBricks,
    scene: Scene,
    actions: Sequence[AnyAction] | None,
    worker: Executor,
    engine: str,
    watched: bool,
    sizes: Sizes,
    crew_for: Callable[[Briefing], Crew],
) -> BrickGame:
    deck = with_former_readings(replace(saved.deck, bricks=word(saved.deck.bricks)))
    by_id = {card.id: card for card in deck.cards}

    def cards(ids: Iterable[str]) -> tuple[Card, ...]:
        for id in ids:
            if id not in by_id:
                raise unknown("card", id, by_id)
        return tuple(by_id[id] for id in ids)

    stage = Stage(choice("stage", saved.stage, _STAGES))
    require_playable(deck)
    setup = BrickSetup(
        saved.team,
        word(saved.mode),
        deck,
        saved.challenge,
        saved.filtered,
        saved.automatic_thumbs,
        None,
        scene.table,
        saved.grazing_touches,
        engine,
        value=saved.value,
        bot_level=saved.bot_level,
        sizes=sizes,
    )
    game = BrickGame(setup, worker, watched, crew_for)
    _require_consistent(saved, scene, actions or (), deck, stage)
    twos, threes = (
        Pile(cards(stock), cards(discards)) for stock, discards in zip(saved.stocks, saved.discards, strict=True)
    )
    game.match = Match(
        setup.mode, len(saved.team), twos, threes, saved.seed, tuple(map(cards, saved.dealt)), saved.attempts
    )
    noted = saved.ending and Result(saved.ending, "noted", (saved.result,) if saved.result else ())
    game.result, game.events, game.judged = saved.outcome or noted, list(saved.events), saved.judged

    round = game.round
    round.resume([list(cards(ids)) for ids in saved.hands], list(saved.signals), scene)
    round.waived = None if saved.waived is None else cards([saved.waived])[0]
    round.open, round.unread, round.elapsed_s = saved.open, set(saved.unread), saved.elapsed_s
    round.invited, round.brought_by = saved.invited, dict(saved.brought_by)
    round.thumbs, round.builder.earlier, round.builder.undone = (
        list(saved.thumbs),
        list(saved.earlier),
        list(saved.undone),
    )
    game.examples = examples(round.cards, deck.bricks, round.setting)
    game.bots_paused = saved.bots_paused
    if actions is not None:
        set_going(round.table, scene, actions)
    has_its_step = stage not in (Stage.FINALE, Stage.PERFORMING) or round.limits.last_step is not None
    require_fitting(
        attempts=not game.match.over or stage in (Stage.RESULT, Stage.OVER),
        stage=has_its_step and (stage not in PASSING or round.table.moving),
    )
    game.resume_at(stage, next((each for each in actions or () if isinstance(each, Finale)), None))
    restore_hands(game, saved.in_hands)
    return game
