"""The card language: English and German sentences to conditions, and back (`writing`).

`reading` takes a sentence through these steps. Any may raise a `Fault`, which `nearest` turns into suggestions.
1. `words` looks its phrases up in assets/grammar, after which they belong to no language.
2. `brackets` reads or skips what stands in brackets, and `statements` cuts the rest into clauses.
3. `rewriting` resolves idioms and puts each clause into one order, mostly by `rules`.
4. `references` spells out what a clause takes from the one before, and `syntax` parses it.
5. `clauses` gives it its meaning, with `counts`, `subjects`, `predicates` and `phrases` for ever smaller parts.
"""

from turmbau.cards.sentences.reading import SentenceError, as_formerly_read, read_sentence
from turmbau.cards.sentences.words import language_of
from turmbau.cards.sentences.writing import write_sentence

__all__ = ["SentenceError", "as_formerly_read", "language_of", "read_sentence", "write_sentence"]
