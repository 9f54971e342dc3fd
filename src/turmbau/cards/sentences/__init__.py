"""The card language: English and German sentences to conditions, and back."""

from turmbau.cards.sentences.reading import SentenceError, read_sentence
from turmbau.cards.sentences.vocabulary import LANGUAGES, Language
from turmbau.cards.sentences.writing import write_sentence

__all__ = ["LANGUAGES", "Language", "SentenceError", "read_sentence", "write_sentence"]
