"""A physics-simulated tower builder. The names in `turmbau.api` are the public API; see docs/api.md.

>>> import turmbau
>>> tower = turmbau.Scene([turmbau.brick("red-1", "red", (0, 0, 25))])
>>> round(turmbau.check(tower).tilt_margin_deg, 1)
26.6
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from turmbau.api import *  # noqa: F403
else:
    # Loaded on first use, so that each command imports only the parts that it needs.
    def __getattr__(name: str) -> object:
        if name == "__all__" or not name.startswith("_"):
            api = import_module("turmbau.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'turmbau' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(import_module("turmbau.api").__all__)
