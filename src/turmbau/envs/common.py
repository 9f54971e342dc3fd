"""What all four environments share: their options, their pictures, and the bases for one agent and for several."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import AECEnv

from turmbau.base.errors import InputError
from turmbau.base.own_set import own_set
from turmbau.base.records import choice
from turmbau.base.spelling import shortened
from turmbau.base.surroundings import set_in_use
from turmbau.physics.engines import choose_engine
from turmbau.render.orbit import Orbit
from turmbau.render.picture import checked_size, colours
from turmbau.scene.model import Scene

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]
RENDERING = {"render_modes": ["rgb_array"], "render_fps": 4}


class Step(NamedTuple):
    """How an episode stands after an action, or at its start."""

    rewards: Sequence[float]
    """For each agent."""
    ended: bool = False
    cut_off: bool = False
    turn: int = 0


class Environment(ABC):
    """A game as numbers, for seats from 0. It takes the keywords that all four have."""

    _actions: int

    def __init__(
        self,
        render_mode: str | None = None,
        model: str = "quick",
        engine: str | None = None,
        set: Any = None,
        size: tuple[int, int] = (320, 320),
    ) -> None:
        if render_mode not in (None, "rgb_array"):  # both ecosystems expect no more than a warning
            gymnasium.logger.warn(f"the only render mode is rgb_array, so {render_mode!r} draws nothing")
        self.render_mode = render_mode
        self._quick = choice("model", model, ("quick", "simulated")) == "quick"
        self._engine, self._size = choose_engine(engine), checked_size(size)
        self._sizes = own_set(set, set_in_use())

    def render(self) -> Any:
        scene, orbit = self._sight()
        return colours(scene, self._size, orbit.camera_on(scene.table)) if self.render_mode == "rgb_array" else None

    @abstractmethod
    def _begin(self, seed: int) -> Step: ...

    @abstractmethod
    def _act(self, seat: int, action: int | None) -> Step:
        """None is an action that the mask forbids."""

    @abstractmethod
    def _observe(self, seat: int) -> Observation: ...

    @abstractmethod
    def _mask(self, seat: int) -> Mask: ...

    @abstractmethod
    def _sight(self) -> tuple[Scene, Orbit]: ...


def _box(length: int) -> spaces.Space[Any]:
    return spaces.Box(-1.0, 1.0, (length,), np.float32)


def _game_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))


class ForOne(Environment, gymnasium.Env[Observation, np.int64]):
    """An action that the mask forbids changes nothing, and `info["refused"]` says so."""

    metadata = RENDERING

    def _set_spaces(self, observed: int, actions: int) -> None:
        self.observation_space, self.action_space = _box(observed), spaces.Discrete(actions)
        self._actions, self._ended = actions, True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._begin(_game_seed(self.np_random))
        self._ended = False
        return self._observe(0), self._info(refused=False)

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        index = counted("an action", action, 0, self._actions - 1)
        refused = self._ended or not self._allowed[index]
        step = self._act(0, None if refused else index)
        self._ended = step.ended or step.cut_off
        return self._observe(0), step.rewards[0], step.ended, step.cut_off and not step.ended, self._info(refused)

    def action_masks(self) -> NDArray[np.bool_]:
        """By the name that maskable learners ask for."""
        return self._allowed.astype(bool)

    def bot_return(self, seed: int) -> float:
        """What our bot earns in the episode that `reset(seed=seed)` begins. This environment is left as it is."""
        return self._bot_return(_game_seed(seeding.np_random(seed)[0]))

    def _info(self, refused: bool) -> dict[str, Any]:
        self._allowed = self._mask(0)
        return {"action_mask": self._allowed.copy(), "refused": refused, **self._own_info()}

    @abstractmethod
    def _own_info(self) -> dict[str, Any]: ...

    @abstractmethod
    def _bot_return(self, seed: int) -> float: ...


class ForSeveral(Environment, AECEnv):  # type: ignore[misc]
    """The agents take the first seats, and our bots the rest. A forbidden action changes nothing, as in `ForOne`."""

    def _set_spaces(self, name: str, players: int, observed: int, actions: int) -> None:
        self.metadata = {**RENDERING, "name": name, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict({"observation": _box(observed), "action_mask": spaces.Box(0, 1, (actions,), np.int8)})
            for agent in self.possible_agents
        }
        self._actions, self._rng = actions, np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng, _ = seeding.np_random(seed)
        self.agents, self._skip_agent_selection = list(self.possible_agents), None
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._report(self._begin(_game_seed(self._rng)), None)

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        index, seat = counted("an action", action, 0, self._actions - 1), self.possible_agents.index(agent)
        self._cumulative_rewards[agent] = 0.0
        refused = not self._allowed[index]
        self._report(self._act(seat, None if refused else index), agent if refused else None)

    def observe(self, agent: str) -> dict[str, Observation | Mask]:
        seat = self.possible_agents.index(agent)
        return {"observation": self._observe(seat), "action_mask": self._allowed * (agent == self.agent_selection)}

    def close(self) -> None:
        """Nothing is kept open between steps."""

    def _report(self, step: Step, refused: str | None) -> None:
        goes_on = not (step.ended or step.cut_off)
        self.rewards = dict(zip(self.agents, step.rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, step.ended)
        self.truncations = dict.fromkeys(self.agents, step.cut_off and not step.ended)
        self.infos = {agent: {"refused": agent == refused} for agent in self.agents}
        self.agent_selection = self.agents[step.turn if goes_on else 0]
        self._allowed = self._mask(step.turn) if goes_on else np.zeros(self._actions, np.int8)
        self._accumulate_rewards()


def counted(name: str, value: Any, least: int, most: int = 10**9) -> int:
    if not hasattr(value, "__index__") or np.ndim(value) or not least <= value <= most:
        raise InputError(f"{name}: must be a whole number from {least} to {most}, not {shortened(value)}")
    return operator.index(value)
