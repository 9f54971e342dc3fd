"""The peer for the solver: a plain CP-SAT model on the half-brick grid, with no leaning and no statics."""

import time
from itertools import combinations

from ortools.sat.python import cp_model

from turmbau.base.sizes import ASSUMED
from turmbau.cards import conditions as c
from turmbau.cards.formulas import COMPARISONS

COLORS = ("yellow", "purple", "red", "blue")
CELL_MM = 12.5
SPAN, HEIGHT = 20, 36  # cells


class GridModel:
    def __init__(self, deck: str) -> None:
        self.model = m = cp_model.CpModel()
        self.colors = [*COLORS, *COLORS] + ["grey"] * (deck == "pink")
        self.bricks = bricks = range(len(self.colors))
        self.true = m.new_constant(1)
        self.present = [m.new_bool_var("") if deck == "pink" and 4 <= i < 8 else self.true for i in bricks]
        along = [[m.new_bool_var("") for _ in range(3)] for _ in bricks]
        low = [
            [m.new_int_var(0, SPAN, ""), m.new_int_var(0, SPAN, ""), 2 * m.new_int_var(0, HEIGHT // 2, "")]
            for _ in bricks
        ]
        high = [[low[i][k] + 2 + 2 * along[i][k] for k in range(3)] for i in bricks]
        self.tops = [high[i][2] for i in bricks]
        self.touch, rests = {}, {}
        for i, j in combinations(bricks, 2):
            both = self.all([self.present[i], self.present[j]])
            overlap = [
                self.all([self.test(low[i][k] - high[j][k], "<"), self.test(low[j][k] - high[i][k], "<")])
                for k in range(3)
            ]
            m.add_bool_or([~both, *(~each for each in overlap)])
            for a, b in ((i, j), (j, i)):
                rests[a, b] = [
                    self.all([both, self.test(low[a][k] - high[b][k], "=="), overlap[k - 1], overlap[k - 2]])
                    for k in range(3)
                ]
            self.touch[i, j] = self.touch[j, i] = self.any(rests[i, j] + rests[j, i])
        self.kinds = {
            "vertical": [along[i][2] for i in bricks],
            "horizontal": [~along[i][2] for i in bricks],
            "tilted": [~self.true for _ in bricks],
            "bottom": [self.test(low[i][2], "==") for i in bricks],
        }
        self._higher = {}
        depth = [m.new_int_var(0, len(bricks), "") for _ in bricks]
        for i in bricks:
            m.add_exactly_one(along[i])
            m.add_bool_or([~self.present[i], self.kinds["bottom"][i], *(rests[i, j][2] for j in bricks if j != i)])
            if i:
                parents = [self.all([self.touch[i, j], self.test(depth[j] - depth[i], "<")]) for j in bricks if j != i]
                m.add_bool_or([~self.present[i], *parents])

    def test(self, expression, relation):
        """A literal for `expression < 0` or `expression == 0`."""
        holds = self.model.new_bool_var("")
        self.model.add(expression < 0 if relation == "<" else expression == 0).only_enforce_if(holds)
        self.model.add(expression >= 0 if relation == "<" else expression != 0).only_enforce_if(~holds)
        return holds

    def all(self, literals):
        holds = self.model.new_bool_var("")
        self.model.add_bool_and(literals).only_enforce_if(holds)
        self.model.add_bool_or([holds, *(~literal for literal in literals)])
        return holds

    def any(self, literals):
        return ~self.all([~literal for literal in literals])

    def higher(self, i, j):
        if (i, j) not in self._higher:
            self._higher[i, j] = self.test(self.tops[j] - self.tops[i], "<")
        return self._higher[i, j]

    def member(self, i, bricks):
        if bricks.colors and self.colors[i] not in bricks.colors:
            return None
        parts = [self.present[i]]
        if bricks.orientations:
            parts.append(self.any([self.kinds[name][i] for name in bricks.orientations]))
        if bricks.level == "bottom":
            parts.append(self.kinds["bottom"][i])
        elif bricks.level:
            parts += [~self.all([self.present[j], self.higher(j, i)]) for j in self.bricks if j != i]
        return self.all(parts) if len(parts) > 1 else parts[0]

    def members(self, bricks, without=None):
        return {i: member for i in self.bricks if i != without and (member := self.member(i, bricks)) is not None}

    def amount(self, amount, having, members):
        count, total = sum(self.all([having(i), member]) for i, member in members.items()), sum(members.values())
        match amount.kind:
            case "at_least":
                return ~self.test(count - amount.number, "<")
            case "at_most":
                return ~self.test(amount.number - count, "<")
            case "exactly":
                return self.test(count - amount.number, "==")
            case "every":
                return self.test(count - total, "==")
        return self.all([self.test(count - 2, "=="), self.test(total - 2, "==")])

    def has(self, i, trait):
        match trait:
            case c.Is(bricks):
                return self.members(bricks).get(i, ~self.true)
            case c.Related(relation, amount, bricks):
                related = {
                    "touches": lambda j: self.touch[i, j],
                    "higher": lambda j: self.higher(i, j),
                    "lower": lambda j: self.higher(j, i),
                }
                return self.amount(amount, related[relation], self.members(bricks, without=i))
            case c.TouchesOwnColor():
                return self.has(i, c.Related("touches", c.SOME, c.Bricks((self.colors[i],))))
            case c.TouchesColors(amount):
                colors = dict.fromkeys(self.colors, self.true)
                return self.amount(
                    amount, lambda color: self.has(i, c.Related("touches", c.SOME, c.Bricks((color,)))), colors
                )

    def require(self, condition):
        match condition:
            case c.Count(amount, bricks, trait, negated):
                holds = self.amount(
                    amount, lambda i: ~self.has(i, trait) if negated else self.has(i, trait), self.members(bricks)
                )
                self.model.add_bool_or([holds])
            case c.Total(amount, bricks):
                self.model.add_bool_or([self.amount(amount, lambda _: self.true, self.members(bricks))])
            case c.Compare(left, relation, right):
                self.model.add(
                    COMPARISONS[relation](sum(self.members(left).values()), sum(self.members(right).values()))
                )
            case c.Height("at_least"):
                mm = condition.mm(ASSUMED.brick_width_mm, ASSUMED.brick_length_mm)
                reaching = [
                    self.all([self.present[i], ~self.test(self.tops[i] - round(mm / CELL_MM), "<")])
                    for i in self.bricks
                ]
                self.model.add_bool_or(reaching)
            case _:
                raise NotImplementedError(f"the decks had no card like {condition}")


def search(hand, deck, seconds):
    """The seconds that CP-SAT takes, without building the model, and whether it found a tower."""
    grid = GridModel(deck)
    for condition in hand:
        grid.require(condition)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = seconds
    began = time.monotonic()
    status = solver.solve(grid.model)
    assert status != cp_model.MODEL_INVALID
    return time.monotonic() - began, status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
