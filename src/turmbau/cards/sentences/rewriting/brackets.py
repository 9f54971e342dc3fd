"""What stands in brackets is read, refused, or skipped if it is a plain remark."""

import re
from collections.abc import Sequence

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.patterns import find
from turmbau.cards.sentences.vocabulary import LANGUAGES, fold, vocabulary
from turmbau.cards.sentences.words import VERBS, Fault, Word, first, look_up, words_for

_EXCUSING = frozenset({"EXCEPT", "EXCEPTED", "UNLESS", "COLOR", "FOREIGN_COLOR"})
_OF_THE_TOWER = _EXCUSING | {
    *("ORIENTATION", "POSED", "LEVEL", "PLACE", "FLOOR", "TOUCH", "CONTACT", "RELATION", "HIGHER", "VAGUE", "BRIDGE"),
    *(
        "UNIT",
        "HUE",
        "OWN_COLOR",
        "ALIKE",
        "UNLIKE",
        "SYMMETRIC",
        "EACH_OTHER",
        "OR_MORE",
        "AS_HIGH_AS",
        "ON_EACH_OTHER",
    ),
}
_LIMITING = frozenset(
    {"NOT", "NO", "NEITHER", "ONLY", "NUMBER", "ONE", "SINGLE", "BOUND", "OR", "IF", "EVERY", "BOTH", "SEVERAL"}
)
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
            raise Fault(
                whole,
                tr("may change the meaning; say it in the sentence, or put a mere remark in curly braces"),
                formerly={words[start]: "OPEN:curly", close: "CLOSE:curly"},
            )
    if unclosed := first(words, "OPEN"):
        raise Fault(unclosed, tr("has no matching bracket"))
    return words


def _typed(words: list[Word]) -> str:
    return " ".join({word.span: word.typed for word in words}.values())


def _is_remark(content: list[Word], before: list[Word]) -> bool:
    """Whether it says nothing about the tower, or only what the sentence or a ruling says already."""
    text = _typed(content)
    kinds = {word.kind for word in content}
    strangers = " ".join(word.typed for word in content if word.kind == "UNKNOWN")
    kinds |= {word.kind for language in LANGUAGES for word in look_up(strangers, language)}
    lists = {name for language in LANGUAGES for name in vocabulary(language).lists_with(map(fold, text.split()))}
    if _restates(content, before) or _CARD_NUMBER.fullmatch(text.replace(" ", "")):
        return True
    if "limiting" in lists:
        return False
    if "indifferent" in lists:
        return not kinds & (_EXCUSING | {"NUMBER", "BOUND", "ONLY", "IF"}) and not find("NOT (?!UNKNOWN)", content)
    if "explaining" in lists and not kinds & (_EXCUSING | {"IF", "ONLY", "MODAL", "BOUND"}):
        return True
    is_chatter = "chatter" in lists and "BRICK" not in kinds
    return not kinds & _OF_THE_TOWER and (is_chatter or not kinds & _LIMITING)


def _restates(content: list[Word], before: list[Word]) -> bool:
    def meanings(words: Sequence[Word]) -> list[tuple[str, str]]:
        return [(word.kind.replace("POSED", "ORIENTATION"), word.value) for word in words]

    if not content or meanings(content) == meanings(before[-len(content) :]):
        return True
    if find("^(?:UNKNOWN|OR_MORE|OF|BOUND:at_most)* (?:NUMBER:1|NUMBER) UNIT:1 UNKNOWN* $", content):
        return any(word.value in ("1", "-1") for word in content if word.kind == "NUMBER")
    if find("ORIENTATION $", before) and find("^(?:NOT|NEITHER) (?:ORIENTATION|POSED|OR|NOR)+ $", content):
        return not first(before, "NO", "NOT") and before[-1].value not in {word.value for word in content}
    if find("^INCLUDING", content):
        return bool(first(before, "EVERY", "NO")) and not first(content, *VERBS)
    # The printed cards explain that a tie for the top counts for all.
    is_about_a_tie = find("^IF .* EVERY", content) and find("LEVEL:topmost|PLACE:topmost", before)
    demands = {each for each in meanings(content) if each[0] in ("COLOR", "ORIENTATION", "TOUCH", "NOT", "NO")}
    return bool(is_about_a_tie and find("SEVERAL|ALIKE|NUMBER:2", content)) and demands <= set(meanings(before))


def _bound_on_last_number(content: list[Word], before: list[Word]) -> list[Word] | None:
    """Turns "a red brick (exactly one)" into "exactly one red brick"."""
    bound = find("^(?:AND|BUT|NAMELY)? (BOUND|ONLY) (A|ONE|NUMBER)? STOP? $", content)
    found = bound and find("^(|.* (?!BOUND|ONLY).) (A|ONE|NUMBER) (adjective* noun?) $", before)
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
