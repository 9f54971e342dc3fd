"""A trajectory as MP4 or GIF, from a camera that stays put."""

from os import PathLike
from pathlib import Path

from turmbau.base.errors import InputError, require_between
from turmbau.base.files import require_suffix, writing
from turmbau.physics.trajectory import Trajectory
from turmbau.render.camera import Camera
from turmbau.render.picture import checked_size
from turmbau.render.video.film import Film
from turmbau.render.video.gif import write_gif
from turmbau.render.video.mp4 import write_mp4

VIDEO_SIZE = (640, 480)
SUFFIXES = (".mp4", ".gif")
_MOST_FRAMES = 20_000


def save_video(
    trajectory: Trajectory,
    path: str | PathLike[str],
    *,
    camera: Camera | None = None,
    size: tuple[int, int] = VIDEO_SIZE,
    speed: float = 1.0,
    xray: bool = False,
) -> None:
    """Each recorded frame is a frame of the video. A `speed` below 1 is slow motion.

    An MP4 holds AV1, or H.264 where PyAV is installed. With `xray`, it shows why the table stands or falls whenever
    that is at rest, and may begin by holding its first frame.
    """
    suffix, (width, height) = require_suffix(Path(path), "a video", *SUFFIXES), checked_size(size)
    require_between("speed", speed, 0.01, 10)
    count = len(trajectory.times_s)
    require_between("frames a second", trajectory.record_hz * speed, 0.01, 1200)
    if count > _MOST_FRAMES:
        raise InputError(f"{path}: {count} frames are more than the limit of {_MOST_FRAMES}; film fewer seconds")
    if suffix == ".mp4":
        width, height = width // 2 * 2, height // 2 * 2  # colours are kept for blocks of 2 × 2 pixels
    write, film = write_mp4 if suffix == ".mp4" else write_gif, Film(trajectory, camera, (width, height), speed, xray)
    with writing(Path(path)) as file:
        write(film, file)
