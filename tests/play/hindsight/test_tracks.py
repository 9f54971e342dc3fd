import numpy as np
import pytest
from filming import keys_of

from turmbau.play.hindsight.tracks import FINEST_MM, ROTATION_STEP, STEP_MM, tracks_of

RADIUS_MM = 30


def tumbling(frames, pieces):
    """Every other piece lies still. The quaternions' signs are drawn by lot."""
    rng, ticks = np.random.default_rng(1), 2 * np.arange(frames)
    speeds = rng.normal(size=(pieces, 7)) * (np.arange(pieces) % 2)[:, None]
    poses = np.sin(ticks[:, None, None] * speeds / 60 + rng.normal(size=(pieces, 7))) * [*[80] * 3, *[1] * 4]
    poses[..., 3:] /= np.linalg.norm(poses[..., 3:], axis=2, keepdims=True) * rng.choice([-1, 1], (frames, pieces, 1))
    return ticks, poses.astype(np.float32)


@pytest.mark.parametrize("most_keys", [100, 10_000])
def test_no_corner_strays_farther_than_is_said_and_the_keys_keep_to_their_number(most_keys):
    ticks, poses = tumbling(150, 8)
    poses[:20, 1] = poses[100:, 3] = np.nan
    tracks, straying_mm = tracks_of(ticks, poses, np.full(8, RADIUS_MM), most_keys)
    every = [keys_of(track, (1, STEP_MM, ROTATION_STEP)) for track in tracks]
    assert sum(len(keys) - 2 for keys in every) <= most_keys and (straying_mm == FINEST_MM) == (most_keys > 1000)
    assert [len(keys) for keys in every[::2]] == [2] * 4 and (every[1][0, 0], every[3][-1, 0]) == (40, 198)
    for piece, keys in enumerate(every):
        played = np.column_stack([np.interp(ticks, keys[:, 0], part) for part in keys[:, 1:].T])
        turns, true = played[:, 3:] / np.linalg.norm(played[:, 3:], axis=1, keepdims=True), poses[:, piece]
        turned = np.minimum(*(np.linalg.norm(turns + sign * true[:, 3:], axis=1) for sign in (-1, 1)))
        off_mm = np.linalg.norm(played[:, :3] - true[:, :3], axis=1) + 2 * RADIUS_MM * turned
        assert np.nanmax(off_mm) < straying_mm + 2 * STEP_MM
