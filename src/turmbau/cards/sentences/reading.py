"""Reads a typed sentence, or says what is wrong with it."""

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.cards.conditions import Condition
from turmbau.cards.sentences.statements import read_words
from turmbau.cards.sentences.words import Fault, language_of, look_up, split_text
from turmbau.cards.sentences.writing import write_sentence

LONGEST_TEXT = 2000
_LONGEST_QUOTE = 40


class SentenceError(InputError):
    """`word` is the word at fault as typed, or empty if the text as a whole is. Each of `suggestions` is valid."""

    def __init__(self, message: str, word: str = "", suggestions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.word, self.suggestions = word, suggestions


def read_sentence(text: str) -> Condition:
    """The condition that an English or German sentence states.

    >>> read_sentence("Der Turm ist höher als 13 cm.")
    Height(bound='over', mm=130.0)
    """
    if len(text) > LONGEST_TEXT:
        raise SentenceError(f"a card can have at most {LONGEST_TEXT} characters, not {len(text)}")
    pieces = split_text(text)
    language = language_of(pieces)
    words = look_up(pieces, language)
    try:
        return read_words(words)
    except Fault as fault:
        from turmbau.cards.sentences.nearest import nearest  # late: a valid sentence is read quicker without it

        written = (write_sentence(condition, language) for condition in nearest(pieces, words, fault, language))
        suggestions = tuple(sentence for sentence in written if len(sentence) <= LONGEST_TEXT)
        problem = f"{_quoted(fault.word.typed)} {fault.reason}" if fault.word.typed else tr("the card says nothing")
        advice = tr(" or ").join(f"“{sentence}”" for sentence in suggestions)
        raise SentenceError(
            tr("{problem}; try {advice}", problem=problem, advice=advice) if advice else problem,
            fault.word.typed,
            suggestions,
        ) from None


def _quoted(typed: str) -> str:
    shown = typed if typed.isprintable() else ascii(typed)[1:-1]
    return f"“{shown[:_LONGEST_QUOTE]}{'…' * (len(shown) > _LONGEST_QUOTE)}”"
