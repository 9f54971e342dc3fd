"""How games of Würfelturm go."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from turmbau.base.errors import InputError
from turmbau.base.processes import AtOnce
from turmbau.games.starting import start_game
from turmbau.play.core import MOST_SEATS, Core, require_names
from turmbau.play.dice import (
    DICE,
    EDITIONS,
    FEWEST_SEATS,
    DiceSeat,
    DiceSetup,
    DiceView,
    Steadiness,
    parse_steadiness,
    play_quickly,
)
from turmbau.scene.model import Scene
from turmbau.studies.design import Case, Chart, Figure, Measure, Seen, Study, Trial, Values, sweep
from turmbau.studies.figures import label, select, told
from turmbau.studies.parameters import Parameter, hand_name, one_of, whole

MOST_TURNS = 1000
MODELS = ("quick", "simulated")
_MOST_DICE = 60


class Played(NamedTuple):
    turns: int
    collapses: int
    height: int
    winning_place: int | None
    """In the order of play, from 0."""
    scene: Scene


def _names(given: Values, count: int) -> list[str]:
    return [*given["player"], *(f"Seat {place}" for place in range(len(given["player"]) + 1, count + 1))][:count]


def _hand_names(value: object) -> str:
    return "+".join(map(hand_name, value.split("+"))) if isinstance(value, str) else hand_name(value)


def _hands(given: Values) -> list[Steadiness]:
    """In the order of play. The last one named also goes to the seats after it."""
    named = [parse_steadiness(name, given["set"]) for name in given["hand"].split("+")]
    return named + named[-1:] * int(given["players"] - len(named))


def _cases(given: Values) -> list[Case]:
    require_names(_names(given, MOST_SEATS))
    fewest, most = min(given["players"]), max(given["players"])
    for hand in (hand for hand in given["hand"] if hand.count("+") >= fewest):
        raise InputError(f"hand: {hand} has more hands than {fewest} players; give their number too")
    if min(given["dice"], default=DICE) < most:
        raise InputError(f"dice: {most} players need at least {most} dice")
    cases = sweep(0, **{name: given[name] for name in ("model", "edition", "players", "hand", "dice") if given[name]})
    return [replace(case, trials=200 if case.values["model"] == "quick" else 2) for case in cases]


def _simulate(given: Values, hands: Sequence[Steadiness], rng: random.Random, dice: int) -> tuple[DiceView, int]:
    """The game at its end, and the seat that began. As in the quick model, that one has the first hand."""
    players, seed = len(hands), rng.getrandbits(62)

    def start(first: int) -> Core[DiceView]:
        seats = [DiceSeat(f"Bot {seat}", True, hands[(seat - first) % players]) for seat in range(players)]
        setup = DiceSetup(seats, given["edition"], seed=seed, engine=given["engine"], dice=dice, sizes=given["set"])
        return start_game(setup, AtOnce())

    game = start(first := start(0).view(None).turn)  # the seed alone says who begins
    game.advance(until=lambda view: view.turns > MOST_TURNS and not view.fall)
    return game.view(None), first


def played(given: Values, hands: Sequence[Steadiness], rng: random.Random, dice: int = DICE) -> Played:
    """A game of bots with these hands, by the given model, edition, set and engine."""
    if given["model"] == "quick":
        match, scene = play_quickly(hands, given["edition"], rng, MOST_TURNS, dice, given["set"])
        return Played(match.turns, match.collapses, match.height, match.winner, scene)
    view, first = _simulate(given, hands, rng, dice)
    place = None if view.winner is None else (view.winner - first) % len(hands)
    return Played(view.turns, view.collapses, len(view.tower), place, view.table.resting)


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    game = played(given, _hands(given), rng, given.get("dice", DICE))
    place, names = game.winning_place, _names(given, given["players"])
    row = {
        "turns": game.turns,
        "collapses": game.collapses,
        "any_collapse": game.collapses > 0,
        "height": game.height,
        "finished": place is not None,
        "winning_seat": None if place is None else place + 1,
        "winner": None if place is None else names[place],
        "seats": names,
    }
    return Trial(row, game.scene)


def _observe(row: Values) -> Iterator[Seen]:
    for place, name in enumerate(row["seats"] if row["finished"] else (), 1):
        pooled = ("edition",) if "+" in row["hand"] else ("edition", "hand")
        for measure, over in (("wins", ()), ("wins_overall", pooled)):
            yield Seen(measure, place == row["winning_seat"], {"seat": place, "player": name}, over)


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    for first in select(figures, "wins_overall", seat=1):
        fair = 1 / first.where["players"]
        verdict = "has no clear edge"
        if not (first.low or 0) <= fair <= (first.high or 1):
            verdict = "is favoured" if first.value > fair else "is behind"
        rest = label(first.where, ("model", "players", "seat", "player"))
        yield (
            f"With {first.where['players']} players{f' ({rest})' if rest else ''}, "
            f"{first.where['player']} begins and {verdict}: "
            f"{told(first, 'share')} of {first.n} {first.where['model']} games won, against a fair {fair:.0%}."
        )
    longest = max(select(figures, "turns"), key=lambda figure: figure.value)
    yield f"Games last longest with {label(longest.where)}: {told(longest)} turns."
    if any(each.value < 1 for each in select(figures, "finished")):
        yield f"Some games were broken off after {MOST_TURNS} turns."


STUDY = Study(
    name="dice-game",
    question="How long is a game of Würfelturm, and is the first player favoured?",
    method=(
        "Bots throw all that they may, stack every die that fits, and make no mischief, so the French edition plays "
        "like the German one. Seat 1 begins. The simulated model is the whole game, as in the window. The quick model "
        "has the same rules and hands, but draws the faces, sets each die down where it would land, and lets statics "
        "say which dice fall."
    ),
    parameters=(
        Parameter("edition", "de, en or fr.", one_of(EDITIONS), "de,en,fr"),
        Parameter("players", "How many seats.", whole(FEWEST_SEATS, MOST_SEATS), "2,4,6"),
        Parameter(
            "hand",
            "A preset, a height at which towers fall, or SWAY/AIM/RELEASE. For a hand a seat, write shaky+steady.",
            _hand_names,
            "steady,normal,shaky",
        ),
        Parameter("dice", f"How many there are. By default {DICE}.", whole(FEWEST_SEATS, _MOST_DICE)),
        Parameter("model", "quick, or simulated, which takes seconds a game.", one_of(MODELS), "quick"),
        Parameter("player", "A seat's name, in the order of play. Repeat it for more.", str, takes="several"),
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure("turns", "the length of a game"),
        Measure("collapses", "in a game; a die that only slips off is none"),
        Measure("any_collapse", "the game had one", "share"),
        Measure("finished", f"it ended within {MOST_TURNS} turns", "share"),
        Measure("wins", "this seat won", "share"),
        Measure("wins_overall", "this seat won, over all editions, and over all hands that every seat shares", "share"),
    ),
    observe=_observe,
    charts=(
        Chart(
            "wins",
            "Wins by seat; seat 1 begins",
            ("wins_overall",),
            "seat",
            "players",
            ignores="player",
            levels=lambda where: [(1 / where["players"], "fair share")],
        ),
        Chart("turns", "Turns in a game", ("turns",), "players", "edition"),
        Chart("collapses", "Collapses in a game", ("collapses",), "players", "edition"),
    ),
    findings=_findings,
)
