"""Connected groups."""

from collections.abc import Iterable


def components(count: int, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The groups of 0 … count − 1 that the links join, each sorted, in order of their first member."""
    # Not scipy's connected_components: for eight pieces it takes 500 µs against 5 µs.
    leaders = list(range(count))

    def leader(member: int) -> int:
        while leaders[member] != member:
            leaders[member] = leaders[leaders[member]]
            member = leaders[member]
        return member

    for a, b in links:
        leaders[leader(a)] = leader(b)
    groups: dict[int, list[int]] = {}
    for member in range(count):
        groups.setdefault(leader(member), []).append(member)
    return list(groups.values())
