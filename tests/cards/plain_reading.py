"""Each form of a card, read directly and slowly. It shares no code with the formulas, so it can be their oracle."""

from collections import Counter
from itertools import combinations

from turmbau.cards import conditions as c

TIE_MM = 1.000001


def fits(amount, flags):
    flags = list(flags)
    return {
        "at_least": sum(flags) >= amount.number,
        "at_most": sum(flags) <= amount.number,
        "exactly": sum(flags) == amount.number,
        "every": all(flags),
        "both": flags == [True, True],
    }[amount.kind]


class Reader:
    def __init__(self, facts):
        self.facts, self.bricks = facts, list(facts.pieces.values())

    def holds(self, condition):
        match condition:
            case c.Count(amount, bricks, trait, negated):
                return fits(amount, (self.has(brick, trait) != negated for brick in self.those(bricks)))
            case c.Total(amount, bricks):
                return fits(amount, [True] * len(self.those(bricks)))
            case c.Compare(left, relation, right, times):
                lead = len(self.those(left)) - times * len(self.those(right))
                return {
                    "more": lead > 0,
                    "fewer": lead < 0,
                    "as_many": lead == 0,
                    "at_least_as_many": lead >= 0,
                    "at_most_as_many": lead <= 0,
                }[relation]
            case c.PerColor(colors, amount, bricks, excepted):
                chosen, present = self.those(bricks), {brick.color for brick in self.bricks} - set(excepted)
                flags = ([brick in chosen for brick in self.bricks if brick.color == color] for color in present)
                return fits(colors, (fits(amount, each) for each in flags))
            case c.Height(bound, units, unit):
                width, length = self.facts.brick_mm
                excess = self.facts.height_mm - units * {"mm": 1, "vertical": length, "horizontal": width}[unit]
                return {
                    "at_least": excess >= -TIE_MM,
                    "at_most": excess <= TIE_MM,
                    "exactly": abs(excess) <= TIE_MM,
                    "over": excess > 1e-6,
                    "under": excess < -1e-6,
                }[bound]
            case c.Symmetric():
                return self.facts.symmetric
            case c.OneTower():
                return self.facts.connected
            case c.AllOf(parts):
                return all(map(self.holds, parts))
            case c.AnyOf(parts):
                return any(map(self.holds, parts))
            case c.Not(part):
                return not self.holds(part)
        raise NotImplementedError(condition)

    def those(self, bricks):
        return [
            brick
            for brick in self.bricks
            if (not bricks.colors or brick.color in bricks.colors)
            and (not bricks.orientations or brick.orientation in bricks.orientations)
            and (bricks.level != "bottom" or brick.on_floor)
            and (bricks.level != "topmost" or brick.topmost)
            and (not bricks.that or self.has(brick, bricks.that))
        ]

    def has(self, brick, trait):
        others = [other for other in self.bricks if other is not brick]
        match trait:
            case c.Is(bricks):
                return brick in self.those(bricks)
            case c.Related(relation, amount, bricks):
                chosen = [other for other in self.those(bricks) if other is not brick]
                return fits(amount, (self.relates(brick, relation, other) for other in chosen))
            case c.TouchesOwnColor(how):
                return any(self.relates(brick, how, other) and other.color == brick.color for other in others)
            case c.TouchesColors(amount, how, besides_own):
                met = Counter(other.color for other in others if self.relates(brick, how, other))
                colors = {other.color for other in others if not (besides_own and other.color == brick.color)}
                return fits(amount, (met[color] > 0 for color in colors))
            case c.Bridges(bricks):
                piers = [other for other in self.those(bricks) if self.relates(brick, "rests_on", other)]
                return any(not self.relates(one, "touches", other) for one, other in combinations(piers, 2))
            case c.Lacks(lacked):
                return not self.has(brick, lacked)
            case c.HasAll(traits):
                return all(self.has(brick, each) for each in traits)
            case c.HasAny(traits):
                return any(self.has(brick, each) for each in traits)
        raise NotImplementedError(trait)

    def relates(self, brick, relation, other):
        return {
            "touches": other.id in brick.touches,
            "rests_on": other.id in self.facts.supports[brick.id],
            "carries": brick.id in self.facts.supports[other.id],
            "higher": brick.top_mm > other.top_mm + TIE_MM,
            "lower": brick.top_mm < other.top_mm - TIE_MM,
            "level": abs(brick.top_mm - other.top_mm) <= TIE_MM,
            "same_color": brick.color == other.color,
        }[relation]
