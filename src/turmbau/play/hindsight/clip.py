"""A reel as MP4 or GIF, from the viewer's camera."""

import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from PIL import Image

from turmbau.base.errors import InputError
from turmbau.base.language import marked, tr
from turmbau.base.progress import report
from turmbau.physics.statics.anatomy import Anatomy, anatomy_of
from turmbau.physics.ticks import TICK_HZ
from turmbau.play.hindsight.playback import Playback
from turmbau.play.hindsight.reel import Reel
from turmbau.render.looks import paint_of
from turmbau.render.orbit import Orbit
from turmbau.render.picture import checked_size, colours
from turmbau.render.renderer import Overlay
from turmbau.render.video.film import Film
from turmbau.render.video.gif import write_gif
from turmbau.render.video.mp4 import write_mp4
from turmbau.render.xray.explaining import explained, in_motion
from turmbau.render.xray.palette import PAINTS
from turmbau.scene.model import Scene

_FRAMES_A_SECOND = {".mp4": 30, ".gif": 25}  # a GIF counts in hundredths of a second
_LONGER_SIDE_PIXELS = {".mp4": 960, ".gif": 640}
_LEAD_IN_S, _READING_S = 0.4, 2  # of the table as it stood, and of its X-ray
_MOST_S = 300


@dataclass(frozen=True)
class Shot:
    """How the viewer sees it."""

    camera: Orbit
    aspect: float
    speed: float
    xray: bool = False


class _ReelFilm(Film):
    def __init__(self, reel: Reel, suffix: str, shot: Shot) -> None:
        self._playback, self._orbit, rate = Playback(reel), shot.camera, _FRAMES_A_SECOND[suffix]
        self._first_tick, self._ticks_a_frame = self._playback.tick, shot.speed * TICK_HZ / rate
        self._lead_in = round((_READING_S if shot.xray else _LEAD_IN_S) * rate)
        ends = (reel.frames.at(tick).pieces for tick in (0, reel.frames.last_tick))
        self.paints = sorted({paint_of(piece) for pieces in ends for piece in pieces})
        self._still: Scene | None = None
        self._anatomy: Anatomy | None = None
        if shot.xray:
            self._still, self.paints = reel.brink or reel.start, list(PAINTS)
            self._anatomy = anatomy_of(self._still)
            self._first_tick = reel.guilty.tick + 1 if reel.brink and reel.guilty else 0
        self.frames_a_second = Fraction(rate)
        self.count = self._lead_in + math.ceil((reel.frames.last_tick - self._first_tick) / self._ticks_a_frame) + 1
        half, aspect = _LONGER_SIDE_PIXELS[suffix] / 2, shot.aspect  # an MP4 has a colour for each 2 × 2 pixels
        self.size = checked_size((2 * round(half * min(aspect, 1)), 2 * round(half / max(aspect, 1))))

    def images(self, frames: Iterable[int]) -> Iterator[Image.Image]:
        last = None
        for frame in frames:
            if frame < self.count - 1:  # a GIF asks for the last one early, for its palette
                report(marked("filming"), frame, self.count)
            if (moment := max(frame - self._lead_in, 0)) != last:
                last, image = moment, self._image(moment)
            yield image

    def _image(self, moment: int) -> Image.Image:
        self._playback.seek(self._first_tick + moment * self._ticks_a_frame)
        _, scene, poses, offset_mm = self._playback.shown
        diagram = None
        if self._anatomy and self._still and not moment:
            scene, poses, diagram = self._still, None, explained(self._anatomy)
        elif self._anatomy:
            diagram = in_motion(scene, self._anatomy, poses)
        camera = self._orbit.camera_on(scene.table, offset_mm)
        return Image.fromarray(colours(scene, self.size, camera, Overlay(poses=poses, diagram=diagram)))


def encoded_clip(reel: Reel, suffix: str, shot: Shot) -> bytes:
    """From just before the guilty move. Nothing is written here, so that stopping the worker leaves no file behind."""
    film, data = _ReelFilm(reel, suffix, shot), io.BytesIO()
    if film.count > _MOST_S * film.frames_a_second:
        raise InputError(tr("a clip may last at most {seconds} s; choose a higher speed", seconds=_MOST_S))
    (write_mp4 if suffix == ".mp4" else write_gif)(film, data)
    return data.getvalue()
