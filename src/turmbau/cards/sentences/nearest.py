"""Finds valid conditions near words that were refused. They are only ever offered, never taken."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches

from turmbau.cards.conditions import EVERY, NO, SOME, Amount, Bricks, Compare, Condition, Count, Height, Is, Related
from turmbau.cards.sentences.selections import ANY_BRICK, BOTTOM, TOPMOST
from turmbau.cards.sentences.statements import read_words
from turmbau.cards.sentences.vocabulary import Language, fold, vocabulary
from turmbau.cards.sentences.words import Edit, Fault, Word, look_up, words_for
from turmbau.cards.sentences.writing import write_sentence

_MOST_WORDS_READ = 6000
_MOST_RESPELT = 8
_STAND_INS = (
    "TOUCH",
    "IS",
    "A",
    "BRICK",
    "FLOOR",
    "TOUCH FLOOR",
    "A BRICK",
    "ORIENTATION:vertical",
    "COLOR:red",
    "NUMBER:2",
    "BOUND:at_least NUMBER:2",
    "THAN",
    "THAN BRICK:many",
    "UNIT:1",
    "SYMMETRIC",
    "IS SYMMETRIC",
)
_RED = Bricks(("red",))
_VERTICAL, _HORIZONTAL = Bricks(orientations=("vertical",)), Bricks(orientations=("horizontal",))
_EXAMPLES: tuple[Condition, ...] = (
    Count(SOME, _RED, Related("touches", SOME, Bricks(("blue",)))),
    Count(NO, _RED, Is(BOTTOM)),
    Count(EVERY, TOPMOST, Is(_RED)),
    Count(EVERY, Bricks(("yellow",)), Is(_VERTICAL)),
    Count(Amount("at_least", 3), ANY_BRICK, Is(_HORIZONTAL)),
    Compare(_VERTICAL, "more", _HORIZONTAL),
    Height("at_least", 130),
)


def nearest(pieces: Sequence[str], words: list[Word], fault: Fault, language: Language) -> list[Condition]:
    """One condition for each reading of an ambiguous sentence, or else the one that the fewest edits reach."""
    found = [condition for edit in fault.readings if (condition := _repaired(_edited(words, edit)))]
    if not found and (condition := _repaired(look_up(_respelt(pieces, language), language))):
        found = [condition]
    if not found:
        text = fold(" ".join(pieces))[:200]
        likeness = (SequenceMatcher(None, text, fold(write_sentence(one, language))).ratio() for one in _EXAMPLES)
        found = [max(zip(likeness, _EXAMPLES, strict=True), key=lambda pair: pair[0])[1]]
    return list(dict.fromkeys(found))


def _respelt(pieces: Sequence[str], language: Language) -> list[str]:
    spellings = vocabulary(language).spellings
    strangers = [piece for piece in pieces if piece.isalpha() and fold(piece) not in spellings]
    near = {piece: get_close_matches(fold(piece), spellings, 1, 0.72) for piece in strangers[:_MOST_RESPELT]}
    return [(near.get(piece) or [piece])[0] for piece in pieces]


def _repaired(words: list[Word]) -> Condition | None:
    """Breadth first over edits at each fault. Edits that the fault itself proposes go first."""
    queue = [words]
    seen = set()
    effort = 0
    while queue and effort < _MOST_WORDS_READ:
        words = queue.pop(0)
        if (key := tuple((word.kind, word.value) for word in words)) in seen or not words:
            continue
        seen.add(key)
        effort += len(words)
        try:
            return read_words(words)
        except Fault as fault:
            proposed = [_edited(words, edit) for edit in fault.readings]
            if fault.word.kind == "UNKNOWN":
                proposed.append(_edited(words, {fault.word: ""}))
            queue[:0] = proposed
            if len(queue) * len(words) < _MOST_WORDS_READ:
                queue += _neighbours(words, fault.word)
    return None


def _edited(words: list[Word], edit: Edit) -> list[Word]:
    return [new for word in words for new in (words_for(edit[word], word.typed) if word in edit else [word])]


def _neighbours(words: list[Word], faulty: Word) -> Iterator[list[Word]]:
    # A word that was merged or renamed on its way to the grammar keeps only its spelling.
    alike = [at for at, word in enumerate(words) if word.typed == faulty.typed]
    at = words.index(faulty) if faulty in words else (alike or [0])[0]
    yield words[:at] + words[at + 1 :]
    for start, end in ((at, at), (at + 1, at + 1), (at, at + 1)):
        for stand_in in _STAND_INS:
            yield [*words[:start], *words_for(stand_in), *words[end:]]
    yield words[: max(at - 1, 0)] + words[at:]
    yield words[:at]
