"""A film as H.264 in an MP4. It takes PyAV, which is an extra because its encoder is under the GPL."""

import io
from typing import BinaryIO

import numpy as np

from turmbau.render.video.film import Film

# A player that is not told what the colours mean guesses it from the picture's size.
_COLOURS = {"color_primaries": "bt709", "color_trc": "iec61966-2-1", "colorspace": "bt709", "color_range": "tv"}
_QUALITY = {"crf": "20", "preset": "fast"}


def write_h264(film: Film, file: BinaryIO) -> None:
    import av

    data = io.BytesIO()  # PyAV seeks back, which a pipe cannot
    with av.open(data, "w", format="mp4") as video:
        stream = video.add_stream("libx264", film.frames_a_second, _QUALITY | _COLOURS)
        (stream.width, stream.height), stream.pix_fmt = film.size, "yuv420p"
        for image in film.images(range(film.count)):
            frame = av.VideoFrame.from_ndarray(np.asarray(image), format="rgb24")
            video.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")))
        video.mux(stream.encode())
    file.write(data.getbuffer())
