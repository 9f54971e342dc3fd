"""What all four environments share: their options, their pictures, and the bases for one agent and for several."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import AECEnv

from turmbau.base.errors import InputError, located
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


class Options:
    """The keywords that every environment takes."""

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
        self.quick = choice("model", model, ("quick", "simulated")) == "quick"
        self.engine, self._size = choose_engine(engine), checked_size(size)
        self.sizes = own_set(set, set_in_use())

    def picture(self, scene: Scene, orbit: Orbit) -> NDArray[np.uint8] | None:
        return colours(scene, self._size, orbit.camera_on(scene.table)) if self.render_mode == "rgb_array" else None


def box(length: int) -> spaces.Space[Any]:
    return spaces.Box(-1.0, 1.0, (length,), np.float32)


def _index(action: Any, count: int) -> int:
    if not hasattr(action, "__index__") or np.ndim(action) or not 0 <= operator.index(action) < count:
        raise InputError(f"an action is a whole number from 0 to {count - 1}, not {shortened(action)}")
    return operator.index(action)


def _game_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))


class ForOne(gymnasium.Env[Observation, np.int64], ABC):
    """An action that the mask forbids changes nothing, and `info["refused"]` says so."""

    metadata = RENDERING

    def __init__(self, options: Options, observed: int, actions: int) -> None:
        self._options, self.render_mode = options, options.render_mode
        self.observation_space, self.action_space = box(observed), spaces.Discrete(actions)
        self._actions, self._ended = actions, True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._ended = False
        self._begin(_game_seed(self.np_random))
        return self._seen(refused=False)

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        index = _index(action, self._actions)
        refused = self._ended or not self._mask[index]
        reward, terminated, truncated = self._act(None if refused else index)
        self._ended = terminated or truncated
        observation, info = self._seen(refused)
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """By the name that maskable learners ask for."""
        return self._mask.astype(bool)

    def render(self) -> Any:
        return self._options.picture(*self._sight())

    def bot_return(self, seed: int) -> float:
        """What our bot earns in the episode that `reset(seed=seed)` begins. This environment is left as it is."""
        return self._bot_return(_game_seed(seeding.np_random(seed)[0]))

    def _seen(self, refused: bool) -> tuple[Observation, dict[str, Any]]:
        observation, self._mask, info = self._observe()
        return observation, {"action_mask": self._mask.copy(), "refused": refused, **info}

    @abstractmethod
    def _begin(self, seed: int) -> None: ...

    @abstractmethod
    def _act(self, action: int | None) -> tuple[float, bool, bool]:
        """The reward, and whether the episode has ended or is cut off. None is a refused action."""

    @abstractmethod
    def _observe(self) -> tuple[Observation, Mask, dict[str, Any]]: ...

    @abstractmethod
    def _sight(self) -> tuple[Scene, Orbit]: ...

    @abstractmethod
    def _bot_return(self, seed: int) -> float: ...


class ForSeveral(AECEnv, ABC):  # type: ignore[misc]
    """The agents take the first seats, and our bots the rest. A forbidden action changes nothing, as in `ForOne`."""

    def __init__(self, name: str, options: Options, players: int, observed: int, actions: int) -> None:
        super().__init__()
        self.metadata = {**RENDERING, "name": name, "is_parallelizable": False}
        self._options, self.render_mode, self._actions = options, options.render_mode, actions
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict({"observation": box(observed), "action_mask": spaces.Box(0, 1, (actions,), np.int8)})
            for agent in self.possible_agents
        }
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng, _ = seeding.np_random(seed)
        self.agents, self._skip_agent_selection = list(self.possible_agents), None
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._begin(_game_seed(self._rng))
        self._report(None)

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        index, seat = _index(action, self._actions), self.possible_agents.index(agent)
        self._cumulative_rewards[agent] = 0.0
        refused = not self._allowed[index]
        self._act(seat, None if refused else index)
        self._report(agent if refused else None)

    def observe(self, agent: str) -> dict[str, Observation | Mask]:
        seat = self.possible_agents.index(agent)
        return {"observation": self._observe(seat), "action_mask": self._allowed * (agent == self.agent_selection)}

    def render(self) -> NDArray[np.uint8] | None:
        return self._options.picture(*self._sight())

    def close(self) -> None:
        """Nothing is kept open between steps."""

    def _report(self, refused: str | None) -> None:
        ended, goes_on = self._ended, not (self._ended or self._cut_off)
        self.rewards = dict(zip(self.agents, self._take_rewards(), strict=True))
        self.terminations = dict.fromkeys(self.agents, ended)
        self.truncations = dict.fromkeys(self.agents, not (ended or goes_on))
        self.infos = {agent: {"refused": agent == refused} for agent in self.agents}
        self.agent_selection = self.agents[self._turn if goes_on else 0]
        self._allowed = self._mask(self._turn) if goes_on else np.zeros(self._actions, np.int8)
        self._accumulate_rewards()

    @abstractmethod
    def _begin(self, seed: int) -> None: ...

    @abstractmethod
    def _act(self, seat: int, action: int | None) -> None: ...

    @abstractmethod
    def _take_rewards(self) -> list[float]:
        """For each agent, since the last call."""

    @property
    @abstractmethod
    def _turn(self) -> int: ...

    @property
    @abstractmethod
    def _ended(self) -> bool: ...

    @property
    @abstractmethod
    def _cut_off(self) -> bool: ...

    @abstractmethod
    def _observe(self, seat: int) -> Observation: ...

    @abstractmethod
    def _mask(self, seat: int) -> Mask: ...

    @abstractmethod
    def _sight(self) -> tuple[Scene, Orbit]: ...


def counted(name: str, value: Any, least: int, most: int) -> int:
    with located(name):
        if not hasattr(value, "__index__") or not least <= value <= most:
            raise InputError(f"must be a whole number from {least} to {most}, not {shortened(value)}")
    return operator.index(value)
