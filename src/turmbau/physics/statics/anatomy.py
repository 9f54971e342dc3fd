"""All that the X-ray shows of a scene: what presses on what, what is needed, and where it gives way."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from turmbau.physics.statics import static_verdict
from turmbau.physics.statics.collapse import remains
from turmbau.physics.statics.contact_forces import ContactForce, joint_forces
from turmbau.physics.statics.leverage import Balance, Body
from turmbau.physics.statics.structure import Structure, structures, weakest_assembly
from turmbau.physics.statics.weak_spots import WeakSpot, where_it_falls, where_it_would_fall
from turmbau.scene.model import Scene
from turmbau.scene.pieces import upwards

_MOST_BALANCES = 12  # of more structures, as in a domino run, only the weakest has its centre of mass shown
_USUAL_TRIALS = 90_000  # enough for all of 300 pieces, and a few seconds' work


@dataclass(frozen=True, eq=False)
class Anatomy:
    stands: bool | None
    """None where statics cannot tell."""
    forces: tuple[ContactForce, ...] = ()
    """One for each joint of what surely stands."""
    loose: frozenset[str] = frozenset()
    """The pieces that fall; or, where statics cannot tell, that it does not vouch for."""
    balances: tuple[Balance, ...] = ()
    """Of each structure that stands."""
    weak_spot: WeakSpot | None = None
    is_spare: Mapping[str, bool] = field(default_factory=dict)
    """By id, whether all others surely stand without that one piece."""
    untried: tuple[str, ...] = ()
    """The pieces of which that is not known yet, the likeliest first."""
    is_tilted: bool = False
    """Whether the table is already; the weak spot's tilt then comes on top of that."""

    def with_trials(self, is_spare: Mapping[str, bool]) -> "Anatomy":
        untried = tuple(id for id in self.untried if id not in is_spare)
        return replace(self, is_spare={**self.is_spare, **is_spare}, untried=untried)


@lru_cache(maxsize=1)  # further trials are of the same scene
def _structures_of(scene: Scene) -> list[Structure]:
    return structures(upwards(scene.tower), scene)


def anatomy_of(
    scene: Scene, fixtures: Collection[str] = (), seen_standing: bool = False, trials: int = _USUAL_TRIALS
) -> Anatomy:
    """`fixtures` count as pieces, but nothing is said of them. `seen_standing` turns a fall into a doubt."""
    parts = _structures_of(scene)
    standing, collapses = remains(parts)
    whole = [part for part in parts if part.surely_stands and any(piece.id not in fixtures for piece in part.pieces)]
    stands = (None if seen_standing or static_verdict(scene) is not False else False) if collapses else True
    forces = tuple(force for part in standing for force in joint_forces(part) if force.a not in fixtures)
    staying = {piece.id for part in standing for piece in part.pieces}
    if stands is False:
        surely_falling_first = sorted(collapses, key=lambda each: each[0] not in parts or each[0].can_balance)
        spot = next(filter(None, (where_it_falls(*each) for each in surely_falling_first)), None)
    else:
        spot = _weakest_spot(whole, fixtures) if stands else None
    shown = whole
    if len(whole) > _MOST_BALANCES:
        shown = [part for part in whole if spot and any(piece.id == spot.joint.piece for piece in part.pieces)]
    bodies = (Body(part, {at for at, piece in enumerate(part.pieces) if piece.id not in fixtures}) for part in shown)
    found = Anatomy(
        stands,
        forces,
        loose=frozenset(piece.id for piece in scene.tower if piece.id not in staying),
        balances=tuple(filter(None, (body.balance for body in bodies))),
        weak_spot=spot,
        is_tilted=bool(scene.table.tilt_deg),
        untried=_least_laden_first([p.id for part in whole for p in part.pieces if p.id not in fixtures], forces),
    )
    return found.with_trials(tried_without(scene, found.untried, trials)) if trials else found


def tried_without(scene: Scene, ids: Sequence[str], trials: int = _USUAL_TRIALS) -> dict[str, bool]:
    """For the first of these pieces, and as many more as `trials` allows: whether its structure stands without it.

    A trial counts as many as its structure has pieces. The forces cannot tell: a piece that bears some may leave
    that to others, and a counterweight bears none.
    """
    homes = {piece.id: (part, at) for part in _structures_of(scene) for at, piece in enumerate(part.pieces)}
    is_spare = {}
    for id in ids:
        part, place = homes[id]
        is_spare[id] = part.stands_without(place)
        if (trials := trials - len(part)) <= 0:
            break
    return is_spare


def _weakest_spot(parts: Sequence[Structure], fixtures: Collection[str]) -> WeakSpot | None:
    found = []
    for part in parts:
        path = [each for each in part.path or () if any(part.pieces[at].id not in fixtures for at in each.pieces)]
        if not (path and (weakest := weakest_assembly(path))):
            return None
        found.append((part, *weakest))
    return where_it_would_fall(*min(found, key=lambda each: each[2].tilt_deg)) if found else None


def _least_laden_first(ids: Sequence[str], forces: Iterable[ContactForce]) -> tuple[str, ...]:
    loads_n: dict[str | None, float] = {}
    for force in forces:
        loads_n[force.b] = loads_n.get(force.b, 0.0) + force.force_n[2]
    return tuple(sorted(ids, key=lambda id: loads_n.get(id, 0.0)))
