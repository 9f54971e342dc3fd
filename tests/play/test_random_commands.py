"""Random commands, legal or not, from random seats. TURMBAU_FUZZ multiplies the number of games."""

import json
import os
import random
import re

import pytest

from turmbau import Card, Deck, IllegalMove, InputError, hint, new_game, solve
from turmbau.cards.challenges import challenges
from turmbau.play.bricks import Stage as BrickStage
from turmbau.play.bricks import dealer
from turmbau.play.bricks.saving import SavedBricks
from turmbau.play.dice import EDITIONS
from turmbau.play.dice import Stage as DiceStage
from turmbau.play.dice.saving import SavedDice
from turmbau.play.messages import name_of

pytestmark = pytest.mark.slow

GAMES = range(int(os.environ.get("TURMBAU_FUZZ", 1)))
SEED = 7_654_321_987
JUNK = [
    None,
    -1,
    0,
    1,
    7,
    0.5,
    1e300,
    float("nan"),
    True,
    "",
    "red-1",
    "d1",
    "x" * 999,
    [],
    [0, 0],
    [0, 0, 0],
    [0] * 4,
    {},
]
KEYS = ["piece", "die", "position_mm", "rotation", "count", "aim_mm", "strength", "owner", "index", "twos", "extra_to"]
# Nearly any tower meets these, so that games also get to the judging and beyond.
DECK = Deck("easy", "green", tuple(Card(f"T{n}", f"At most {n} bricks are tilted", 2 + n % 2) for n in range(10, 40)))


_AT_REST = {"throw", "stack", "bystander", "over"}
NEXT_STAGES = {
    DiceStage: {
        "throw": {"settle"},
        "stack": {"aim", "settle", "throw"},
        "aim": {"settle"},
        "settle": {"fallen", *_AT_REST},
        "fallen": {"settle", *_AT_REST},
        "bystander": {"settle", "throw", "stack"},
        "over": set(),
    },
    BrickStage: {
        "choose": {"dealing", "build"},
        "dealing": {"build"},
        "build": {"settle", "judge", "open", "result"},
        "settle": {"judge", "result"},
        "judge": {"finale", "result"},
        "finale": {"performing", "result"},
        "performing": {"result"},
        "open": {"result"},
        "result": {"choose", "over"},
        "over": set(),
    },
}


@pytest.mark.parametrize("stages", NEXT_STAGES)
def test_every_stage_can_be_reached_and_leads_to_the_end(stages):
    def reached_from(stage):
        found = {stage}
        while more := {after for each in found for after in NEXT_STAGES[stages][each]} - found:
            found |= more
        return found

    assert reached_from(next(iter(stages))) == set(stages)
    assert all("over" in reached_from(stage) for stage in stages)


def hold_to_the_ways_between_stages(core):
    last = core.stage

    def look():
        nonlocal last
        assert core.stage in {last, *NEXT_STAGES[type(last)][last]}, (last, core.stage)
        last = core.stage

    def watched(step):
        return lambda *arguments: (look(), step(*arguments), look())

    core.tick, core._apply = watched(core.tick), watched(core._apply)


def state_of(game, seats):
    core, state = game._core, game._core.state
    hidden = (SavedBricks.of(state), state.builder.in_hands) if hasattr(state, "builder") else SavedDice.of(state)
    return [core.view(seat) for seat in seats], hidden


def random_command(game, seat, seats, rng):
    """With whether it must be accepted."""
    legal, kind = game.legal(seat), rng.random()
    if legal and kind < 0.7:
        harmless = [each for each in legal if each["do"] not in ("give_up", "clear") or rng.random() < 0.3]
        return (legal[0] if kind < 0.5 else rng.choice(harmless or legal)), True
    others = game.legal(rng.choice(seats))
    command = (
        dict(rng.choice(others)) if others and kind < 0.9 else {"do": name_of(rng.choice(list(game._core.COMMANDS)))}
    )
    if rng.random() < 0.5:
        command[rng.choice(list(command) if rng.random() < 0.8 else KEYS)] = rng.choice(JUNK)
    return command, False


def play_at_random(game, seats, rng, steps, check_views):
    hold_to_the_ways_between_stages(game._core)
    done = refused = 0
    while done + refused < steps and not game.over:
        seat = rng.choice(seats)
        command, legal = random_command(game, seat, seats, rng)
        before = state_of(game, seats)
        try:
            game.submit(seat, command)
            done += 1
        except (IllegalMove, InputError) as refusal:
            assert not legal and str(refusal), command
            assert state_of(game, seats) == before, command
            refused += 1
            continue
        check_views()
        if rng.random() < 0.15:
            game.advance()
        for _ in range(rng.choice([0, 0, 3, 30])):
            game.tick()
    assert done and refused


def all_that_is_told(game, seat):
    return json.dumps([game.view(seat), game.legal(seat)], allow_nan=False)


MODES = [{"mode": mode} for mode in ("intro", "base", "solo")] + [{"challenge": each.number} for each in challenges()]


@pytest.mark.long
@pytest.mark.parametrize("number", GAMES)
@pytest.mark.parametrize("options", MODES, ids=lambda options: str(*options.values()))
def test_towerbrix_refuses_cleanly_and_keeps_its_secrets(options, number, monkeypatch):
    # The solver is not under test here, so it need not meet the challenge.
    monkeypatch.setattr(dealer, "solve_repeatably", lambda cards, *_, **__: solve(cards))
    monkeypatch.setattr("turmbau.play.bricks.moves.hint", lambda scene, cards, **_: hint(scene, cards, seconds=0.1))
    rng, solo = random.Random(f"{options} {number}"), options.get("mode") == "solo"
    players, bots = (["Ada"], 0) if solo else (["Ada", "Ben", "Cem"], int(rng.random() < 0.4))
    game = new_game(
        "bricks",
        players,
        bots,
        SEED + number,
        deck=DECK,
        filtered=False,
        automatic_thumbs=rng.random() < 0.7,
        bot_level=rng.choice(["partner", "partner", "expert"]),
        **options,
    )
    core, seats = game._core, [None, *range(len(players) + bots)]

    def check_views():
        shown = core.stage in ("open", "result", "over") or solo
        read_out = core.state.cards[: core.state.judged]
        for seat in rng.sample(seats, 2):
            told = all_that_is_told(game, seat)
            own = [] if seat is None else core.state.shares[seat]
            known = {card.id for card in (core.state.cards if shown else [*own, *read_out])}
            assert set(re.findall(r"\bT\d+", told)) == known
            assert {f"T{count}" for count in re.findall(r"(?i)at most (\d\d)\b", told)} == known
            assert str(SEED + number) not in told and str(core.state.match.seed) not in told
        bricks = [
            piece.id
            for piece in (*core.state.table.scene.pieces, *core.state.builder.in_hands, *core.state.builder.supply)
        ]
        assert len(bricks) == len(set(bricks)) == 8
        assert len({core.view(seat).bots_wait_for for seat in seats}) == 1
        for signal in core.state.signals:
            assert not any(core.state.setup.team[seat].bot and seat in signal.movers for seat in signal.noes)

    play_at_random(game, seats, rng, 110, check_views)


@pytest.mark.parametrize("number", GAMES)
@pytest.mark.parametrize("edition", EDITIONS)
def test_the_dice_game_refuses_cleanly_and_keeps_its_seed(edition, number):
    rng = random.Random(f"{edition} {number}")
    game = new_game("dice", ["Ada", "Ben", "Cem"], 1, SEED + number, edition=edition)
    seats = [None, 0, 1, 2, 3, *([-1] if edition == "fr" else [])]

    def check_views():
        view = game.view(None)
        assert not any(str(SEED + number) in all_that_is_told(game, seat) for seat in (None, 0))
        if view["stage"] in ("throw", "stack", "bystander", "over"):
            assert sum(seat["dice"] for seat in view["seats"]) + len(view["tower"]) + (view["unclaimed"] or 0) == 21

    play_at_random(game, seats, rng, 120, check_views)
