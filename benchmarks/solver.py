"""The solver on random and planted hands, beside CP-SAT.

Usage: python benchmarks/solver.py [HANDS [PEER_HANDS]] [--engine ENGINE]

The peer needs OR-Tools: pip install ".[benchmarks]"
"""

import argparse
import multiprocessing
import random
import resource
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from statistics import median

from report import Report, in_parallel

from turmbau.base.sizes import ASSUMED
from turmbau.cards.decks import Card, draw_cards, load_deck
from turmbau.physics.engines import ENGINES, choose_engine

DECKS = ("green", "pink")
LEAST_SOLVED = {12: 0.98, 20: 0.90}
LIMIT_S = 5.0
PEER_LIMIT_S = 1.5  # far above its median, which a longer limit would not change


def random_hand(seed: int, deck: str, total: int) -> list[Card]:
    return draw_cards(load_deck(deck), total, random.Random(f"{seed} {deck} {total}"))


def timed_solve(hand: list[Card], deck: str, engine: str) -> tuple[str, float, float, float]:
    from turmbau.solver.solving import solve

    began = time.monotonic()
    solution = solve(hand, deck=deck, engine=engine)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return solution.status, solution.search_s, time.monotonic() - began, megabytes


def solve_random(engine: str, case: tuple[int, str, int]) -> tuple[str, float, float, float]:
    return timed_solve(random_hand(*case), case[1], engine)


def solve_planted(engine: str, case: tuple[int, str]) -> tuple[str, str]:
    """For seven of the cards that a random tower meets, and for all of them."""
    from turmbau.cards.meaning import meets
    from turmbau.geometry.facts import find_facts
    from turmbau.studies.random_towers import random_tower

    seed, deck = case
    facts = find_facts(random_tower(seed, deck))
    met = [card for card in load_deck(deck).cards if meets(card.condition, facts)]
    return timed_solve(random.Random(seed).sample(met, min(7, len(met))), deck, engine)[0], proved_of(met, deck)


def solve_house_cards(engine: str, case: tuple[int, str]) -> tuple[str, str]:
    """The same, with cards of the kinds that the built-in decks lack."""
    from house_cards import planted_hand

    hand, met = planted_hand(*case)
    return timed_solve(hand, case[1], engine)[0], proved_of(met, case[1])


def proved_of(cards: list[Card], deck: str) -> str:
    from turmbau.solver.proof import Prover

    with Prover(deck, ASSUMED) as prover:
        return "impossible" if prover.refutes([card.condition for card in cards]) else "open"


def needs_leaning(case: tuple[int, str, int]) -> bool:
    from turmbau.cards.sentences import read_sentence
    from turmbau.solver.proof import Prover

    with Prover(case[1], ASSUMED) as prover:
        hand = [card.condition for card in random_hand(*case)]
        return prover.conflict(hand, [read_sentence("No brick is tilted")]) is not None


def peer_search(case: tuple[int, str, int]) -> tuple[float, bool]:
    from cp_sat_peer import search

    return search([card.condition for card in random_hand(*case)], case[1], PEER_LIMIT_S)


def main(hands: int = 300, peer_hands: int = 300, engine: str | None = None) -> int:
    engine = choose_engine(engine)
    report = Report(f"The solver on {engine}, with {hands} hands of each kind")
    for deck, (total, least) in product(DECKS, LEAST_SOLVED.items()):
        cases = [(seed, deck, total) for seed in range(hands)]
        statuses, search_s, whole_s, megabytes = zip(*in_parallel(partial(solve_random, engine), cases), strict=True)
        name, tally = f"{deck}, value {total}", Counter(statuses)
        answered = sum(
            status != "unknown" and seconds <= LIMIT_S for status, seconds in zip(statuses, whole_s, strict=True)
        )
        report.figure(f"{name}: answers", str(dict(tally)), f"{least:.0%} solved", tally["solved"] >= least * hands)
        report.figure("  solved or proved within 5 s", f"{answered / hands:.1%}", "99%", answered >= 0.99 * hands)
        report.figure(
            "  median search, and with confirming", f"{1000 * median(search_s):.1f} ms, {1000 * median(whole_s):.0f} ms"
        )
        report.figure("  peak memory", f"{max(megabytes):.0f} MB", "500 MB", max(megabytes) < 500)
        if peer_hands:
            with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
                peer_s, found = zip(*pool.map(peer_search, cases[:peer_hands]), strict=True)
            # The peer cannot lean a brick, and at once gives up on a hand that needs one.
            level = [index for index, case in enumerate(cases[:peer_hands]) if not needs_leaning(case)]
            for which, chosen, target in (
                ("hands that need no leaning", level, "0.2"),
                ("all hands", range(len(found)), ""),
            ):
                ours, theirs = (median(seconds[index] for index in chosen) for seconds in (search_s, peer_s))
                built = sum(found[index] for index in chosen)
                told = f"{ours / theirs:.3f} ({1000 * theirs:.0f} ms; it built {built} of {len(chosen)})"
                report.figure(f"  our median over CP-SAT's, {which}", told, target, not target or ours <= 0.2 * theirs)
    for deck, (cards, solver) in product(DECKS, {"its own": solve_planted, "house": solve_house_cards}.items()):
        planted = [(seed, deck) for seed in range(hands)]
        sevens, wholes = zip(*in_parallel(partial(solver, engine), planted), strict=True)
        refuted, solved = (sevens + wholes).count("impossible"), sevens.count("solved") / hands
        report.figure(f"{deck}, planted with {cards} cards: called impossible", str(refuted), "0", refuted == 0)
        report.figure("  with seven cards, solved", f"{solved:.1%}", "95%", solved >= 0.95)
    return report.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("hands", type=int, nargs="?", default=300)
    parser.add_argument("peer_hands", type=int, nargs="?", default=300)
    parser.add_argument("--engine", choices=ENGINES)
    sys.exit(main(**vars(parser.parse_args())))
