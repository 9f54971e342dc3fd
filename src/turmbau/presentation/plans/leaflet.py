"""A plan as one HTML page that needs no other file."""

from collections.abc import Sequence
from pathlib import Path

from turmbau.base.files import require_suffix, write_atomically
from turmbau.base.language import language, tr
from turmbau.base.resources import asset
from turmbau.cards.decks import Card
from turmbau.presentation.plans.plan import Plan


def require_leaflet_name(path: Path) -> None:
    require_suffix(path, "a plan", ".html", ".htm")


def save_leaflet(plan: Plan, cards: Sequence[Card], path: Path) -> None:
    import jinja2  # late: `solve` starts quicker without it

    require_leaflet_name(path)
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(asset("plan.html").read_text("utf-8"))
    words = {"title": tr("Building plan"), "cards": tr("The tower meets these cards")}
    steps = zip(plan.instructions, plan.drawings, strict=True)
    page = template.render(
        language=language(), words=words, plan=plan, steps=steps, cards=[card.label for card in cards]
    )
    write_atomically(path, page.encode())
