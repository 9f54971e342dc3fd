"""Reads a typed sentence, or says what is wrong with it."""

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.cards.conditions import Condition
from turmbau.cards.sentences.brackets import formerly_skipped
from turmbau.cards.sentences.patterns import find
from turmbau.cards.sentences.statements import read_words
from turmbau.cards.sentences.words import Fault, edited, language_of, look_up, respelt, tidied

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
    Height(bound='over', units=130.0, unit='mm')
    """
    if len(text) > LONGEST_TEXT:
        raise SentenceError(f"a card can have at most {LONGEST_TEXT} characters, not {len(text)}")
    text = tidied(text)
    language = language_of(text)
    try:
        return read_words(look_up(text, language))
    except Fault as fault:
        from turmbau.cards.sentences.nearest import nearest  # late: a valid sentence is read quicker without it

        suggestions = tuple(sentence for sentence in nearest(text, language) if len(sentence) <= LONGEST_TEXT)
        problem = f"{_quoted(fault.word.typed)} {fault.reason}" if fault.word.typed else tr("the card says nothing")
        advice = tr(" or ").join(f"“{sentence}”" for sentence in suggestions)
        message = tr("{problem}; try {advice}", problem=problem, advice=advice) if advice else problem
        raise SentenceError(message, fault.word.typed, suggestions) from None


def as_formerly_read(stored: str, version: int) -> str:
    """A card from a deck of that version, changed to say what it was taken to mean, if it is now refused as unclear."""
    text, tried = stored, set()
    while len(text) <= LONGEST_TEXT and text not in tried:
        tried.add(text)
        language = language_of(plain := tidied(text))
        try:
            read_words(words := look_up(plain, language))
            return text
        except Fault as fault:
            edit = (version <= fault.until and fault.formerly) or formerly_skipped(words, version)
            if not edit and (found := find("AND (IT)|HUE (BUT)", words)):  # these once went on with the same subject
                edit = dict.fromkeys(found[1], "") | dict.fromkeys(found[2], "AND")
            text = respelt(plain, language, words, edited(words, edit))
    return stored


def _quoted(typed: str) -> str:
    shown = typed if typed.isprintable() else ascii(typed)[1:-1]
    return f"“{shown[:_LONGEST_QUOTE]}{'…' * (len(shown) > _LONGEST_QUOTE)}”"
