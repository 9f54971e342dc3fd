"""The one rule for names and ids: each is one line that can be seen, and no two look the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from turmbau.base.errors import InputError
from turmbau.base.language import tr

# Unicode's default ignorable characters, and the blank Braille pattern. The first kind shapes the letter or the
# emoji before it, so it is needed after one.
_SHAPING = "\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e007f\U000e0100-\U000e01ef"
_BLANK = (
    "\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ufeff\uffa0"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e001f\U000e0080-\U000e00ff"
    "\U000e01f0-\U000e0fff"
)
_NO_CHARACTERS = "\ufdd0-\ufdef" + "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
# Not compiled here: that takes milliseconds of every start, and plain names need none of them.
_CONTROL = f"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff{_NO_CHARACTERS}]"
_INVISIBLE = f"[{_BLANK}{_SHAPING}]"
_NEEDLESS = f"[{_BLANK}][{_BLANK}{_SHAPING}]*|(?<![^\x00-\x7f])[{_SHAPING}]+(?!\u20e3)"
_STAND_IN = "\ufffd"


def without_invisibles(text: str) -> str:
    """Such as a zero-width space, which comes along with pasted text."""
    return text if text.isascii() else re.sub(_NEEDLESS, "", text)


def look_of(name: str) -> str:
    """The same for two names that differ only in what cannot be seen."""
    return " ".join((name if name.isascii() else unicodedata.normalize("NFC", re.sub(_INVISIBLE, "", name))).split())


def require_visible(name: str) -> None:
    if name.isascii() and name.isprintable():
        return
    if found := re.search(_CONTROL, name) or re.search(_NEEDLESS, name):
        raise InputError(tr("holds a character that cannot be printed, {character!a}", character=found[0][0]))


def doubled(names: Iterable[str]) -> tuple[str, int] | None:
    """The first look that several of them have, and how many have it."""
    return next((entry for entry in Counter(map(look_of, names)).items() if entry[1] > 1), None)


def mended(names: Iterable[str]) -> dict[str, str]:
    """For a file from before this rule: a name for each that breaks it, with a visible sign in place of the fault."""
    plain = {name: re.sub(_CONTROL, _STAND_IN, without_invisibles(name).strip()) for name in names if name.strip()}
    new: dict[str, str] = {}
    taken = {""}
    for name in sorted(plain, key=lambda name: plain[name] != name):  # a sound name stays as it is
        new[name] = plain[name]
        while look_of(new[name]) in taken:
            new[name] += _STAND_IN
        taken.add(look_of(new[name]))
    return {name: other for name, other in new.items() if other != name}
