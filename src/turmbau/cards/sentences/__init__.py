"""The card language: English and German sentences to conditions, and back."""

from turmbau.cards.sentences.reading import SentenceError, as_formerly_read, read_sentence
from turmbau.cards.sentences.words import language_of
from turmbau.cards.sentences.writing import write_sentence

__all__ = ["SentenceError", "as_formerly_read", "language_of", "read_sentence", "write_sentence"]
