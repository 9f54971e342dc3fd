"""How quickly the environments step, how our bots do in them, and whether a small learner beats random play."""

import math
import statistics
import sys
import time
from collections.abc import Callable

import gymnasium
import numpy as np
from report import Report

from turmbau.envs import towerbrix_v0, wuerfelturm_v0

ROUNDS, ROUND_S = 5, 3.0
LEARNING_S = 100.0
FRESH_SEEDS = range(10**6, 10**6 + 500)
BATCH, RATE, DISCOUNT = 40, 0.03, 0.8
Policy = Callable[[np.ndarray, np.ndarray], int]
RNG = np.random.default_rng(0)


def at_random(observation: np.ndarray, mask: np.ndarray) -> int:
    allowed = np.flatnonzero(mask)
    return allowed[RNG.integers(len(allowed))]


def near_the_middle(observation: np.ndarray, mask: np.ndarray) -> int:
    """Random play on the middle 5 × 5 of the 11 × 11 cells, where bricks pile up and one move in seven is a lean."""
    mask = mask.copy()
    cells = mask[9:130].reshape(11, 11)
    cells[:3] = cells[-3:] = cells[:, :3] = cells[:, -3:] = 0
    return at_random(observation, mask)


def stepper(name: str, model: str, policy: Policy) -> Callable[[], None]:
    """One step with its observation and mask, and a reset whenever an episode ends."""
    if name.startswith("turmbau/"):
        env = gymnasium.make(name, model=model)
        seen = list(env.reset(seed=0))

        def step_alone() -> None:
            observation, _, ended, cut_off, info = env.step(policy(seen[0], seen[1]["action_mask"]))
            seen[:] = env.reset() if ended or cut_off else (observation, info)

        return step_alone
    table = {"wuerfelturm_v0": wuerfelturm_v0, "towerbrix_v0": towerbrix_v0}[name].env(players=3, model=model)
    table.reset(seed=0)

    def step_in_turn() -> None:
        observed, _, ended, cut_off, _ = table.last()
        if ended or cut_off:
            table.reset()
            observed = table.last()[0]
        table.step(policy(observed["observation"], observed["action_mask"]))

    return step_in_turn


def steps_a_second(step: Callable[[], None], seconds: float) -> float:
    began, count = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < seconds:
        step()
        count += 1
    return count / spent


def speeds(report: Report) -> None:
    for name, policy in (
        ("turmbau/DiceTower-v0", at_random),
        ("wuerfelturm_v0", at_random),
        ("turmbau/BrickSolo-v0", at_random),
        ("turmbau/BrickSolo-v0", near_the_middle),
        ("towerbrix_v0", at_random),
        ("towerbrix_v0", near_the_middle),
    ):
        quick = stepper(name, "quick", policy)
        rate = statistics.median(steps_a_second(quick, ROUND_S) for _ in range(ROUNDS))
        simulated = steps_a_second(stepper(name, "simulated", policy), 2 * ROUND_S)
        report.figure(
            f"{name}, {policy.__name__.replace('_', ' ')}",
            f"{rate:.0f} steps a second; simulated {simulated:.0f}, so {rate / simulated:.0f}×",
            "1,000",
            rate >= 1000,
        )


def learn(env: gymnasium.Env) -> tuple[Policy, int]:
    """REINFORCE with Adam, on a softmax over the actions that is linear in the observation."""
    weights = np.zeros((env.observation_space.shape[0] + 1, env.action_space.n))
    mean, square, steps, updates = np.zeros_like(weights), np.zeros_like(weights), 0, 0
    env.reset(seed=0)
    deadline = time.monotonic() + LEARNING_S
    while time.monotonic() < deadline:
        features, slopes, returns = [], [], []
        for _ in range(BATCH):
            (observation, _), rewards, ended = env.reset(), [], False
            while not ended:
                features.append(np.append(observation, 1))
                odds = np.exp((logits := features[-1] @ weights) - logits.max())
                action = int(np.searchsorted(odds.cumsum(), RNG.random() * odds.sum()))
                slopes.append(np.eye(1, len(odds), action)[0] - odds / odds.sum())
                observation, reward, ended, _, _ = env.step(action)
                rewards.append(reward)
            returns += [np.dot(rewards[at:], DISCOUNT ** np.arange(len(rewards) - at)) for at in range(len(rewards))]
        seen, earned = np.array(features), np.array(returns)
        advantages = earned - seen @ np.linalg.lstsq(seen, earned, rcond=None)[0]
        gradient = seen.T @ (np.array(slopes) * advantages[:, None]) / len(seen)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        steps, updates = steps + len(seen), updates + 1
        weights += RATE * mean / (1 - 0.9**updates) / (np.sqrt(square / (1 - 0.99**updates)) + 1e-4)
    return lambda observation, mask: int((np.append(observation, 1) @ weights).argmax()), steps


def earned(env: gymnasium.Env, policy: Policy, seed: int) -> float:
    (observation, info), total, over = env.reset(seed=seed), 0.0, False
    while not over:
        observation, reward, ended, cut_off, info = env.step(policy(observation, info["action_mask"]))
        total, over = total + reward, ended or cut_off
    return total


def interval(values: list[float]) -> tuple[float, float]:
    return statistics.mean(values), 1.96 * statistics.stdev(values) / math.sqrt(len(values))


def told(values: list[float]) -> str:
    return "{:.1f} ± {:.1f}".format(*interval(values))


def learning(report: Report) -> None:
    learnt, steps = learn(gymnasium.make("turmbau/DiceTower-v0"))
    for model, seeds in (("quick", FRESH_SEEDS), ("simulated", FRESH_SEEDS[:60])):
        env = gymnasium.make("turmbau/DiceTower-v0", model=model)
        learner, random_play = ([earned(env, policy, seed) for seed in seeds] for policy in (learnt, at_random))
        gain, doubt = interval([a - b for a, b in zip(learner, random_play, strict=True)])
        report.figure(
            f"dice stacked on {len(seeds)} fresh seeds, {model}, after {LEARNING_S:.0f} s and {steps:,} quick steps",
            f"the learner {told(learner)}, random play {told(random_play)}, "
            f"our bot {told([env.unwrapped.bot_return(seed) for seed in seeds])}",
            "clearly above random play",
            gain > 2 * doubt,
        )


def brick_baselines(report: Report) -> None:
    env, seeds = gymnasium.make("turmbau/BrickSolo-v0"), FRESH_SEEDS[:40]
    bot, random_play = [env.unwrapped.bot_return(seed) for seed in seeds], [earned(env, at_random, s) for s in seeds]
    won = f"our bot {told(bot)} with {sum(map(bool, bot))} won, random play {told(random_play)}"
    report.figure(f"points in {len(seeds)} rounds of BrickSolo", won)


def main() -> int:
    report = Report("The environments")
    speeds(report)
    learning(report)
    brick_baselines(report)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
