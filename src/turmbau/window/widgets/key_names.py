"""Keys by the names that this platform's keyboard gives them."""

import re
import sys

_CONTROL = re.compile(r"\b(Ctrl|Strg)(?=\+)")
_DELETE = re.compile(r"\b(Del|Entf)\b")


def with_native_keys(text: str) -> str:
    """On a Mac, Qt binds each Ctrl shortcut to Cmd, and most keyboards delete only backwards."""
    return _DELETE.sub("⌫", _CONTROL.sub("Cmd", text)) if sys.platform == "darwin" else text
