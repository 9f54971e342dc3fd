"""A trajectory as MP4 or GIF, from a camera that stays put."""

import io
from collections.abc import Iterator
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from turmbau.base.errors import InputError, require_between
from turmbau.base.files import require_suffix, write_atomically
from turmbau.geometry.boxes import Boxes
from turmbau.physics.trajectory import Trajectory
from turmbau.render.camera import Camera
from turmbau.render.orbit import Orbit, on_table
from turmbau.render.picture import checked_size, colours
from turmbau.render.studio import Size
from turmbau.scene.model import Table
from turmbau.scene.rotations import vector

VIDEO_SIZE = (640, 480)
SUFFIXES = (".mp4", ".gif")
_MOST_FRAMES = 20_000
_MOST_GIF_PIXELS = 10**9  # Pillow keeps every frame until the end
_GIF_TICK_MS, _GIF_LEAST_MS, _GIF_PAUSE_MS = 10, 20, 1000  # browsers slow shorter frames down
_FOLLOWED_SIZES = 1.2  # a piece may leave the picture once it is this many times the scene's size from its middle
_LEAST_SCENE_MM = 100.0

Frames = Iterator[NDArray[np.uint8]]


def save_video(
    trajectory: Trajectory,
    path: str | PathLike[str],
    *,
    camera: Camera | None = None,
    size: tuple[int, int] = VIDEO_SIZE,
    speed: float = 1.0,
) -> None:
    """Each recorded frame is a frame of the video. A `speed` below 1 is slow motion."""
    suffix, size = require_suffix(Path(path), "a video", *SUFFIXES), checked_size(size)
    require_between("speed", speed, 0.01, 10)
    count, rate = len(trajectory.times_s), trajectory.record_hz * speed
    require_between("frames a second", rate, 0.01, 1200)
    most = _MOST_FRAMES if suffix == ".mp4" else min(_MOST_FRAMES, _MOST_GIF_PIXELS // (size[0] * size[1]))
    if count > most:
        raise InputError(f"{path}: {count} frames are more than the limit of {most}; film fewer seconds")
    data, frames = io.BytesIO(), _frames(trajectory, camera, size)
    if suffix == ".mp4":
        _write_mp4(data, frames, size, rate)
    else:
        _write_gif(data, frames, count, rate)
    write_atomically(Path(path), data.getvalue())


def steady_view(trajectory: Trajectory, aspect: float) -> Orbit:
    """It shows where every piece begins, and where it goes unless that is far off."""
    arrivals = np.isfinite(trajectory.positions_mm[..., 0]).argmax(axis=0).tolist()
    firsts = [trajectory.scene(frame).piece(id) for id, frame in zip(trajectory.ids, arrivals, strict=True)]
    if not firsts:
        return Orbit().framing(trajectory.scene(0), aspect)
    corners = Boxes.of(firsts).corners.reshape(-1, 3)
    middle, size_mm = corners.mean(axis=0), max(float(np.ptp(corners, axis=0).max()), _LEAST_SCENE_MM)
    centres = trajectory.positions_mm.reshape(-1, 3)
    straight_below = np.linalg.norm(centres[:, :2] - middle[:2], axis=1) < _FOLLOWED_SIZES * size_mm
    reach_mm = max(max(piece.size_mm) for piece in firsts) / 2
    near = centres[straight_below]
    return Orbit().holding(np.vstack([corners, near - (0, 0, reach_mm), near + reach_mm]), aspect, room=1.12)


def _frames(trajectory: Trajectory, camera: Camera | None, size: Size) -> Frames:
    """The camera stands in the room, so a shaken table is seen to move."""
    steady = camera or steady_view(trajectory, size[0] / size[1]).camera_on(trajectory.scene(0).table)
    last = None
    for frame, offset_mm in enumerate(trajectory.table_offsets_mm):
        seen = (trajectory.scene(frame), on_table(steady, Table(), vector(offset_mm)))
        if seen != last:
            last, pixels = seen, colours(seen[0], size, seen[1])
        yield pixels


def _write_mp4(file: BinaryIO, frames: Frames, size: Size, rate: float) -> None:
    import av  # late, because importing it is slow

    width, height = (pixels // 2 * 2 for pixels in size)  # H.264 needs even sides
    with av.open(file, "w", format="mp4") as video:
        stream = video.add_stream("libx264", Fraction(rate).limit_denominator(1000), {"crf": "20", "preset": "fast"})
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        for pixels in frames:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels[:height, :width].copy(), format="rgb24")))
        video.mux(stream.encode())


def _write_gif(file: BinaryIO, frames: Frames, count: int, rate: float) -> None:
    """All frames share one palette, or the table would flicker."""
    step_ms = max(1000 / rate, _GIF_LEAST_MS)
    starts_ms = np.arange(int((count - 1) * 1000 / rate / step_ms + 1e-6) + 1) * step_ms
    shown = set(np.round(starts_ms * rate / 1000).astype(int).tolist())
    images = [Image.fromarray(pixels) for frame, pixels in enumerate(frames) if frame in shown]
    palette = Image.fromarray(np.vstack([np.asarray(images[0]), np.asarray(images[-1])])).quantize(
        method=Image.Quantize.MEDIANCUT, kmeans=2
    )
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    durations_ms = np.diff(np.round(starts_ms / _GIF_TICK_MS).astype(int)) * _GIF_TICK_MS
    durations = [*durations_ms.tolist(), _GIF_PAUSE_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations if rest else 0, loop=0)
