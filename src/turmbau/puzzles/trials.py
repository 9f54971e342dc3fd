"""Tilts, shakes and loads. Each is tried on a copy of the build, and filmed for the player."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.base.message import named, say
from turmbau.base.tolerances import TOUCH_MM
from turmbau.cards.meaning import Verdict
from turmbau.geometry.placing import let_down
from turmbau.geometry.posing import solids_of
from turmbau.judge import Report, stayed
from turmbau.physics.episode import Episode
from turmbau.physics.statics import static_verdict
from turmbau.physics.ticks import TICK_HZ
from turmbau.play.table import Frame
from turmbau.puzzles.goals import BearLoad, BearShake, BearTilt, Trial
from turmbau.scene.actions import Action, Place
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO

FILM_HZ = 30
_SETTLING_S = 3.0  # what still moves this long after the test has not borne it
_PAST_MARGIN_DEG = 1.5  # at the margin itself, a fall would take long to begin
_LOWERED_FROM_MM = 60.0
_HEADINGS_DEG = sorted(range(0, 360, 15), key=lambda heading: (heading % 180 != 0, heading % 90 != 0))


class Tried(NamedTuple):
    verdict: Verdict
    film: list[Frame]


def try_out(trial: Trial, standing: Report, engine: str | None) -> Tried:
    match trial:
        case BearTilt():
            return _tilt(trial.tilt_deg, standing, engine)
        case BearShake():
            return _run(standing.scene, trial.shakes, engine)
        case BearLoad():
            return _load(trial.piece, standing.scene, engine)


def load_on(scene: Scene, load: Piece) -> Piece:
    """Where it would come to lie."""
    ids, id = {piece.id for piece in scene.pieces}, load.id
    while id in ids:
        id += "+"
    return let_down(replace(load, id=id), scene.tower)


def _run(scene: Scene, actions: Sequence[Action], engine: str | None) -> Tried:
    film = [Frame(scene, ZERO)]
    with Episode(scene, engine=engine) as episode:
        world = episode.world
        for _ in episode.playing(enumerate(actions), until=lambda running: running.undriven_s > _SETTLING_S):
            if world.ticks % (TICK_HZ // FILM_HZ) == 0:
                film.append(Frame(world.scene, world.table_offset_mm))
        film.append(Frame(world.scene, ZERO))
        if fallen := [piece for piece in world.scene.tower if piece.id in episode.fallen]:
            why = say("in the test, {pieces} fell", pieces=named(*fallen))
            return Tried(Verdict(False, why, breaking=tuple(piece.id for piece in fallen)), film)
        return Tried(Verdict(world.at_rest, "" if world.at_rest else tr("it did not come to rest in the test")), film)


def _unmoved(start: Scene, tried: Tried) -> Tried:
    if tried.verdict.holds and not stayed(start, tried.film[-1].scene):
        return Tried(Verdict(False, tr("it gave way in the test")), tried.film)
    return tried


def _load(load: Piece, scene: Scene, engine: str | None) -> Tried:
    lying = load_on(scene, load)
    x, y, z = lying.position_mm
    on_its_way = (lying.moved((x, y, z + _LOWERED_FROM_MM * (1 - share))) for share in _eased(1.0))
    lowering = [Frame(scene.with_pieces((*scene.pieces, piece)), ZERO) for piece in on_its_way]
    if solids_of([lying]).bottoms[0] <= TOUCH_MM:
        return Tried(Verdict(False, tr("nothing is under the load")), lowering)
    verdict, film = _unmoved(lowering[-1].scene, _run(scene, [Place(by="test", piece=lying)], engine))
    return Tried(verdict, lowering + film[1:])


def _eased(seconds: float) -> list[float]:
    """From 0 to 1, for each frame."""
    return [float(share) for share in (1 - np.cos(np.linspace(0, np.pi, round(seconds * FILM_HZ)))) / 2]


def _tilted(scene: Scene, tilt_deg: float, downhill_deg: float) -> Scene:
    return replace(scene, table=scene.table.tilted_further(tilt_deg, downhill_deg))


def _tilting(scene: Scene, tilt_deg: float, downhill_deg: float) -> list[Frame]:
    return [Frame(_tilted(scene, share * tilt_deg, downhill_deg), ZERO) for share in _eased(1.0)]


def _tilt(tilt_deg: float, standing: Report, engine: str | None) -> Tried:
    """Statics decides. Only where it gives no margin does the engine, in eight headings."""
    scene, margin_deg = standing.scene, standing.tilt_margin_deg
    if margin_deg is None:
        if fall := next(_falls(scene, tilt_deg, range(0, 360, 45), engine), None):
            return fall
    elif margin_deg < tilt_deg:
        shown_deg = margin_deg + _PAST_MARGIN_DEG
        weak = (way for way in _HEADINGS_DEG if not static_verdict(_tilted(scene, shown_deg, way)))
        fall = next(_falls(scene, shown_deg, [next(weak, 0)], engine), None)
        why = tr("it gives way at {degrees:.1f}°", degrees=np.floor(10 * margin_deg).item() / 10)
        weakest = (standing.weakest_joint.piece,) if standing.weakest_joint else ()
        return Tried(Verdict(False, why, breaking=weakest), fall.film if fall else _tilting(scene, margin_deg, 0))
    around = [Frame(_tilted(scene, tilt_deg, 360 * share), ZERO) for share in _eased(2.5)]
    up = _tilting(scene, tilt_deg, 0)
    return Tried(Verdict(True, ""), up + around + up[::-1])


def _falls(scene: Scene, tilt_deg: float, headings_deg: Sequence[int], engine: str | None) -> Iterator[Tried]:
    for heading_deg in headings_deg:
        verdict, film = _unmoved(scene, _run(_tilted(scene, tilt_deg, heading_deg), (), engine))
        if not verdict.holds:
            yield Tried(verdict, _tilting(scene, tilt_deg, heading_deg) + film)
