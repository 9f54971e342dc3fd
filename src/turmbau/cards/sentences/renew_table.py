"""Stores the table of the grammar as it now is. Usage: python -m turmbau.cards.sentences.renew_table"""

from turmbau.base.files import read_text
from turmbau.cards.sentences.parse_table import GRAMMAR, STORED_TABLE, store_table

if __name__ == "__main__":
    store_table(STORED_TABLE, read_text(GRAMMAR))
