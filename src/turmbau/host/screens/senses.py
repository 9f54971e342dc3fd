"""What a page shows and plays beside the pieces: the X-ray and the knocks."""

from typing import Any

from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.host.screens.parts import Sections


def sense_sections(hosted: Hosted[Any], guest: Guest, view: Any) -> Sections:
    return {}
