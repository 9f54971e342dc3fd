"""Partner bots beside an idle person and a scripted one, and how long bots of each level think.

Usage: python benchmarks/partners.py [ROUNDS] [--engine ENGINE] [--only idle|scripted|times]
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from statistics import median

from report import Report, in_parallel
from scripted_person import add_a_brick, next_move

from turmbau.base.processes import AtOnce
from turmbau.bots.bricks.levels import LEVELS
from turmbau.bots.bricks.mind import outline
from turmbau.cards.challenges import challenges
from turmbau.cards.decks import load_deck
from turmbau.games.starting import start_game
from turmbau.physics.engines import ENGINES, choose_engine
from turmbau.play.bricks import BrickSetup, BrickView, Ending, Stage, commands
from turmbau.play.bricks.events import towers_proposed
from turmbau.play.building import Building
from turmbau.play.core import Core, Seat

TEAM_SIZES = (2, 3, 4, 5, 6)
MOST_MOVES = 60  # of the whole team, with the eight that bring the bricks
MOST_ANSWER_S = 3.0
GAMES_A_CHALLENGE = 3


def team(seats: int) -> list[Seat]:
    return [Seat("Ada"), *(Seat(f"Bot {number}", bot=True) for number in range(1, seats))]


def dealt(seed: int, engine: str, **options: object) -> Core[BrickView]:
    setup = BrickSetup(team(TEAM_SIZES[seed % len(TEAM_SIZES)]), "base", seed=seed, engine=engine, **options)
    game = start_game(setup, AtOnce())
    game.submit(0, commands.Deal())
    game.advance()
    return game


def make(game: Core[BrickView], move: list[Building]) -> None:
    for command in move:
        game.submit(0, command)
        while game.view(0).table.moving:
            game.tick()


def idle_round(case: tuple[int, bool, str]) -> tuple[bool, int]:
    """Whether the bots completed the tower, and their moves. Every other round is with the pink deck."""
    seed, begins, engine = case
    game = dealt(seed, engine, deck=load_deck(("green", "pink")[seed % 2]), filtered=False)
    if begins:
        make(game, add_a_brick(game.view(0), (), random.Random(seed)))
    elif seed % 4 < 2:
        game.submit(0, commands.Ready())
    while game.busy:
        game.advance()
    return game.view(0).unfinished != "bricks", towers_proposed(game.view(0).events)


@dataclass(frozen=True)
class Played:
    seats: int
    won: bool
    persons_moves: int
    bots_moves: int
    shape: frozenset[object]
    """The last tower, without its colours, and wherever it stands."""


def scripted_round(case: tuple[int, str]) -> Played:
    game, rng, moves = dealt(*case), random.Random(case[0]), 0
    while (view := game.view(0)).unfinished and moves + towers_proposed(view.events) < MOST_MOVES:
        move = next_move(view, rng)
        if not move and not game.busy:
            break
        make(game, move)
        moves += bool(move)
        game.advance()
    if not view.unfinished:
        while game.view(0).stage is not Stage.RESULT:
            game.submit(0, game.legal(0)[0])
            game.advance()
    result, tower = game.view(0).result, view.table.resting.tower
    x, y = (min(piece.position_mm[axis] for piece in tower) for axis in (0, 1))
    at_origin = [
        piece.moved((piece.position_mm[0] - x, piece.position_mm[1] - y, piece.position_mm[2])) for piece in tower
    ]
    shape = frozenset(place[1:] for place in outline(at_origin))
    won = result is not None and result.ending is Ending.WON
    return Played(len(view.seats), won, moves, towers_proposed(view.events), shape)


class Stopwatch(AtOnce):
    """A worker that notes the processor time of each job."""

    def __init__(self) -> None:
        self.seconds: list[float] = []

    def submit(self, work: Callable[..., object], /, *arguments: object, **keywords: object) -> Future:
        began = time.process_time()
        answer = super().submit(work, *arguments, **keywords)
        self.seconds.append(time.process_time() - began)
        return answer


def timed_challenge(case: tuple[str, int, int, str]) -> tuple[list[float], bool]:
    """The bots' thinking times, and whether they won. Experts play alone, and partners beside the natural moves."""
    level, number, seed, engine = case
    seats, worker = team(4)[1:] if level == "expert" else team(3), Stopwatch()
    game = start_game(BrickSetup(seats, "challenge", challenge=number, seed=seed, engine=engine), worker)

    def play_until(*stages: Stage) -> BrickView:
        while (view := game.view(None)).stage not in stages:
            if level == "partner":
                game.submit(0, game.legal(0)[0])
            game.advance(until=lambda view: view.stage in stages)
        return view

    play_until(Stage.BUILD)
    worker.seconds.clear()  # the dealer is no bot
    view = play_until(Stage.OPEN, Stage.RESULT)
    if view.stage is Stage.OPEN:
        worker.seconds.pop()  # nor is the solver
    return worker.seconds, view.won


def idle(report: Report, rounds: int, engine: str) -> None:
    for begins, person in ((False, "does nothing"), (True, "places one brick")):
        completed, moves = zip(
            *in_parallel(idle_round, [(seed, begins, engine) for seed in range(rounds)]), strict=True
        )
        name = f"beside a person who {person}: towers completed"
        report.figure(name, f"{sum(completed)} of {rounds}", "0", not any(completed))
        report.figure("  the bots' moves", f"median {median(moves):g}, most {max(moves)}")


def scripted(report: Report, rounds: int, engine: str) -> None:
    played = in_parallel(scripted_round, [(seed, engine) for seed in range(rounds)])
    won = [each for each in played if each.won]
    name = f"beside a person who mends their own cards: won within {MOST_MOVES} moves"
    report.figure(name, f"{len(won)} of {rounds}", "85%", len(won) >= 0.85 * rounds)
    report.figure("  moves of a won round", f"median {median(each.persons_moves + each.bots_moves for each in won):g}")
    report.figure("  different shapes among the winning towers", f"{len({each.shape for each in won})}")
    for seats in sorted({each.seats for each in played}):
        teams = [each for each in played if each.seats == seats]
        own, bots = sum(each.persons_moves for each in teams), sum(each.bots_moves for each in teams)
        name = (
            f"  {seats} seats, {sum(each.won for each in teams)} of {len(teams)} won: the person's share of the moves"
        )
        report.figure(name, f"{own / (own + bots):.0%}", f"{1 / seats:.0%}", own * seats >= own + bots)


def times(report: Report, rounds: int, engine: str) -> None:
    games = range(min(GAMES_A_CHALLENGE, rounds))
    for level in LEVELS:
        cases = [(level, each.number, seed, engine) for each in challenges() for seed in games]
        results = in_parallel(timed_challenge, cases)
        answers = [(each, case[1]) for case, (seconds, _) in zip(cases, results, strict=True) for each in seconds]
        (worst, slowest), middle = max(answers), median(seconds for seconds, _ in answers)
        told = f"median {middle:.2f} s, worst {worst:.1f} s in challenge {slowest}, of {len(answers)} answers"
        report.figure(f"thinking time of {level}s", told, f"{MOST_ANSWER_S:g} s", worst <= MOST_ANSWER_S)
        report.figure("  in challenge 7", f"worst {max(seconds for seconds, number in answers if number == 7):.1f} s")
        report.figure("  challenges won", f"{sum(won for _, won in results)} of {len(cases)}")


PARTS = {"idle": idle, "scripted": scripted, "times": times}


def main(rounds: int = 100, engine: str | None = None, only: str | None = None) -> int:
    engine = choose_engine(engine)
    report = Report(f"TowerBrix partners on {engine}, in {rounds} rounds of value 12")
    for name in [only] if only else PARTS:
        PARTS[name](report, rounds, engine)
    return report.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("rounds", type=int, nargs="?", default=100)
    parser.add_argument("--engine", choices=ENGINES)
    parser.add_argument("--only", choices=PARTS)
    sys.exit(main(**vars(parser.parse_args())))
