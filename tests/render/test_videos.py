"""Videos, as FFmpeg and Pillow read them."""

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import turmbau
from turmbau import Camera, InputError, Push, Scene, block
from turmbau.scene import samples

SMALL = (32, 32)


@pytest.fixture(params=["av01", "avc1"])
def codec(request, monkeypatch):
    if request.param == "av01":
        monkeypatch.setattr("turmbau.render.video.mp4.find_spec", lambda name: None)
    return request.param


def still(seconds, record_hz):
    return turmbau.simulate(samples.column(1), seconds, record_hz=record_hz).trajectory


def frames_of(path):
    with av.open(path) as video:
        return [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]


def durations_ms(path):
    with Image.open(path) as gif:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]


@pytest.mark.slow
def test_a_video_has_every_frame_and_a_camera_that_stays_put(tmp_path, codec):
    scene = samples.column(3).with_actions(Push(by="Ada", target="d3", velocity_mm_s=(500, 0, 0)))
    trajectory = turmbau.simulate(scene, 0.4).trajectory
    turmbau.save_video(trajectory, tmp_path / "fall.mp4", size=(161, 120), speed=0.5)
    turmbau.save_video(trajectory, tmp_path / "fall.gif", size=(160, 120))
    with av.open(tmp_path / "fall.mp4") as video:
        stream = video.streams.video[0]
        assert (stream.average_rate, stream.codec_tag, stream.pix_fmt) == (15, codec, "yuv420p")
    film, gif = frames_of(tmp_path / "fall.mp4"), frames_of(tmp_path / "fall.gif")
    assert len(film) == 13 and film[0].shape == (120, 160, 3)
    for frames in (film, gif):
        assert 0.002 < (np.abs(frames[-1] - frames[0]).max(axis=2) > 40).mean() < 0.05
    assert (np.abs(film[-1] - gif[-1]).max(axis=2) > 40).mean() < 0.002


def test_an_mp4_says_what_its_colours_mean(tmp_path, codec):
    paints = ["#ff0000", "#00ff00", "#0000ff", "#101010", "#ffffff"]
    scene = Scene([block(paint, (40, 20, 100), 9, (40 * n - 80, 0, 50), color=paint) for n, paint in enumerate(paints)])
    camera, size = Camera((0, -300, 50), (0, 0, 50), 30), (128, 96)
    turmbau.save_video(turmbau.simulate(scene, 0).trajectory, tmp_path / "wall.mp4", camera=camera, size=size)
    with av.open(tmp_path / "wall.mp4") as video:
        [frame], tags = video.decode(video=0), video.streams.video[0].codec_context
        assert (tags.color_primaries, tags.color_trc, tags.color_range) == (1, 13, 1)  # sRGB, from 16 to 235
        red_share, blue_share = {1: (0.2126, 0.0722), 6: (0.299, 0.114)}[tags.colorspace]
    planes = frame.to_ndarray(format="yuv444p").astype(float)
    luma, (to_blue, to_red) = (planes[0] - 16) / 219, (planes[1:] - 128) / 112
    red, blue = luma + (1 - red_share) * to_red, luma + (1 - blue_share) * to_blue
    green = (luma - red_share * red - blue_share * blue) / (1 - red_share - blue_share)
    drawn = turmbau.draw(scene, camera, size, smooth=True)
    errors = 255 * np.dstack([red, green, blue]) - drawn.rgb
    for number in range(len(paints)):
        assert np.abs(np.median(errors[drawn.mask == number + 1], axis=0)).max() < 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seconds", "record_hz", "speed"), [(0, 30, 1), (1, 1, 0.01), (3, 7, 0.0123), (2, 120, 10), (16, 30, 1)]
)
def test_an_mp4_lasts_as_long_as_its_frames(tmp_path, codec, seconds, record_hz, speed):
    turmbau.save_video(still(seconds, record_hz), tmp_path / "still.mp4", size=SMALL, speed=speed)
    with av.open(tmp_path / "still.mp4") as video:
        times_s = [frame.time for frame in video.decode(video=0)]
        assert times_s == pytest.approx(np.arange(seconds * record_hz + 1) / record_hz / speed, rel=1e-4)
        assert video.duration / av.time_base == pytest.approx((seconds + 1 / record_hz) / speed, rel=1e-4, abs=1e-3)
        video.seek(video.duration)
        assert times_s[-1] in [frame.time for frame in video.decode(video=0)][:250]


@pytest.mark.parametrize(
    ("seconds", "record_hz", "speed"), [(0, 30, 1), (7, 30, 0.01), (30, 1, 0.01), (2, 120, 10), (1, 7, 0.37)]
)
def test_a_still_gif_lasts_its_time_and_a_pause(tmp_path, seconds, record_hz, speed):
    turmbau.save_video(still(seconds, record_hz), tmp_path / "still.gif", size=SMALL, speed=speed)
    assert sum(durations_ms(tmp_path / "still.gif")) == pytest.approx(1000 * seconds / speed + 1000, abs=5)


@pytest.mark.parametrize("speed", [0.01, 0.39, 0.42, 1, 7, 10])
def test_a_gif_keeps_time_and_ends_on_the_last_frame(tmp_path, speed):
    trajectory = turmbau.simulate(Scene([turmbau.die("d", (0, 0, 60))]), 0.1, record_hz=120).trajectory
    camera = Camera((0, -150, 35), (0, 0, 35))
    turmbau.save_video(trajectory, tmp_path / "drop.gif", camera=camera, size=SMALL, speed=speed)
    durations = durations_ms(tmp_path / "drop.gif")
    assert min(durations) >= 20 and sum(durations) == pytest.approx(100 / speed + 1000, abs=5)
    last = turmbau.draw(trajectory.scene(-1), camera, SMALL, smooth=True).rgb
    assert np.abs(frames_of(tmp_path / "drop.gif")[-1] - last).max() < 25


def test_a_small_piece_that_comes_late_keeps_its_colour_in_a_gif(tmp_path):
    chip = block("chip", (6, 6, 6), 1, (0, -90, 3), color="#00e0c0")
    scene = samples.buttressed_tower().with_actions(
        turmbau.Place(by="Ada", piece=chip, at_s=0.1), turmbau.Remove(by="Ada", target="chip", at_s=0.2)
    )
    trajectory, camera = turmbau.simulate(scene, 4).trajectory, Camera((0, -500, 200), (0, 0, 80))
    turmbau.save_video(trajectory, tmp_path / "chip.gif", camera=camera, size=(320, 240))
    drawn = turmbau.draw(trajectory.scene(4), camera, (320, 240), smooth=True)
    errors = np.abs(frames_of(tmp_path / "chip.gif")[1] - drawn.rgb)[drawn.mask == len(scene.pieces) + 1]
    assert np.median(errors, axis=0).max() < 20


def test_an_empty_table_can_be_filmed(tmp_path):
    turmbau.save_video(turmbau.simulate(Scene(), 0.1).trajectory, tmp_path / "empty.gif", size=SMALL)
    assert durations_ms(tmp_path / "empty.gif") == [1100]


def test_a_bad_camera_is_named_and_the_old_file_stays(tmp_path):
    (tmp_path / "old.gif").write_text("old")
    with pytest.raises(InputError, match="must be a Camera"):
        turmbau.save_video(still(0, 30), tmp_path / "old.gif", camera=(0, 0, 500))
    assert (tmp_path / "old.gif").read_text() == "old"


@pytest.mark.slow
def test_a_video_stays_on_the_building_when_a_ball_rolls_far_away(tmp_path):
    rolling = turmbau.ball("ball", 10, 5, (0, 0, 10)).moved((0, 60, 10), velocity_mm_s=(3000, 0, 0))
    resting = turmbau.ball("resting", 10, 5, (-9000, 0, 10))
    scene = Scene([block("tower", (40, 40, 120), 90, (0, 0, 60), color=(0, 0, 255)), rolling, resting])
    result = turmbau.simulate(scene, 5, record_hz=1)
    turmbau.save_video(result.trajectory, tmp_path / "roll.gif", size=(64, 64))
    last = frames_of(tmp_path / "roll.gif")[-1]
    assert result.scene.pieces[1].position_mm[0] > 9000 and (last[..., 2] > last[..., 0] + 50).mean() > 0.08
