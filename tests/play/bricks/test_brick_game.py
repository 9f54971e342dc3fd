import json
from dataclasses import replace

import numpy as np
import pytest
from builders import STORED, named

from turmbau import Card, Deck, InputError, load_deck, solve
from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.bots.bricks.mind import Mind
from turmbau.bots.bricks.planning import plan
from turmbau.bots.bricks.transfers import Carrier
from turmbau.games.starting import start_game
from turmbau.physics.episode import replay
from turmbau.play.bricks import BrickSetup, Crew, Stage, finales, play_rounds, progress, result_line
from turmbau.play.bricks.commands import (
    AskHint,
    Deal,
    Finish,
    GiveUp,
    JudgeNext,
    PauseBots,
    PullBrick,
    PullOutPaper,
    Ready,
    SayNo,
    ShowSolution,
    SlapTable,
    Thumb,
    Waive,
)
from turmbau.play.bricks.game import BrickGame
from turmbau.play.bricks.state import BrickState
from turmbau.play.bricks.tower_words import tower_lines
from turmbau.play.building import Clear, PlaceHeld, Stow, Take, Undo
from turmbau.play.core import Seat
from turmbau.play.messages import GoOn
from turmbau.rules.bricks import Ending, Match
from turmbau.scene import samples
from turmbau.scene.model import Scene
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, LYING_ACROSS
from turmbau.solver.rebuilding import changes_between, renamed
from turmbau.solver.setting import USUAL

ADA, BEN = Seat("Ada"), Seat("Ben")
BOTS = [Seat(f"Bot {number}", bot=True) for number in range(1, 5)]
EASY = [f"At most {count} bricks are tilted" for count in range(3, 9)]
IDS = [f"{color}-{number}" for color in ("yellow", "purple", "red", "blue") for number in (1, 2)]


def tower(*poses):
    return [named(id, *pose) for id, pose in zip(IDS, poses, strict=True)]


POLE = tower(*(((0, 0, 12.5 + 25 * level), LYING) for level in range(8)))
TWO_POSTS = tower(*(((x, 0, 25 + 50 * level),) for level in range(4) for x in (-12.5, 12.5)))
SLAB = tower(*(((x, y, 12.5), LYING) for x in (-25, 25) for y in (-37.5, -12.5, 12.5, 37.5)))
BLOCK = tower(
    *(
        ((0, y, z), LYING) if z % 50 < 25 else ((y, 0, z), LYING_ACROSS)
        for z in (12.5, 37.5, 62.5, 87.5)
        for y in (-12.5, 12.5)
    )
)
FRAIL = tower(*(((4.3 * (level > 0) + 7 * (level > 1), 0, 25 + 50 * level),) for level in range(8)))
STAIRS = tower(*(((1.5 * level**1.3, 0, 12.5 + 25 * level), LYING) for level in range(8)))


def dealt(challenge=None, team=(ADA,), texts=EASY, **options):
    deck = Deck("test", "green", tuple(Card(f"T{number}", text, 2) for number, text in enumerate(texts)))
    game = start_game(
        BrickSetup(team, "challenge" if challenge else "base", deck, challenge, False, seed=0, **options), AtOnce()
    )
    game.submit(0, Deal(6))
    return rest(game)


def rest(game):
    while game.pending:
        game.tick()
    return game


def build(game, pieces):
    carrier = Carrier(0, changes_between(game.state.table.scene.pieces, renamed(pieces, [])))
    while not carrier.done:
        if command := carrier.next_command(game.view(0)):
            game.submit(0, command)
        game.tick()
    return rest(game)


def place(game, id, pose):
    game.submit(0, Take(id))
    game.submit(0, PlaceHeld(pose.position_mm, pose.rotation))


def judged(game):
    game.submit(0, Finish())
    rest(game)
    while game.stage is Stage.JUDGE:
        game.submit(0, JudgeNext())
    return game


def ending(game, pieces):
    return judged(build(game, pieces)).state.outcome.ending


def performed(challenge, pieces, last_step):
    game = judged(build(dealt(challenge), pieces))
    game.submit(0, last_step)
    return rest(game)


def told(game):
    return result_line(game.view(0).result)


@pytest.mark.slow
def test_a_round_of_17_points_is_judged_card_by_card():
    game = build(dealt(), TWO_POSTS)
    game.submit(0, Finish())
    rest(game).submit(0, JudgeNext())
    assert len(game.view(0).rulings) == 1 and game.view(0).rulings[0].verdict.meeting
    while game.stage is Stage.JUDGE:
        game.submit(0, JudgeNext())
    assert game.state.match.score == 17 and "12 for the cards + 5 bonus" in told(game)


def test_a_thumb_raised_by_mistake_fails_the_round():
    game = build(dealt(texts=[*EASY[:5], "No red brick touches a horizontal brick"], automatic_thumbs=False), POLE)
    with pytest.raises(IllegalMove, match="thumb"):
        game.submit(0, Finish())
    game.submit(0, Thumb())
    assert judged(game).state.outcome.ending is Ending.FAILED and "T5" in told(game)


def test_bricks_in_the_supply_do_not_count():
    game = build(dealt(), POLE[:7])
    assert [piece.id for piece in game.view(0).supply] == ["blue-2"] and len(game.state.facts.pieces) == 7
    with pytest.raises(IllegalMove, match="all eight"):
        game.submit(0, Finish())


def test_a_tower_that_falls_while_being_judged_repeats_the_round():
    game = build(dealt(), POLE)
    place(game, "blue-2", POLE[7].moved((28, 0, 187.5)))
    assert judged(game).state.outcome.ending is Ending.FELL and not game.state.match.over


def test_giving_up_opens_the_cards_and_shows_the_solvers_tower():
    game = dealt(team=(ADA, BEN))
    game.submit(0, GiveUp())
    game.submit(1, ShowSolution())
    game.advance()
    assert len(game.view(None).open_cards) == 6 and game.view(None).unfinished is None
    game.submit(0, GoOn())
    assert (game.state.outcome.ending, game.state.match.score) == (Ending.GAVE_UP, 0)


CONTRADICTORY = [*EASY[:4], "No red brick touches the floor", "A red brick touches the floor"]


def test_a_contradictory_hand_is_redrawn_at_no_cost():
    game = dealt(texts=CONTRADICTORY)
    game.submit(0, GiveUp())
    rest(game).submit(0, GoOn())
    assert (game.state.outcome.ending, game.state.match.attempts) == (Ending.REDRAWN, ())


@pytest.mark.slow
def test_the_dealer_passes_over_hands_that_cannot_be_built():
    deck = Deck("test", "green", (Card("X", "No brick touches the floor", 2), Card("Y", EASY[0], 2)))
    for seed in range(4):
        game = start_game(BrickSetup([ADA], "solo", deck, seed=seed), AtOnce())
        game.submit(0, Deal(1))
        assert [card.id for card in rest(game).state.shares[0]] == ["Y"] and game.state.examples["Y"].tower


@pytest.mark.slow
def test_hints_are_for_open_cards_only():
    solo = build(dealt(), POLE[:7])
    solo.submit(0, AskHint())
    assert rest(solo).state.hint.text.startswith("Add blue-2")
    with pytest.raises(IllegalMove, match="secret"):
        dealt(team=(ADA, BEN)).submit(0, AskHint())


@pytest.mark.long
@pytest.mark.parametrize(
    ("challenge", "loses"), [(1, SLAB), (4, POLE), (6, STAIRS), (9, TWO_POSTS), (11, TWO_POSTS), (13, POLE), (14, SLAB)]
)
def test_a_geometric_challenge_is_won_and_lost(challenge, loses):
    won = dealt(challenge)
    assert ending(won, solve(EASY, challenge=challenge, seconds=100).scene.pieces) is Ending.WON and won.state.match.won
    lost = dealt(challenge)
    assert ending(lost, loses) is Ending.FAILED and lost.state.match.over and "the challenge" in told(lost)


@pytest.mark.slow
def test_challenge_2_starts_when_all_have_read_and_ends_at_2_30():
    game = dealt(2, (ADA, BEN))
    game.submit(0, Ready())
    game.tick()
    with pytest.raises(IllegalMove, match="read their cards"):
        game.submit(0, Take("red-1"))
    assert game.state.elapsed_s == 0
    game.submit(1, Ready())
    assert ending(game, POLE) is Ending.WON

    late = dealt(2)
    late.submit(0, Ready())
    while late.stage is Stage.BUILD:
        late.tick()
    assert late.state.outcome.ending is Ending.FAILED and late.state.elapsed_s == pytest.approx(150, abs=0.02)


def test_challenge_3_allows_only_thumbs_and_pointing():
    game = dealt(3)
    for team, talk in (((ADA, BEN), SayNo()), ((ADA,), AskHint())):
        with pytest.raises(IllegalMove, match="talk"):
            dealt(3, team).submit(0, talk)
    assert ending(game, POLE) is Ending.WON

    texts = ["No red brick is horizontal"] * 6
    silent, chatty = (
        build(dealt(number, (ADA, BOTS[0]), texts, automatic_thumbs=False), POLE[:5]).state for number in (3, 1)
    )
    assert (silent.signal.noes, silent.pointing, chatty.signal.noes) == ((), (1, "red-1"), (1,))

    lost = build(dealt(3, texts=texts, automatic_thumbs=False), POLE)
    lost.submit(0, Thumb())
    assert judged(lost).state.outcome.ending is Ending.FAILED


@pytest.mark.slow
def test_challenge_5_fells_a_frail_tower_and_spares_a_sturdy_one_however_hard_one_tries():
    hardest = SlapTable(1, heading_deg=180)
    with pytest.raises(InputError, match="strength"):
        performed(5, BLOCK, SlapTable(99))
    with pytest.raises(IllegalMove, match="another last step"):
        performed(5, BLOCK, PullOutPaper())
    assert performed(5, FRAIL, hardest).state.outcome.ending is Ending.WON
    assert performed(5, BLOCK, hardest).state.outcome.ending is Ending.FAILED
    # The bricks hop, so from about one heading in fifty the top layer comes off.
    slapped = (
        replay(Scene(BLOCK), [finales.action_for(SlapTable(heading_deg=heading), "Ada", Scene(), False)]).fallen
        for heading in range(0, 360, 40)
    )
    assert sorted(map(len, slapped))[:-1] == [0] * 8


@pytest.mark.slow
def test_challenge_7_really_slides_the_brick_out():
    wall = [((x, 0, z),) for z in (25, 75) for x in (-25, 25)]
    bridged = tower(
        ((0, -12.5, 12.5), LYING_ACROSS),
        *wall[:2],
        ((0, 0, 62.5), LYING),
        *(((0, 0, z), LYING) for z in (87.5, 112.5, 137.5)),
        ((0, 0, 175),),
    )
    with pytest.raises(IllegalMove, match="at least 3"):
        finales.action_for(PullBrick("red-1"), "Ada", samples.gate(), False)
    with pytest.raises(IllegalMove, match="room for fingers"):
        finales.action_for(PullBrick("yellow-2"), "Ada", Scene(SLAB), False)
    assert ending(dealt(7), bridged) is Ending.FAILED  # its middle brick touches only two

    spare = solve(EASY, challenge=7, seconds=100).scene.pieces
    won = performed(7, spare, finales.rehearse("pull_brick", renamed(spare, []), USUAL)[0])
    assert won.state.outcome.ending is Ending.WON and "the rest stands" in told(won)

    keystone = tower(
        ((0, 0, 12.5), LYING),
        ((-12.5, 0, 50),),
        ((12.5, 0, 50),),
        ((37.5, 0, 25),),
        *(((0, 0, z), LYING) for z in (87.5, 112.5, 137.5, 162.5)),
    )
    lost = performed(7, keystone, PullBrick("yellow-1", heading_deg=180))
    assert lost.state.outcome.ending is Ending.FAILED and "did not stay" in told(lost)


def test_challenge_8_allows_no_second_move_and_no_collapse():
    game = build(dealt(8), POLE[:3])
    for move in (
        lambda: game.submit(0, Take("yellow-1")),
        lambda: game.submit(0, Undo()),
        lambda: game.submit(0, Clear()),
    ):
        with pytest.raises(IllegalMove, match="not be moved again"):
            move()
    place(game, "red-1", POLE[3].moved((30, 0, 87.5)))
    assert rest(game).state.outcome.ending is Ending.FAILED
    assert ending(dealt(8), POLE) is Ending.WON


def test_one_card_can_be_waived_in_challenges_9_and_13_only():
    game = build(dealt(9, texts=CONTRADICTORY), POLE)
    assert game.state.thumbs == (False,)
    game.submit(0, Waive(0, [card.verdict.holds for card in game.view(0).cards].index(False)))
    with pytest.raises(IllegalMove, match="only one"):
        game.submit(0, Waive(0, 0))
    assert judged(game).state.outcome.ending is Ending.WON
    assert dealt(13).state.may_waive and not dealt(1).state.may_waive


@pytest.mark.parametrize(
    ("texts", "expected"), [(EASY, Ending.WON), (["No red brick is horizontal"] * 6, Ending.FAILED)]
)
def test_in_challenge_10_the_blind_seat_does_not_build_but_its_cards_count(texts, expected):
    game = dealt(10, (ADA, BEN), texts)
    game.state.shares, game.state.signals = ((), game.state.shares[1]), ()
    game.state.observe()
    with pytest.raises(IllegalMove, match="neither see nor build"):
        game.submit(1, Take("red-1"))
    build(game, POLE)
    assert game.state.thumbs == (True, False)
    blind = game.view(1)
    assert (blind.table, blind.signals, {card.verdict for card in blind.cards}) == (None, (), {None})
    assert "5. The first red brick lies flat on the second purple one." in tower_lines(blind.facts, blind.sizes)
    game.submit(1, Thumb())
    assert judged(game).state.outcome.ending is expected
    with pytest.raises(InputError, match="two seats"):
        dealt(10)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pieces", "strength", "expected", "words"),
    [
        (BLOCK, 1, Ending.WON, "after the pull: 2"),
        (BLOCK, 0.1, Ending.FAILED, "rode along"),
        (FRAIL, 1, Ending.FAILED, "At most 4"),
    ],
)
def test_challenge_12_pulls_the_paper(pieces, strength, expected, words):
    game = performed(12, pieces, PullOutPaper(strength))
    assert game.state.outcome.ending is expected and words in told(game)


def test_challenge_12_must_be_built_on_the_paper():
    assert ending(dealt(12), carried(BLOCK, (250, 0, 0))) is Ending.FAILED


def test_the_bots_chance_is_seeded_but_does_not_lead_to_the_cards():
    setup, briefings = BrickSetup([ADA, *BOTS[:3]], "base", seed=5), []
    games = [BrickGame(BrickState(setup, AtOnce(), False), lambda each: briefings.append(each) or Crew()) for _ in "ab"]
    first, second = (briefing.rng.getrandbits(64) for briefing in briefings)
    assert first == second
    assert Match.start("base", 4, setup.deck.cards, first).stocks != games[0].state.match.stocks


def secret_game(seed=5, **options):
    game = start_game(BrickSetup([ADA, *BOTS[:3]], "base", filtered=False, seed=seed, **options), AtOnce())
    game.submit(0, Deal(3, 2))
    return rest(game)


def test_a_seats_view_and_commands_do_not_depend_on_the_others_cards():
    game, twin = secret_game(), secret_game()
    shares, deck = twin.state.shares, twin.state.setup.deck.cards
    swapped = [
        [next(card for card in deck if card.value == own.value and card not in game.state.cards) for own in share]
        for share in shares[1:]
    ]
    twin.state.shares = (shares[0], *map(tuple, swapped))
    assert twin.view(1) != game.view(1)
    assert (twin.view(0), twin.view(None), twin.legal(0)) == (game.view(0), game.view(None), game.legal(0))


def test_bots_are_shown_no_persons_view():
    briefings = []
    BrickGame(BrickState(BrickSetup([ADA, BOTS[0]]), AtOnce(), False), lambda given: briefings.append(given) or Crew())
    assert briefings[0].view(1).seat == 1
    with pytest.raises(AssertionError, match="person's cards"):
        briefings[0].view(0)


@pytest.mark.slow
def test_a_bot_narrows_the_others_cards_down_and_never_rules_out_the_truth():
    game = secret_game()
    game.submit(0, PauseBots())
    for pieces in (POLE, TWO_POSTS, samples.buttressed_tower().pieces):
        build(game, pieces)
    deck = game.state.setup.deck.cards
    beliefs = Mind(game.view(0), deck, np.random.default_rng(0)).beliefs
    for share, belief in zip(game.state.shares[1:], beliefs, strict=True):
        truth = (belief.shares == deck.index(share[0])).all(axis=1)
        assert belief.chances[truth].sum() >= max(0.1, 0.99 * belief.chances.max())


def test_a_bot_prefers_a_small_change():
    game = build(dealt(texts=[*EASY[:5], "The topmost brick is vertical"]), POLE)
    changes = plan(Mind(game.view(0), game.state.setup.deck.cards, np.random.default_rng(0)))
    assert [(change.kind, change.bricks) for change in changes] == [("remove", ("blue-2",)), ("add", ("blue-2",))]


def test_experts_leave_a_person_time_move_one_brick_at_a_time_and_make_way():
    game = secret_game(bot_level="expert")
    while not game.view(0).hands:
        game.tick()
    assert game.state.elapsed_s >= 5
    while len(game.state.table.scene.pieces) < 3 or not game.view(0).hands:
        game.tick()
    assert [len(signal.tower) for signal in game.view(0).signals] == [0, 1, 2, 3]
    game.submit(0, Take(game.view(0).supply[0].id))
    game.tick()
    view = game.view(0)
    assert [hand.seat for hand in view.hands] == [0] and len(view.supply) == 4 and not game.busy


@pytest.mark.long
@pytest.mark.parametrize(("mode", "deck", "seats"), [("intro", "green", 2), ("base", "pink", 4), ("solo", "green", 1)])
def test_bots_play_a_whole_game(mode, deck, seats):
    game = start_game(BrickSetup(BOTS[:seats], mode, load_deck(deck), filtered=False, seed=1), AtOnce())
    records = list(play_rounds(game))
    assert game.state.match.won and sum(record.result.points for record in records) == game.state.match.score
    assert game.state.match.score == 0 if mode == "intro" else 33 <= game.state.match.score <= 51


def test_the_headless_command(turmbau_command):
    done = turmbau_command("play", "bricks", "--bots", 3, "--headless", "--challenge", 6, "--seed", 1, "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, record["won"], record["score"], record["rounds"]) == (0, True, 0, 1)
    assert "expert, partner" in turmbau_command("play", "bricks", "--headless", "--bot-level", "boss").stderr
    assert "1 to 14" in turmbau_command("play", "bricks", "--headless", "--challenge", 15).stderr


@pytest.mark.slow
def test_mastered_challenges_and_best_scores_are_remembered():
    progress.remember(judged(build(dealt(1), SLAB)).view(0), progress.progress_path())
    assert progress.load_progress() == progress.Progress()
    progress.remember(judged(build(dealt(1), POLE)).view(0), progress.progress_path())
    for pieces in (TWO_POSTS, SLAB):
        game = judged(build(dealt(), pieces))
        game.state.match = replace(game.state.match, attempts=game.state.match.attempts * 3)
        progress.remember(game.view(0), progress.progress_path())
    assert progress.load_progress() == progress.Progress({1: 12}, {"base test": 51})

    progress.progress_path().write_text("{broken")
    with pytest.raises(InputError, match=r"progress\.json"):
        progress.remember(game.view(0), progress.progress_path())
    assert progress.progress_path().read_text() == "{broken"


def test_a_stored_version_1_record_opens_whole():
    stored = progress.load_progress(STORED / "progress-1.json")
    assert stored == progress.Progress({6: 15}, {"solo green": 48}, 4)


def test_looking_through_the_supply_is_no_move_to_undo():
    game = build(dealt(), POLE[:2])
    for command in (Take("red-1"), Stow(), Undo()):
        game.submit(0, command)
    assert len(game.state.table.scene.pieces) == 1
