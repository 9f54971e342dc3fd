"""The one judge: a scene and cards in, a report out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from turmbau.cards.conditions import Condition
from turmbau.cards.decks import Card, card
from turmbau.cards.demands import brick_rule
from turmbau.cards.meaning import Verdict, evaluate
from turmbau.geometry.facts import Facts, find_facts
from turmbau.geometry.loading import require_clear
from turmbau.physics.episode import Episode
from turmbau.physics.statics import Joint, Stability, stability
from turmbau.scene.model import Scene
from turmbau.scene.rotations import degrees_between
from turmbau.tolerances import STANDS_DEG, STANDS_MM


@dataclass(frozen=True)
class Report:
    stands: bool | None
    """None only from a static check, where just the simulation could tell."""
    tilt_margin_deg: float | None
    weakest_joint: Joint | None
    facts: Facts
    """Of `scene`."""
    cards: tuple[Verdict, ...]
    """In the order given."""
    brick_rule: Verdict | None
    """Whether it is one tower of the deck's bricks; None without a deck."""
    scene: Scene
    """Settled, or as given after a static check."""

    @property
    def ok(self) -> bool:
        verdicts = (*self.cards, *filter(None, [self.brick_rule]))
        return self.stands is True and all(verdict.holds for verdict in verdicts)


def stayed(before: Scene, after: Scene) -> bool:
    """Whether no piece has moved or turned more than a standing one may."""
    return all(
        math.dist(was.position_mm, now.position_mm) <= STANDS_MM
        and degrees_between(was.rotation, now.rotation) <= STANDS_DEG
        for was, now in zip(before.tower, after.tower, strict=True)
    )


def check(
    scene: Scene,
    cards: Iterable[str | Card | Condition] = (),
    *,
    deck: str | None = None,
    static: bool = False,
    grazing_touches: bool = False,
) -> Report:
    """Judge the pieces of a scene, left alone: its actions are not run. `static` skips the simulation."""
    named = [
        card(entry) if isinstance(entry, str) else entry for entry in ([cards] if isinstance(cards, str) else cards)
    ]
    conditions = [entry.condition if isinstance(entry, Card) else entry for entry in named]
    rule = None if deck is None else brick_rule(deck)
    require_clear(scene.tower)
    settled, found = (scene.with_actions(), stability(scene)) if static else _settle(scene)
    facts = find_facts(settled.tower, grazing_touches)
    return Report(
        stands=found.stands,
        tilt_margin_deg=found.tilt_margin_deg,
        weakest_joint=found.weakest_joint,
        facts=facts,
        cards=tuple(evaluate(condition, facts) for condition in conditions),
        brick_rule=None if rule is None else evaluate(rule, facts),
        scene=settled,
    )


def _settle(scene: Scene) -> tuple[Scene, Stability]:
    with Episode(scene) as episode:
        settled = episode.finish()
    if episode.world.at_rest and stayed(scene, settled):
        return settled, stability(settled, seen=True)
    return settled, stability(scene, seen=False)
