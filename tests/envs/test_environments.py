"""The four environments, by their ecosystems' own checks and by the games' rules."""

import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import pettingzoo.test
import pytest
from gymnasium.utils.env_checker import check_env

import turmbau
from turmbau.envs import towerbrix_v0, wuerfelturm_v0
from turmbau.envs.bricklaying import BRICKS

MODELS = ["quick", "simulated"]
MIDDLE_AIM, WALL, UPRIGHT, ALONG_X, LEAN, FINISH, PASS, DEAL = 40, 130, 140, 141, 143, 155, 156, 158


def cell(x, y):
    return 9 + 11 * (x + 5) + y + 5


def deck_of(tmp_path, *sentences):
    cards = [f'{{"id": "X{number}", "value": 2, "text": "{text}"}}' for number, text in enumerate(sentences)]
    path = tmp_path / "deck.json"
    path.write_text(f'{{"format": "turmbau-deck", "version": 1, "bricks": "green", "cards": [{",".join(cards)}]}}')
    return path


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", ["turmbau/DiceTower-v0", "turmbau/BrickSolo-v0"])
def test_gymnasium_accepts_it(name, model):
    easy = {"value": 2} if "Brick" in name else {}
    env = gymnasium.make(name, model=model, size=(32, 24), render_mode="rgb_array", **easy)
    check_env(env.unwrapped)
    env.reset(seed=1)
    assert env.render().shape == (24, 32, 3) and env.render().std() > 10


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent probably)")
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("game", [wuerfelturm_v0, towerbrix_v0])
def test_pettingzoo_accepts_it(game, model, capsys):
    brief = {"most_turns": 3} | ({"most_rounds": 1} if game is towerbrix_v0 else {})
    make = partial(
        game.env, players=3, model=model, engine="mujoco", size=(32, 24), **brief if model != "quick" else {}
    )
    pettingzoo.test.api_test(make(), num_cycles=100)
    pettingzoo.test.seed_test(make, num_cycles=30)
    if model == "quick":
        with pytest.warns(UserWarning, match="'human' draws nothing"):
            pettingzoo.test.render_test(make)


@pytest.mark.parametrize("model", MODELS)
def test_a_steady_hand_stacks_until_the_overhang_says_no(model):
    """Each die is set 3 mm out, so the centre of mass of n dice on the first is 1.5 (n + 1) mm off its middle."""
    env = gymnasium.make("turmbau/DiceTower-v0", hand="no-sway", model=model)
    env.reset(seed=0)
    outwards = MIDDLE_AIM + 9 * 3
    steps = [env.step(outwards if level else MIDDLE_AIM) for level in range(6)]
    assert [(reward, ended) for _, reward, ended, _, _ in steps] == [(1, False)] * 5 + [(0, True)]
    assert steps[2][0][:7] == pytest.approx([3 / 21, 0, 0, -3 / 16, 0, -6 / 16, 0], abs=0.01)


def test_both_environments_of_dice_take_their_kind():
    tower, game = gymnasium.make("turmbau/DiceTower-v0", dice="rounded"), wuerfelturm_v0.raw_env(dice="cut_corners")
    tower.reset(seed=1)
    tower.step(40)
    game.reset(seed=1)
    assert tower.unwrapped._sight()[0].pieces[0].edge_radius_mm and game._sight()[0].pieces[0].shape == "cut_corners"


def test_our_bot_is_a_baseline_that_beats_random_aims():
    env = gymnasium.make("turmbau/DiceTower-v0").unwrapped
    env.action_space.seed(0)
    earned = 0
    for seed in range(20):
        env.reset(seed=seed)
        while not env.step(env.action_space.sample())[2]:
            earned += 1
    assert sum(env.bot_return(seed) for seed in range(20)) > 1.5 * earned
    assert gymnasium.make("turmbau/BrickSolo-v0").unwrapped.bot_return(1) >= 8


@pytest.mark.parametrize("edition", ["de", "en"])
def test_a_game_against_bots_keeps_its_21_dice_and_ends_with_a_winner(edition):
    env, rng = wuerfelturm_v0.env(players=2, bots=1, edition=edition), np.random.default_rng(0)
    env.reset(seed=3)
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[agent], ended, _, info = env.last()
        assert round(21 * (seen["observation"][0] + seen["observation"][-6:-3].sum())) == 21 and not info["refused"]
        env.step(None if ended else rng.choice(np.flatnonzero(seen["action_mask"])))
    assert sorted(rewards.values()) in ([-0.5, -0.5], [-0.5, 1])


@pytest.mark.parametrize("model", MODELS)
def test_a_tower_with_a_lean_wins_a_solo_round(tmp_path, model):
    env = gymnasium.make("turmbau/BrickSolo-v0", deck=deck_of(tmp_path, "A blue brick is tilted"), value=2, model=model)
    _, info = env.reset(seed=0)
    moves = [(brick, cell(0, 0), ALONG_X) for brick in range(7)]
    for action in (*np.ravel(moves), 7, WALL + 1, LEAN + 3 * 1 + 2):
        assert info["action_mask"][action] and not info["action_mask"][FINISH]
        _, reward, ended, _, info = env.step(action)
    assert info["action_mask"][FINISH] and not (reward or ended)
    assert np.flatnonzero(info["action_mask"][:9]).tolist() == [6, 7]  # the others lie under the tower
    assert env.step(FINISH)[1:3] == (2 + 3, True)  # with the bonuses for height and for two bricks on the floor


def test_what_would_fall_goes_back_in_the_quick_model_and_a_forbidden_action_changes_nothing():
    env = gymnasium.make("turmbau/BrickSolo-v0")
    env.reset(seed=0)
    for action in (0, cell(0, 0), UPRIGHT):
        before, *_ = env.step(action)
    for action in (1, cell(2, 0), ALONG_X):
        after, *_ = env.step(action)
    assert (after == before).all() and before[0] == 1
    after, reward, ended, _, info = env.step(FINISH)
    assert (after == before).all() and info["refused"] and not (reward or ended)
    with pytest.raises(turmbau.InputError, match="from 0 to 155"):
        env.unwrapped.step(156)


@pytest.mark.slow
def test_the_quick_model_keeps_only_what_statics_says_stands():
    env, rng = gymnasium.make("turmbau/BrickSolo-v0", deck="pink").unwrapped, np.random.default_rng(0)
    _, info = env.reset(seed=0)
    for _ in range(100):
        for _ in range(3):
            _, _, _, _, info = env.step(rng.choice(np.flatnonzero(info["action_mask"])))
            assert not info["refused"]
        tower = env._view().table.resting
        assert turmbau.check(tower, static=True).stands and {piece.id for piece in tower.pieces} <= set(BRICKS)


@pytest.mark.slow
def test_bricks_can_be_let_down_on_a_tower_that_the_engine_has_left_uneven():
    env = gymnasium.make("turmbau/BrickSolo-v0", model="simulated").unwrapped
    _, info = env.reset(seed=0)
    rng = np.random.default_rng(7)
    far = [cell(x, y) for x in range(-5, 6) for y in range(-5, 6) if max(abs(x), abs(y)) > 2]
    for _ in range(120):
        allowed = np.setdiff1d(np.flatnonzero(info["action_mask"]), far)
        _, _, _, _, info = env.step(allowed[rng.integers(len(allowed))])
        assert not info["refused"]


def test_a_team_plays_three_rounds_and_nobody_sees_anothers_card(tmp_path):
    floors = [f"At most {count} bricks touch the floor" for count in range(2, 8)]
    env = towerbrix_v0.env(deck=deck_of(tmp_path, *floors))
    env.reset(seed=0)
    earned = dict.fromkeys(env.agents, 0)
    for _ in range(3):
        env.step(DEAL + 4)
        held = [env.observe(agent)["observation"][162:168] for agent in env.agents]
        assert [each.sum() for each in held] == [1, 1] and not (held[0] * held[1]).any()
        movers = []
        for actions in (*((brick, cell(0, 0), ALONG_X) for brick in range(8)), [PASS], [FINISH]):
            movers.append(env.agent_selection)
            for action in actions:
                assert env.last()[0]["action_mask"][action]
                env.step(action)
        assert movers[::2] == [movers[0]] * 5 and movers[1::2] == [movers[1]] * 5 and movers[0] != movers[1]
        earned = {agent: total + env.rewards[agent] for agent, total in earned.items()}
    assert all(env.terminations.values()) and list(earned.values()) == [3 * (4 + 5)] * 2


def test_partners_build_beside_an_agent():
    env = towerbrix_v0.env(players=1, bots=1)
    env.reset(seed=0)
    for action in (DEAL + 4, 0, cell(0, 0), ALONG_X, PASS, PASS):
        env.step(action)
    assert env.last()[0]["observation"][:162:18].sum() > 1


def test_without_the_extra_the_import_says_how_to_get_it():
    script = "import sys; sys.modules['gymnasium'] = None; import turmbau.envs"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert 'need gymnasium. In turmbau\'s checkout, run: pip install ".[rl]"' in said
