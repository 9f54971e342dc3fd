"""Regular expressions over words, and rules that rewrite what they find.

In a pattern, KIND or KIND:value is one word, "." is any word, and a name in lower case is one of `_NAMES`.
In a template, a number is a group, and a terminal is a new word. "2=KIND" renames the words of group 2, and "2*"
takes the German case from them.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from turmbau.cards.sentences.words import Word, words_for

_NAMES = {
    "verb": "IS|TOUCH|HAS",
    "finite": "IS|TOUCH|HAS|MODAL",
    "joiner": "AND|OR",
    "adverb": "NOT|ONLY|EITHER|ALWAYS",
    "amount": "A|ONE|THE|EVERY|BOTH|NO|NEITHER|SOME|ANY|SINGLE|SEVERAL|BOUND|NUMBER|ONLY|OR_MORE|OF|SAME|SHARE|PARITY",
    "adjective": "COLOR|ORIENTATION|POSED|LEVEL|OTHER|DIFFERENT|OWN_COLOR",
    "noun": "BRICK|BRIDGE",
    "must": "(?!MODAL:may (?!NOT|BOUND)) MODAL",
    "plain": "(?!finite).",
    "phrase": "amount* adjective* noun?",
    "thing": "(?=amount|adjective|noun) amount* adjective* noun?",
    "things": "thing (?:(?:COMMA? joiner|COMMA) thing)*",
    "subject": "(?:NEITHER COLOR NOR COLOR|amount* (?:LEVEL|OTHER|ORIENTATION|POSED|COLOR|joiner)* noun"
    "|amount* LEVEL? COLOR|amount+|COMPARE adjective+ noun? THAN adjective+ noun) (?:OWN_COLOR|OF? EVERY HUE)?"
    " (?:PLACE (?=NOT? (?!NOT|PLACE|PLACED|USED|verb|end).)"
    "|RELATION (?>thing) (?=NOT? (?:COLOR|ORIENTATION|FLOOR) verb))?"
    " (?:EXCEPT THE? COLOR BRICK?|COMMA THE plain* finite COMMA)?",
    "tower": "A? TOWER|ONE_TOWER",
    "where": "(?:ORIENTATION|POSED) (?!adjective* noun)|PLACE|RELATION|VAGUE|OVER:over|HIGHER|AS_HIGH_AS|A:as|ING"
    "|ON_EACH_OTHER|ALIKE|UNLIKE|SAME_WAY",
    "start": "^|joiner|COMMA|THEN|IF|UNLESS",
    "end": "$|joiner|COMMA|THEN|IF|UNLESS|EXCEPT",
}
_TOKEN = re.compile(r"([A-Z_]+|[a-z]+)(?::(\w*))?|\.| ")
_INNERMOST = re.compile(r"\((?:(\?<?!)|\?<?[:=])?([^()]*)\)([?*]?)")
_NOT_OPTIONAL = re.compile(r"\b[A-Z_]+(?::\w*)?(?![\w:?*])")

Groups = list[list[Word]]
"""The words that matched, and then those of each group."""
Template = str | Callable[[Groups], Sequence[Word]]
Rule = tuple[str, str, Template]
"""The words, joined by "+", without which the rule is not even compiled; a pattern; and what replaces it."""


def find(pattern: str, words: Sequence[Word]) -> Groups | None:
    """The first match."""
    found = _search(pattern, words, 0)
    return found[1] if found else None


def rewritten(words: Sequence[Word], rules: Iterable[Rule]) -> list[Word]:
    """Each rule in turn, wherever it fits."""
    words, present = list(words), _terminals(words)
    for needed, pattern, template in rules:
        at = 0
        while at < len(words) and present.issuperset(needed.split("+")) and (found := _search(pattern, words, at)):
            start, groups = found
            new = _filled(template, groups, needed) if isinstance(template, str) else template(groups)
            words[start : start + len(groups[0])] = new
            at, present = start + len(new), _terminals(words)
    return words


def caseless(word: Word) -> Word:
    if word.value not in ("subject", "object"):
        return word
    return replace(word, value="one" if word.kind == "A" else "")


def _terminals(words: Sequence[Word]) -> set[str]:
    return {terminal for word in words for terminal in (word.kind, f"{word.kind}:{word.value}")}


def _search(pattern: str, words: Sequence[Word], at: int) -> tuple[int, Groups] | None:
    codes = [f"<{word.kind}:{word.value}>" for word in words]
    text = "".join(codes)
    if not all(code in text for code in _required(pattern)):
        return None
    if not (found := _compiled(pattern).search(text, sum(map(len, codes[:at])))):
        return None
    spans = [[text.count("<", 0, max(end, 0)) for end in found.span(group)] for group in range(found.re.groups + 1)]
    return spans[0][0], [list(words[start:end]) for start, end in spans]


@cache
def _required(pattern: str) -> list[str]:
    """How the codes begin that any match holds. Looking for them first saves compiling most patterns."""

    def opened(group: re.Match[str]) -> str:
        return " " if group[1] or group[3] or "|" in group[2] else f" {group[2]} "

    while "(" in pattern:
        pattern = _INNERMOST.sub(opened, pattern)
    return [] if "|" in pattern else [f"<{terminal}" for terminal in _NOT_OPTIONAL.findall(pattern)]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def translated(token: re.Match[str]) -> str:
        if not token[1]:
            return "(?:<[^>]*>)" if token[0] == "." else ""
        named = _NAMES.get(token[1], token[1])
        if not re.fullmatch("[A-Z_|]+", named):
            return f"(?:{_TOKEN.sub(translated, named)})"
        return f"(?:<(?:{named}):{'[^>]*' if token[2] is None else token[2]}>)"

    return re.compile(_TOKEN.sub(translated, pattern))


def _filled(template: str, groups: Groups, needed: str) -> list[Word]:
    like = next((word for word in groups[0] if needed.startswith(word.kind)), groups[0][0])
    words: list[Word] = []
    for item in template.split():
        number, _, renamed = item.partition("=")
        if item.endswith("*"):
            words += map(caseless, groups[int(item[:-1])])
        elif not number.isdigit():
            words += words_for(item, like)
        elif not renamed:
            words += groups[int(number)]
        else:
            kind, has_value, value = renamed.partition(":")
            words += (
                replace(word, kind=kind, value=value if has_value else word.value) for word in groups[int(number)]
            )
    return words
