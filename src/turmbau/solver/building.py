"""An order in which two hands can build a tower."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, combinations, permutations

import numpy as np

from turmbau.base.errors import InputError
from turmbau.base.tolerances import LEAST_BUILDING_MARGIN_DEG, LET_GO_MM, SUPPORT_COSINE, TOUCH_MM
from turmbau.cards.challenges import SPARE_BRICK_NEIGHBOURS
from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.geometry.facts import touching_pairs
from turmbau.geometry.orientation import tilted
from turmbau.geometry.placing import free_ways, ways_to_slide_out
from turmbau.geometry.posing import solids_of
from turmbau.judge import stayed
from turmbau.physics.episode import Episode, replay
from turmbau.physics.statics import static_verdict
from turmbau.scene.actions import Place
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, upwards
from turmbau.solver.setting import USUAL, Setting

MOST_BRICKS = 12  # that are worth a search; it keeps a set of bricks in 16 bits
_MOST_SETTLING_S = 2.0
_IN_PLACE_MM = TOUCH_MM / 2  # two bricks that are each this far off still touch, or still do not

Step = tuple[str, ...]


def building_order(
    pieces: Sequence[Piece], setting: Setting = USUAL, in_place: Sequence[str] = ()
) -> tuple[Step, ...] | None:
    """Steps of one brick, or of two where one hand holds the first until the second is on.

    Each brick has a free way in and something to rest on, and the tower stands after each step.
    """
    solids = solids_of(pieces)
    ranks = [
        (round(bottom), leans, top)
        for bottom, leans, top in zip(solids.bottoms, tilted(solids), solids.tops, strict=True)
    ]
    lowest_first = sorted(range(len(pieces)), key=ranks.__getitem__)
    resting = {
        (contact.upper, contact.lower) for contact in find_contacts(solids) if contact.normal[2] > SUPPORT_COSINE
    }

    def can_add(placed: frozenset[int], step: tuple[int, ...]) -> bool:
        for brick in step:
            if not any((brick, support) in resting for support in (FLOOR, *placed)):
                return False
            if not free_ways(pieces[brick], [pieces[index] for index in placed]):
                return False
            placed |= {brick}
        return stands(placed)

    @cache
    def stands(placed: frozenset[int]) -> bool:
        return setting.bears([pieces[index] for index in sorted(placed)], LEAST_BUILDING_MARGIN_DEG)

    @cache
    def rest_from(placed: frozenset[int]) -> tuple[Step, ...] | None:
        waiting = [index for index in lowest_first if index not in placed]
        if not waiting:
            return ()
        for step in (*combinations(waiting, 1), *permutations(waiting, 2)):
            if can_add(placed, step) and (rest := rest_from(placed | set(step))) is not None:
                return (tuple(pieces[index].id for index in step), *rest)
        return None

    return rest_from(frozenset(index for index, piece in enumerate(pieces) if piece.id in in_place))


def survives_building(scene: Scene, order: Sequence[Step], engine: str | None = None) -> bool:
    """Whether it is built in the simulation, by a hand that lets go of each brick a little too high.

    Each brick must end in its place.
    """
    built = scene.with_pieces(())
    for step in order:
        bricks = [scene.piece(id) for id in step]
        high = [brick.moved((*brick.position_mm[:2], brick.position_mm[2] + LET_GO_MM)) for brick in bricks]
        wanted = scene.with_pieces(scene.piece(piece.id) for piece in (*built.pieces, *bricks))
        if (after := _after_step(built, high, wanted, engine)) is None:
            return False
        if not all(map(is_in_place, after.pieces, wanted.pieces)):
            return False
        built = after
    return True


def is_in_place(piece: Piece, wanted: Piece) -> bool:
    """Whichever of its ends and faces is where."""
    if piece.color != wanted.color or math.dist(piece.position_mm, wanted.position_mm) > _IN_PLACE_MM:
        return False
    corners, wanted_corners = solids_of([piece, wanted]).corners
    return bool(np.linalg.norm(corners[:, None] - wanted_corners, axis=2).min(axis=1).max() <= _IN_PLACE_MM)


def stays_when_placed(tower: Sequence[Piece], piece: Piece, setting: Setting) -> bool:
    """Whether, in the simulation, it stays where it is let go, and so does the tower."""
    return _after_step(setting.scene(tower), [piece], setting.scene((*tower, piece)), setting.engine) is not None


def _after_step(built: Scene, bricks: Sequence[Piece], wanted: Scene, engine: str | None) -> Scene | None:
    def has_failed(episode: Episode) -> bool:
        return episode.undriven_s > _MOST_SETTLING_S or not stayed(wanted, episode.world.scene)

    try:
        episode = replay(built, [Place(by="Builder", piece=brick) for brick in bricks], engine=engine, until=has_failed)
    except InputError:  # the tower has shifted, and there is no room
        return None
    return None if has_failed(episode) else episode.world.scene


def loose_bricks(pieces: Sequence[Piece]) -> list[Piece]:
    """The bricks that nothing rests or leans on."""
    solids = solids_of(pieces)
    leans, needed = tilted(solids), set()
    for contact in find_contacts(solids):
        if contact.normal[2] > SUPPORT_COSINE:
            needed.add(contact.lower)
        elif leans[contact.upper] != leans[contact.lower]:
            needed.add(contact.lower if leans[contact.upper] else contact.upper)
    return [piece for index, piece in enumerate(pieces) if index not in needed]


def next_to_lift(left: Sequence[Piece], wrong: Sequence[Piece], setting: Setting) -> Piece:
    """A loose brick that is wrong; or else the loose one that is most nearly above a wrong one.

    A counterweight waits until the rest stands without it.
    """
    if len(left) > MOST_BRICKS:
        return upwards(wrong or left)[-1]
    loose, buried = loose_bricks(left), wrong or left
    tops = dict(zip(left, solids_of(left).tops, strict=True))
    in_order = sorted(
        left,
        key=lambda piece: (
            piece not in loose,
            piece not in wrong,
            min(math.dist(piece.position_mm[:2], other.position_mm[:2]) for other in buried) - tops[piece],
        ),
    )

    def can_go(piece: Piece) -> bool:
        rest = tuple(other for other in left if other is not piece)
        comes_free = piece in loose or bool(free_ways(piece, rest))
        return not rest or (comes_free and static_verdict(setting.scene(rest)) is True)

    return next(filter(can_go, in_order), in_order[0])


def spare_bricks(pieces: Sequence[Piece], setting: Setting) -> list[Piece]:
    """The floor bricks that the challenge would let one slide out, as far as that shows without a simulation.

    One that bears another does not count: it would drag that along.
    """
    solids = solids_of(pieces)
    neighbours = Counter(chain.from_iterable(touching_pairs(solids, setting.grazing_touches)))
    placed_well = [
        piece
        for index, piece in enumerate(pieces)
        if solids.bottoms[index] <= TOUCH_MM and neighbours[index] >= SPARE_BRICK_NEIGHBOURS
    ]

    def comes_out(piece: Piece) -> bool:
        rest = tuple(other for other in pieces if other is not piece)
        return bool(ways_to_slide_out(piece, rest)) and static_verdict(setting.scene(rest)) is not False

    return [
        piece for piece in (loose_bricks(pieces) if placed_well else ()) if piece in placed_well and comes_out(piece)
    ]
