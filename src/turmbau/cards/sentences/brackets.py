"""What stands in brackets is read, refused, or skipped if it is a plain remark."""

import re
from collections.abc import Sequence
from itertools import groupby

from turmbau.base.language import LANGUAGES, tr
from turmbau.cards.sentences.patterns import find
from turmbau.cards.sentences.vocabulary import vocabulary
from turmbau.cards.sentences.words import VERBS, Edit, Fault, Word, first, language_of, look_up, words_for

_EXCUSING = frozenset({"EXCEPT", "EXCEPTED", "UNLESS", "COLOR", "FOREIGN_COLOR"})
_SMALL_WORDS = frozenset(
    {"A", "AND", "ANY", "BUT", "COLON", "COMMA", "IS", "IT", "NO", "NOT", "NUMBER", "OF", "ONE", "ONLY", "STOP", "THAN"}
) | {"THAT", "THE", "THERE", "THIS", "TO", "YOU", "RELATIVE", "HAS", "SOME", "COMPARE"}
_CARD_NUMBER = re.compile(r"[^\W\d]{1,2}\d+")
_KIND = "(?:THE|adjective|POSED|BRICK|PLACE|joiner|NOR|COMMA)+$"


def without_brackets(words: Sequence[Word]) -> list[Word]:
    words = list(words)
    while close := first(words, "CLOSE"):
        end = words.index(close)
        start = next((at for at in range(end, -1, -1) if words[at].kind == "OPEN"), end)
        if start == end or words[start].value != close.value:
            raise Fault(close, tr("has no matching bracket"))
        before, content, after = words[:start], words[start + 1 : end], words[end + 1 :]
        is_in_braces = any(word.value == "curly" for word in (close, *before) if word.kind in ("OPEN", "CLOSE"))
        if is_in_braces or _is_remark(content, before):
            words[start : end + 1] = []
        elif bound := _bound_on_last_number(content, before):
            words = [*bound, *after]
        elif (said := _inline([word for word in content if word.kind != "STOP"], before)) is not None:
            words = [*(before[:-1] if find("STOP $", before) else before), *said, *after]
        else:
            whole = Word("OPEN", typed=f"({_typed(content)})")
            reason = tr("may change the meaning; say it in the sentence, or put a mere remark in curly braces")
            raise Fault(whole, reason, formerly={words[start]: "OPEN:curly", close: "CLOSE:curly"}, until=1)
    if unclosed := first(words, "OPEN"):
        raise Fault(unclosed, tr("has no matching bracket"))
    return _without_last_remark(words)


def _without_last_remark(words: list[Word]) -> list[Word]:
    """A card may end in a remark without brackets: "…, colour doesn't matter", "… Good luck!"."""
    found = first(words, "UNKNOWN") and find("^(.+?) (?:STOP|COMMA)+ ((?:(?!STOP|COMMA).)+) STOP* $", words)
    if not (found and first(found[2], "UNKNOWN") and _lists(found[2])[0] & {"indifferent", "chatter"}):
        return words
    return found[1] if _is_remark(found[2], []) else words


def _typed(words: Sequence[Word]) -> str:
    return " ".join({word.span: word.typed for word in words}.values())


def formerly_skipped(words: Sequence[Word], version: int) -> Edit:
    """Makes braces of the first brackets that decks of that version skipped, and that are no plain remark."""
    for start, opening in enumerate(words):
        found = opening.kind == "OPEN" and opening.value != "curly" and find("^. (.*?) (CLOSE)", words[start:])
        if found and not _is_remark(found[1], list(words[:start])):
            was_refused = first(found[1], *_EXCUSING) or "limiting" in _lists(found[1])[0]
            if version == 1 or not was_refused:
                return {opening: "OPEN:curly", found[2][0]: "CLOSE:curly"}
    return {}


def _lists(content: Sequence[Word]) -> tuple[set[str], list[Word]]:
    """The lists of remarks that it has words of, and its other words. A remark may be in either language."""
    text, names = _typed(content), set()
    for language in LANGUAGES:
        found, text = vocabulary(language).without_remarks(text)
        names |= found
    return names, look_up(text, language_of(text))


def _is_remark(content: list[Word], before: list[Word]) -> bool:
    """Whether it is known to say nothing about the tower, or only what the sentence or a ruling says already."""
    if _restates(content, before) or _CARD_NUMBER.fullmatch(_typed(content).replace(" ", "")):
        return True
    lists, rest = _lists(content)
    kinds = {word.kind for word in rest}
    if "limiting" in lists:
        return False
    if "advising" in lists:
        return not kinds & (_EXCUSING | {"IF", "ONLY", "MODAL", "BOUND"})
    said = [word for word in rest if word.kind not in ("COMMA", "COLON", "STOP")]
    if "explaining" in lists and _restates(said, before):
        return True
    if "indifferent" in lists:
        either = {"HUE", "BRICK", "MODAL", "IF"} | ({"ORIENTATION", "POSED", "OR", "IS"} if "OR" in kinds else set())
        return kinds <= (_SMALL_WORDS | either) - {"NUMBER", "ONLY", "NOT", "NO"}
    return "chatter" in lists and kinds <= _SMALL_WORDS and not find("IS (?<!IS:)", rest)


def _restates(content: list[Word], before: list[Word]) -> bool:
    def meanings(words: Sequence[Word]) -> list[tuple[str, str]]:
        said = [(word.kind.replace("POSED", "ORIENTATION"), word.value) for word in words]
        return [meaning for meaning, _ in groupby(said)]

    if not content or meanings(content) == meanings(before)[-len(meanings(content)) :]:
        return True
    if find("^(?:UNKNOWN|OR_MORE|OF|BOUND:at_most)* (?:NUMBER:1|NUMBER) UNIT:1 UNKNOWN* $", content):
        return any(word.value in ("1", "-1") for word in content if word.kind == "NUMBER")
    if find("ORIENTATION $", before) and find("^(?:NOT|NEITHER) (?:ORIENTATION|POSED|OR|NOR)+ $", content):
        return not first(before, "NO", "NOT") and before[-1].value not in {word.value for word in content}
    if find("COLOR:grey BRICK? $", before) and find("^THERE verb ONLY (?:ONE|A) $", content):
        return True
    if find("^INCLUDING", content):
        return bool(first(before, "EVERY", "NO")) and not first(content, *VERBS)
    # The printed cards explain that a tie for the top counts for all.
    is_about_a_tie = find("^IF .* EVERY", content) and find("LEVEL:topmost|PLACE:topmost", before)
    demands = {each for each in meanings(content) if each[0] in ("COLOR", "ORIENTATION", "TOUCH", "NOT", "NO")}
    return bool(is_about_a_tie and find("SEVERAL|ALIKE|NUMBER:2", content)) and demands <= set(meanings(before))


def _bound_on_last_number(content: list[Word], before: list[Word]) -> list[Word] | None:
    """Turns "a red brick (exactly one)" into "exactly one red brick"."""
    not_both = find("^(?:AND|BUT)? NOT BOTH $", content) and not first(before, "OR")
    bound = find("^(?:AND|BUT|NAMELY)? (BOUND|ONLY) (A|ONE|NUMBER)? STOP? $", content)
    if not_both:
        bound = [[], words_for("BOUND:exactly", content[0]), words_for("ONE", content[0])]
    found = bound and find("^(|.* (?!BOUND|ONLY).) (A|ONE|NUMBER) (adjective* noun? (?:verb FLOOR|IS .)?) $", before)
    if not (bound and found):
        return None
    numbers = {word.value if word.kind == "NUMBER" else "1" for word in (*bound[2], *found[2])}
    return [*found[1], *bound[1], *found[2], *found[3]] if len(numbers) == 1 else None


def _inline(content: list[Word], before: list[Word]) -> list[Word] | None:
    """The words that say the same without brackets."""
    if first(content, "UNKNOWN"):
        return None

    def around(opening: str, words: list[Word], closing: str) -> list[Word]:
        return [*words_for(opening, content[0]), *words, *words_for(closing, content[-1])]

    if find("^RELATIVE", content):
        return around("", content, "END")
    if find("^(?:EXCEPT|EXCEPTED|UNLESS|ONLY? IF)|EXCEPTED $", content):
        return around("COMMA", content, "COMMA")
    if find("^NAMELY|^(?:BOTH|EVERY) (?:THEM .+|COLOR $)|^amount+ THEM", content):
        return around("COMMA", content, "")
    if find("^(?:OWN_COLOR $|OR|OR_MORE|BOUND $|(?:AND|BUT) (?:NO|NOT A|NOT? finite))", content):
        return content
    if find("noun $", before) and find("^THE (?!COLOR|OTHER|LEVEL) .+ finite $", content):
        return around("COMMA", content, "COMMA")  # a German relative clause
    if find("amount $", before) and find("^(?:COLOR|ORIENTATION|joiner)+ $", content):
        return content
    denial = find(f"^BUT? (?:NOT|NO|NEITHER) ({_KIND})", content)
    kind = denial[1] if denial else content
    if not find(f"^{_KIND}", kind):
        return None
    only_colors = not first(kind, "ORIENTATION", "POSED", "LEVEL", "PLACE")
    # After an object, "(horizontal)" could as well describe the subject.
    if find("noun $", before) and (only_colors or not find("(?:TOUCH|RELATION|HIGHER) .* COLOR noun $", before)):
        described = [word for word in kind if word.kind != "THE"]
        return around("RELATIVE IS" + " NOT:neither" * bool(denial), described, "END")
    return around("EXCEPT", kind, "COMMA") if denial and only_colors else None
