"""Bots beside people."""

import random
from itertools import pairwise

import numpy as np
import pytest
from builders import named
from scripted_person import next_move

from turmbau import Card, Deck, IllegalMove, InputError, load_deck, new_game
from turmbau.base.processes import AtOnce
from turmbau.base.sizes import ASSUMED
from turmbau.bots.bricks import partners, planning
from turmbau.bots.bricks.changes import plan_change
from turmbau.bots.bricks.mind import Mind, outline
from turmbau.games.starting import start_game
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.foundations import MISPLACED
from turmbau.physics.episode import Episode
from turmbau.play.bricks import BrickSetup, Stage, finales
from turmbau.play.bricks.commands import Deal, GiveUp, Invite, Ready, ShowSolution, Thumb
from turmbau.play.bricks.events import Collapsed, Did, towers_proposed
from turmbau.play.building import Clear, PlaceHeld, Stow, Swap, Take
from turmbau.play.core import Seat
from turmbau.play.messages import GoOn
from turmbau.scene.rotations import LYING

ADA, BEN = Seat("Ada"), Seat("Ben")
BOTS = [Seat(f"Bot {number}", bot=True) for number in range(1, 6)]
ANY = "At most 8 bricks are tilted"
NEVER = "No brick touches the floor"
IDS = [f"{color}-{number}" for color in ("yellow", "purple", "red", "blue") for number in (1, 2)]
POLE = [named(id, (0, 0, 12.5 + 25 * level), LYING) for level, id in enumerate(IDS)]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    for name, seconds in (("REPLY_S", 0.05), ("SHORT_PAUSE_S", 0.2), ("LONG_PAUSE_S", 0.4)):
        monkeypatch.setattr(partners, name, seconds)
    monkeypatch.setattr("turmbau.bots.bricks.transfers.CARRY_S", 0.1)


def dealt(*texts, team=None, challenge=None, bricks="green", seed=0, **options):
    """Each seat gets one of the texts, in order."""
    cards = tuple(Card(f"T{number}", text, 2) for number, text in enumerate((*texts, *[ANY] * (6 - len(texts)))))
    team, mode = team or [ADA, *BOTS[: len(texts) - 1]], "challenge" if challenge else "base"
    game = start_game(
        BrickSetup(team, mode, Deck("test", bricks, cards), challenge, False, seed=seed, **options), AtOnce()
    )
    game.submit(0, Deal(6))
    game.state.shares, game.state.signals = tuple((card,) for card in cards[: len(team)]), ()
    game.state.observe()
    return game


def put(game, *pieces):
    """The first seat places them, too quickly for any bot."""
    for piece in pieces:
        game.submit(0, Take(piece.id))
        game.submit(0, PlaceHeld(piece.position_mm, piece.rotation))
        while game.pending:
            game.tick()
    return game


def left_alone(game):
    for _ in range(100):
        game.advance()
    assert not game.busy
    return game.view(0)


def mind_of(game, seat, seed=0):
    return Mind(game.view(seat), game.state.setup.deck.cards, np.random.default_rng(seed))


def brought(view):
    return [seat.brought for seat in view.seats]


def moves(game):
    return towers_proposed(game.state.events)


def test_partners_wait_until_everyone_has_read_and_someone_has_begun():
    game = dealt(ANY, ANY, NEVER, team=[ADA, BEN, BOTS[0]])
    assert (left_alone(game).bots_wait_for, game.legal(1)[0]) == ("reading", Ready())
    put(game, POLE[0])
    view = left_alone(game)
    assert (view.bots_wait_for, [seat.ready for seat in view.seats], moves(game)) == ("reading", [True, False, True], 0)
    game.submit(0, Clear())
    game.submit(1, Ready())
    assert (left_alone(game).bots_wait_for, moves(game)) == ("start", 0)
    assert put(game, POLE[0]).view(0).bots_wait_for is None and game.busy


def test_a_partner_makes_one_change_and_then_leaves_the_table_for_a_while():
    game = put(dealt(ANY, ANY, ANY), POLE[0])
    game.advance()
    view, replied_s = game.view(0), game.state.elapsed_s
    assert brought(view) == [1, 1, 0] and not view.hands and POLE[0] in view.table.resting.pieces
    game.advance(until=lambda _: moves(game) == 2)
    assert game.state.elapsed_s - replied_s >= partners.LONG_PAUSE_S - 0.02
    view = left_alone(game)
    assert (brought(view), view.bots_wait_for, view.facts.connected) == ([1, 1, 1], "move", True)


@pytest.mark.parametrize(("seats", "share"), [(3, 2), (5, 1)])
def test_partners_take_only_their_share(seats, share):
    view = left_alone(put(dealt(*[ANY] * seats), *POLE[:3]))
    assert brought(view) == [3, *[share] * (seats - 1)] and len(view.supply) == 1


@pytest.mark.slow
def test_partners_leave_the_last_pink_colour_to_people_who_have_barely_begun():
    view = left_alone(put(dealt(*[ANY] * 6, bricks="pink"), POLE[0]))
    assert view.unfinished == "bricks" and len({piece.color for piece in view.table.resting.pieces}) == 4


def test_a_partner_mends_its_own_card_with_one_change_and_stops_when_every_thumb_is_up():
    game = put(dealt(ANY, "The topmost brick is vertical"), *POLE)
    view = left_alone(game)
    assert (moves(game), view.unfinished, view.bots_wait_for) == (1, None, "move")
    assert len(set(POLE) & set(view.table.resting.pieces)) == 7


def test_a_persons_card_is_left_to_that_person_until_the_partners_are_invited():
    game = put(dealt("No yellow brick touches the floor", ANY), *POLE)
    assert (left_alone(game).unfinished, moves(game), game.legal(0)[0]) == ("thumbs", 0, Invite())
    game.submit(0, Invite())
    assert left_alone(game).unfinished is None


def test_invited_partners_begin_and_use_the_whole_supply_until_the_round_ends():
    game = dealt(ANY, ANY)
    game.submit(0, Invite())
    game.advance()
    game.submit(0, Invite(False))
    assert brought(left_alone(game)) == [0, 1]
    game.submit(0, Invite())
    view = left_alone(game)
    assert (brought(view), view.unfinished, view.bots_invited) == ([0, 8], None, True)
    for command in (GiveUp(), GoOn(), GoOn(), Deal(2)):
        game.submit(0, command)
    view = left_alone(game)
    assert (view.stage, view.bots_invited, view.bots_wait_for) == (Stage.BUILD, False, "reading")


def test_a_partner_makes_way_at_once_and_puts_back_what_it_had_lifted():
    game = put(dealt(ANY, "The topmost brick is vertical"), *POLE[:7])
    game.state.brought_by = dict.fromkeys(IDS[:4], 1) | dict.fromkeys(IDS[4:], 0)
    while not game.view(0).hands:
        game.tick()
    game.submit(0, Take("blue-2"))
    game.tick()
    assert [hand.seat for hand in game.view(0).hands] == [0]
    view = left_alone(game)
    assert (outline(view.table.resting.pieces), view.bots_wait_for) == (outline(POLE[:7]), "move")
    game.submit(0, Stow())
    assert game.busy


def test_a_partner_does_not_undo_the_persons_last_move():
    game = put(dealt(ANY, "The topmost brick is blue"), *POLE)
    game.submit(0, Swap("blue-2", "red-1"))
    for seed in range(4):
        (change,) = plan_change(mind_of(game, 1, seed), may_add=False, may_complete=True)
        assert change.kind != "swap" or set(change.bricks) != {"blue-2", "red-1"}


def test_a_partner_prefers_a_change_that_keeps_a_raised_thumb_up():
    texts = ("The topmost brick is blue", "At least 1 blue brick touches the floor")
    for seed in range(3):
        game = put(dealt(*texts, seed=seed), *POLE)
        game.advance()
        assert game.view(0).unfinished is None


def test_a_partner_that_cannot_be_content_leaves_the_table_in_the_end():
    game = put(dealt(ANY, NEVER), *POLE)
    assert left_alone(game).bots_wait_for == "move" and moves(game) <= partners.MOST_TRIES


@pytest.mark.slow
def test_the_towers_vary_with_the_seed_and_from_round_to_round():
    def reply(game):
        put(game, POLE[0]).advance()
        return outline(game.view(0).table.resting.pieces)

    assert reply(dealt(ANY, ANY, seed=1)) == reply(dealt(ANY, ANY, seed=1))
    assert len({reply(dealt(ANY, ANY, seed=seed)) for seed in range(4)}) >= 3
    game, replies = dealt(ANY, ANY), set()
    for _ in range(4):
        replies.add(reply(game))
        for command in (GiveUp(), GoOn(), GoOn(), Deal(2)):
            game.submit(0, command)
    assert len(replies) >= 3


@pytest.mark.slow
@pytest.mark.parametrize("challenge", [1, 8, 11, 12])
def test_a_partners_bricks_keep_to_the_challenge_and_never_fall(challenge):
    papers_edge_mm = min(ASSUMED.paper_mm) / 2 - 1
    first = named("yellow-1", {11: (-28, 0, 25), 12: (0, papers_edge_mm, 25)}.get(challenge, (0, 0, 25)))
    game = put(dealt(*[ANY] * 6, challenge=challenge), first)
    view = left_alone(game)
    tower = view.table.resting.pieces
    assert len(tower) >= 5 and first in tower and Collapsed() not in view.events
    if challenge == 11:
        assert MISPLACED not in view.challenge.foundations.areas_under(Boxes.of(tower))
    elif challenge != 8:
        assert view.demand.holds


@pytest.mark.slow
def test_partners_build_everything_for_a_blind_person_once_that_person_is_ready():
    game = start_game(BrickSetup([BOTS[0], ADA], "challenge", challenge=10, filtered=False, seed=0), AtOnce())
    game.submit(1, Deal())
    game.advance()
    assert game.view(1).bots_wait_for == "reading"
    game.submit(1, Ready())
    while game.view(1).unfinished == "bricks" or not game.view(1).seats[0].thumb:
        assert game.busy
        game.advance()
    assert game.busy
    game.submit(1, Thumb())
    assert not game.busy and game.view(1).unfinished is None


@pytest.mark.slow
@pytest.mark.parametrize("level", ["partner", "expert"])
def test_no_bot_objects_to_its_own_move_or_to_the_solvers(level):
    texts = (ANY, "No brick is horizontal", "At most 1 brick is vertical", "At most 3 bricks touch a brick")
    game = dealt(*texts, bot_level=level)
    put(game, POLE[0])
    assert game.state.signal.noes == (1,)
    for _ in range(3):
        game.advance()
    by_bots = [signal for signal in game.state.signals if set(signal.movers) - {0}]
    assert by_bots and not any(set(signal.noes) & set(signal.movers) for signal in by_bots)

    shown = dealt(ANY, "Exactly 0 bricks touch exactly 1 brick", bot_level=level)
    for command in (GiveUp(), ShowSolution()):
        shown.submit(0, command)
        shown.advance()
    assert any(was.thumbs[1] and not now.thumbs[1] for was, now in pairwise(shown.state.signals))
    assert not any(signal.noes for signal in shown.state.signals)


@pytest.mark.parametrize("challenge", [None, 3])
def test_a_bot_that_breaks_its_own_card_neither_says_no_nor_points(challenge):
    game = put(dealt(ANY, "No brick touches a brick", challenge=challenge), POLE[0])
    game.submit(0, Invite())
    while game.state.thumbs[1]:
        game.advance()
    assert game.state.signal.movers == (1,) and (game.state.signal.noes, game.state.pointing) == ((), None)


def test_only_partners_can_be_invited_and_a_table_of_bots_plays_as_experts():
    for game in (dealt(ANY, ANY, bot_level="expert"), dealt(ANY, ANY, team=[ADA, BEN]), dealt(ANY, ANY, challenge=10)):
        assert game.view(0).bots_wait_for is None and not game.allows(0, Ready())
        with pytest.raises(IllegalMove, match="partner"):
            game.submit(0, Invite())
    assert new_game("bricks", bots=2).view(None)["bot_level"] == "expert"
    with pytest.raises(InputError, match="partner"):
        start_game(BrickSetup(bot_level="friend"), AtOnce())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("texts", "challenge", "last"),
    [
        ((ANY, "No yellow brick touches the floor"), 2, "finish"),
        ((NEVER, ANY), 8, "give_up"),
        ((NEVER, ANY), 1, "give_up"),
        ((ANY, NEVER), 10, "give_up"),
    ],
)
def test_the_natural_moves_end_a_round_with_partners(texts, challenge, last, monkeypatch):
    monkeypatch.setattr(partners, "MOST_INVITED_TRIES", 2)
    game = dealt(*texts, challenge=challenge)
    for _ in range(80):
        if game.stage is not Stage.RESULT:
            game.submit(0, game.legal(0)[0])
            game.advance()
    assert game.stage is Stage.RESULT and Did(0, last) in game.state.events


@pytest.mark.slow
def test_a_person_who_mends_only_their_own_cards_wins_with_partners():
    game, rng = start_game(BrickSetup([ADA, *BOTS[:2]], "base", load_deck("green"), seed=1), AtOnce()), random.Random(1)
    game.submit(0, Deal())
    for _ in range(30):
        for command in next_move(game.view(0), rng):
            game.submit(0, command)
        game.advance()
    assert game.view(0).unfinished is None and brought(game.view(0)) == [4, 2, 2]


@pytest.mark.slow
def test_an_experts_rehearsals_are_bounded_by_work(monkeypatch):
    steps, step = [], Episode.step
    game = dealt(ANY, ANY, challenge=12, bot_level="expert")
    monkeypatch.setattr(finales, "_MOST_WORK", 40)
    monkeypatch.setattr(Episode, "step", lambda episode: (steps.append(episode), step(episode)))
    assert planning.plan(mind_of(game, 0))
    assert 0 < len(set(steps)) <= 2 * planning._MOST_REHEARSALS
    assert max(episode.world.work for episode in steps) <= 40 + len(IDS)
