"""Environments for learning agents; see docs/environments.md.

Importing this registers `turmbau/DiceTower-v0` and `turmbau/BrickSolo-v0` with Gymnasium. The whole games are
`wuerfelturm_v0.env()` and `towerbrix_v0.env()`, for PettingZoo.
"""

from turmbau.base.errors import SetupError


class _MissingExtra(SetupError, ImportError):
    """Programs expect an ImportError from an import."""


try:
    import gymnasium

    from turmbau.envs import towerbrix_v0, wuerfelturm_v0
except ModuleNotFoundError as error:
    raise _MissingExtra(
        f'the environments need {error.name}. In turmbau\'s checkout, run: pip install ".[rl]"'
    ) from None

__all__ = ["towerbrix_v0", "wuerfelturm_v0"]

gymnasium.register("turmbau/DiceTower-v0", "turmbau.envs.dice_tower:DiceTower")
gymnasium.register("turmbau/BrickSolo-v0", "turmbau.envs.brick_solo:BrickSolo")
