"""The last collapse, for a page to watch again."""

from typing import Any

from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.screens.parts import Sections


def replay_sections(hosted: Hosted[Any], guest: Guest, view: Any) -> Sections:
    return {}
