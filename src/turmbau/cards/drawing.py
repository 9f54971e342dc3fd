"""These now live in `decks.py`."""

from turmbau.cards.decks import draw_cards as draw_cards
from turmbau.cards.decks import mixes_for as mixes_for
