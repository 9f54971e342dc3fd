"""How well bots play TowerBrix."""

import random
from collections.abc import Iterator, Sequence

from turmbau.base.errors import InputError
from turmbau.base.processes import AtOnce
from turmbau.bots.bricks.experts import MOST_PROPOSALS
from turmbau.cards.challenges import challenges
from turmbau.games.starting import start_game
from turmbau.play.bricks import (
    CHALLENGE_TOTALS,
    RATING_STARTS,
    RATINGS,
    BrickSetup,
    BrickView,
    play_rounds,
    rating,
)
from turmbau.play.core import MOST_SEATS, Core, Seat
from turmbau.studies.design import Case, Chart, Figure, Measure, Seen, Study, Trial, Values, sweep
from turmbau.studies.figures import label, select, told
from turmbau.studies.parameters import DECK, Parameter, one_of, whole

_LEVELS = tuple(zip(RATING_STARTS, RATINGS[1:], strict=True))


def _game(given: Values, seed: int) -> Core[BrickView]:
    team = [Seat(f"Bot {number + 1}", bot=True) for number in range(given["players"])]
    rules = (given["mode"], given["deck"], given.get("challenge"))
    setup = BrickSetup(team, *rules, seed=seed, engine=given["engine"], value=given["total"], sizes=given["set"])
    return start_game(setup, AtOnce())


def _cases(given: Values) -> list[Case]:
    players, cases = given["players"], []
    if "base" in given["mode"]:
        cases += sweep(2, mode=["base"], players=players, total=given["total"])
    if "challenge" in given["mode"]:
        totals = given["challenge_total"]
        cases += sweep(1, mode=["challenge"], players=players, challenge=given["challenge"], total=totals)
    for case in cases:
        nearest = _game({**given, "challenge": None, **case.values}, 0).view(None).suggested
        if not nearest or nearest.total != case.values["total"]:
            raise InputError(
                f"no hand of this deck fits {label(case.values)}: everyone needs a card, "
                f"and a challenge has a total of {', '.join(map(str, CHALLENGE_TOTALS))}"
            )
    return cases


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    game = _game(given, rng.getrandbits(62))
    rounds, view = list(play_rounds(game)), game.view(None)
    row = {
        "won": view.won,
        "rounds_won": view.rounds_won,
        "rounds": len(rounds),
        "towers": round(sum(each.towers for each in rounds) / len(rounds), 3),
        "cards": rounds[-1].cards,
    }
    if given["mode"] == "base":
        no_round_failed = view.won and len(rounds) == view.rounds_won
        row |= {"won": no_round_failed, "score": view.score, "rating": rating(view.score)}
    assert view.table
    return Trial(row, view.table.resting)


def _observe(row: Values) -> Iterator[Seen]:
    if row["mode"] == "challenge":
        yield Seen("won_by_challenge", row["won"], over=("total",))
        yield Seen("won_by_total", row["won"], over=("challenge",))
    for number in range(1, len(RATINGS) + 1) if "rating" in row else ():
        yield Seen("rated", row["rating"] == number, {"rating": number})


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    for score in select(figures, "score"):
        rated = rating(round(score.value))
        yield f"With {label(score.where, ['mode'])}, bots score {told(score)}: rating {rated}, {RATINGS[rated - 1]}."
    if tried := select(figures, "won", mode="challenge"):
        won = sum(round(each.value * each.n) for each in tried)
        lost = ", ".join(dict.fromkeys(str(each.where["challenge"]) for each in tried if each.value < 1))
        losses = f"; they lost at {lost}" if lost else ""
        yield f"They won {won} of {sum(each.n for each in tried)} challenges{losses}."


STUDY = Study(
    name="brick-game",
    question="How well do bots play TowerBrix?",
    method=(
        "Bots play the whole game, as in the window, each seeing only its own cards. The dealer passes over hands "
        f"that the solver cannot build, and the bots give a round up after {MOST_PROPOSALS} towers. They do not go for "
        "bonus points. In the base game they choose the same total in each round, and a lower one after a failed "
        "round."
    ),
    parameters=(
        Parameter("mode", "base or challenge.", one_of(("base", "challenge")), "base,challenge"),
        Parameter("players", "How many bots.", whole(1, MOST_SEATS), 3),
        Parameter("total", "The total value of a round of the base game.", whole(2, 54), "12,21"),
        Parameter("challenge", "Which challenges.", whole(1, len(challenges())), f"1:{len(challenges())}"),
        Parameter("challenge_total", "Their total value: 12, 15 or 18.", whole(12, 18), "12,15,18"),
        DECK,
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure("score", "of a base game"),
        Measure("won", "the challenge was won, or the base game with no failed round", "share"),
        Measure("won_by_challenge", "over all totals", "share"),
        Measure("won_by_total", "over all challenges", "share"),
        Measure("towers", "proposed in a round"),
        Measure("rated", "the game got this of the six ratings", "share"),
    ),
    observe=_observe,
    charts=(
        Chart(
            "scores", "The score of a base game, against the six ratings", ("score",), "total", levels=lambda _: _LEVELS
        ),
        Chart("challenges", "Challenges won", ("won_by_challenge",), "challenge", joined=False),
        Chart("totals", "Challenges won, by total value", ("won_by_total",), "total"),
    ),
    findings=_findings,
)
