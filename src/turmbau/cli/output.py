"""Printing. Users' text is never read as markup."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

import typer

DOES_NOT_HOLD = 1
BAD_INPUT = 2

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]
Cards = Annotated[list[str] | None, typer.Option(help="A card's id or its sentence. Repeat it for more cards.")]
DeckName = Annotated[str | None, typer.Option(help="green, pink, or a deck file.")]
ChallengeNumber = Annotated[int | None, typer.Option(help="1–14: also ask for that challenge's geometric demand.")]


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def complain(error: Exception) -> None:
    print(f"turmbau: {error}", file=sys.stderr)


def mark(holds: bool | None) -> str:
    sign, color = {True: ("✓", "green"), False: ("✗", "red"), None: ("?", "yellow")}[holds]
    return typer.style(sign, fg=color, bold=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*headings, box=None, padding=(0, 0, 0, 2))
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
