"""Regular expressions over words, and rules that rewrite what they find.

In a pattern, KIND or KIND:value is one word, "." is any word, and a name in lower case is one of `_CLASSES`.
In a template, a number is a group, "2=KIND" renames the words of group 2, and a terminal is a new word.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from turmbau.cards.sentences.words import Word, words_for

_CLASSES = {
    "verb": "IS|TOUCH|HAS",
    "finite": "IS|TOUCH|HAS|MODAL",
    "joiner": "AND|OR",
    "adverb": "NOT|ONLY|EITHER|ALWAYS",
    "amount": "A|ONE|THE|EVERY|BOTH|NO|NEITHER|SOME|ANY|SINGLE|SEVERAL|BOUND|NUMBER|ONLY|OR_MORE|OF|SAME",
    "adjective": "COLOR|ORIENTATION|POSED|LEVEL|OTHER|DIFFERENT|OWN_COLOR",
    "noun": "BRICK|BRIDGE",
}
_TOKEN = re.compile(r"([A-Z_]+|[a-z]+)(?::(\w*))?|\.| ")

Groups = list[list[Word]]
"""The words that matched, and then those of each group."""
Template = str | Callable[[Groups], Sequence[Word]]
Rule = tuple[str, str, Template]
"""A kind of word without which the rule is not even compiled, a pattern, and what replaces it."""


def find(pattern: str, words: Sequence[Word]) -> Groups | None:
    """The first match."""
    found = _search(pattern, words, 0)
    return found[1] if found else None


def rewritten(words: Sequence[Word], rules: Iterable[Rule]) -> list[Word]:
    """Each rule in turn, wherever it fits."""
    words = list(words)
    for needed, pattern, template in rules:
        at = 0
        while any(word.kind == needed for word in words[at:]) and (found := _search(pattern, words, at)):
            start, groups = found
            new = _filled(template, groups, needed) if isinstance(template, str) else template(groups)
            words[start : start + len(groups[0])] = new
            at = start + len(new)
    return words


def _search(pattern: str, words: Sequence[Word], at: int) -> tuple[int, Groups] | None:
    codes = [f"<{word.kind}:{word.value}>" for word in words]
    text = "".join(codes)
    if not (found := _compiled(pattern).search(text, sum(map(len, codes[:at])))):
        return None
    spans = [[text.count("<", 0, max(end, 0)) for end in found.span(group)] for group in range(found.re.groups + 1)]
    return spans[0][0], [list(words[start:end]) for start, end in spans]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def translated(token: re.Match[str]) -> str:
        if not token[1]:
            return "(?:<[^>]*>)" if token[0] == "." else ""
        return f"(?:<(?:{_CLASSES.get(token[1], token[1])}):{'[^>]*' if token[2] is None else token[2]}>)"

    return re.compile(_TOKEN.sub(translated, pattern))


def _filled(template: str, groups: Groups, needed: str) -> list[Word]:
    like = next((word for word in groups[0] if word.kind == needed), groups[0][0])
    words: list[Word] = []
    for item in template.split():
        number, _, renamed = item.partition("=")
        if not number.isdigit():
            words += words_for(item, like)
        elif not renamed:
            words += groups[int(number)]
        else:
            kind, has_value, value = renamed.partition(":")
            words += (
                replace(word, kind=kind, value=value if has_value else word.value) for word in groups[int(number)]
            )
    return words
