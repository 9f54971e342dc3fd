"""List the cards."""

import click

from turmbau.base.language import tr
from turmbau.base.spelling import word
from turmbau.cards.decks import Card, built_in_decks, load_deck, reading
from turmbau.cli import options
from turmbau.cli.output import print_json, print_table


def with_reading(card: Card, indent: int, language: str | None = None) -> str:
    """Its label, and below that how it was read, unless it was typed just so."""
    read_as = reading(card, language)
    if read_as in (None, card.text):
        return card.label
    return f"{card.label}\n{' ' * indent}" + tr("Read as: {text}", text=read_as)


@click.command()
@options.deck
@click.option("--language", help="en or de. By default, each card is shown as written.")
@options.as_json
def cards(deck: str | None, language: str | None, as_json: bool) -> None:
    """List the cards of both decks, or of one."""
    records = [
        {
            "id": card.id,
            "deck": card.deck,
            "value": card.value,
            "origin": card.origin,
            "text": card.sentence(word(language)) if language else card.text,
        }
        for each in (built_in_decks() if deck is None else [load_deck(deck)])
        for card in each.cards
    ]
    if as_json:
        for record in records:
            print_json(record)
    else:
        print_table(list(records[0]), ([str(value or "") for value in record.values()] for record in records))
