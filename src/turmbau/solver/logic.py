"""Boolean formulas and counting, on top of a SAT solver. A literal is an int; its negation is minus it."""

from collections.abc import Iterable, Sequence

from pysat.solvers import Solver

TRUE = 1
FALSE = -1
_MOST_CONFLICTS = 60_000  # about a second; an open question is never taken for a proof
_CONFLICTS_A_STRETCH = 10_000


class Logic:
    def __init__(self) -> None:
        self._solver = Solver(name="glucose4")
        self._newest = TRUE
        self._gates: dict[frozenset[int], int] = {}
        self._tallies: dict[tuple[int, ...], list[int]] = {(): [TRUE]}
        self.require(TRUE)

    def close(self) -> None:
        self._solver.delete()

    def variable(self) -> int:
        self._newest += 1
        return self._newest

    def require(self, *any_of: int) -> None:
        self._solver.add_clause(any_of)

    def all_of(self, literals: Iterable[int]) -> int:
        parts = frozenset(literals) - {TRUE}
        if FALSE in parts:
            return FALSE
        if len(parts) <= 1:
            return next(iter(parts), TRUE)
        if parts not in self._gates:
            gate = self._gates[parts] = self.variable()
            self.require(gate, *(-part for part in parts))
            for part in parts:
                self.require(-gate, part)
        return self._gates[parts]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def at_least(self, number: int, literals: Sequence[int]) -> int:
        if number == 1:
            return self.any_of(literals)
        tally = self._tally(tuple(literal for literal in literals if literal != FALSE))
        return tally[number] if number < len(tally) else FALSE

    def more(self, lefts: Sequence[int], rights: Sequence[int]) -> int:
        numbers = range(1, len(lefts) + 1)
        return self.any_of(self.all_of([self.at_least(k, lefts), -self.at_least(k, rights)]) for k in numbers)

    def _tally(self, literals: tuple[int, ...]) -> list[int]:
        """For each k, whether at least k of the literals are true."""
        if literals not in self._tallies:
            before = [*self._tally(literals[:-1]), FALSE]
            more = (self.any_of([before[k], self.all_of([before[k - 1], literals[-1]])]) for k in range(1, len(before)))
            self._tallies[literals] = [TRUE, *more]
        return self._tallies[literals]

    def refutes(self, assumed: Sequence[int]) -> bool:
        """PySAT's own way with Ctrl-C works only once. So it is left out, and Python gets a turn between stretches."""
        for _ in range(_MOST_CONFLICTS // _CONFLICTS_A_STRETCH):
            self._solver.conf_budget(_CONFLICTS_A_STRETCH)
            answer = self._solver.solve_limited(assumptions=list(assumed), expect_interrupt=True)
            if answer is not None:
                return not answer
        return False
