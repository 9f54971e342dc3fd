"""Parses JSON as people write it, or says where it is broken.

No JSON5 reader serves: json5 takes 20 s a megabyte, where this takes 0.02 s, and pyjson5 passes over a doubled key.
"""

import gc
import json
import re
from typing import Any

from turmbau.base.errors import InputError
from turmbau.base.language import tr

_LONG_TEXT = 2**20
_TEXT = r'("(?:[^"\\]|\\.)*+"?)'
_REMARK = re.compile(_TEXT + r"|//[^\n]*|/\*.*?(?:\*/|\Z)|```\w*|[\ufeff\xa0\u200b\x1a]", re.DOTALL)
_LAST_COMMA = re.compile(_TEXT + r"|,(?=\s*+[]}])", re.DOTALL)


def _blanked(found: re.Match[str]) -> str:
    """Spaces in its place, so that lines and columns stay right."""
    return found[1] or re.sub(r"[^\n]", " ", found[0])


def parse_json(text: str) -> object:
    """Comments, trailing commas and a Markdown fence are passed over."""
    try:
        try:
            return _parse(text)
        except json.JSONDecodeError:
            text = _LAST_COMMA.sub(_blanked, _REMARK.sub(_blanked, text))
            return _parse(text)
    except json.JSONDecodeError as error:
        if not text.strip():
            raise InputError(tr("is empty")) from None
        raise InputError(
            tr(
                "is not valid JSON: {problem} (line {line}, column {column})",
                problem=_problem(error),
                line=error.lineno,
                column=error.colno,
            )
        ) from None
    except (RecursionError, ValueError):
        raise InputError(tr("is not valid JSON: it nests too deeply or holds an endless number")) from None


def _parse(text: str) -> object:
    pause = len(text) > _LONG_TEXT and gc.isenabled()
    try:
        if pause:  # parsing makes no garbage, and looking for it doubles the time
            gc.disable()
        return json.loads(text, object_pairs_hook=_with_plain_keys, strict=False)
    finally:
        if pause:
            gc.enable()


def _problem(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].strip()
    if rest[:1] in tuple("“”„’'\u2018"):
        return tr('text needs straight double quotes, "like this"')
    in_last_word = error.doc.lstrip()[0] in "[{" and error.msg != "Extra data" and re.fullmatch(r"[\w\\.+/-]*", rest)
    return tr("the file is cut off") if in_last_word or error.msg.startswith("Unterminated") else error.msg


def _with_plain_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        if name in record:
            raise InputError(tr("key {key!r} stands twice in one object", key=key))
        record[name] = value
    return record
