import numpy as np


def rays(picture):
    """From the matrices alone: for each pixel, the step on the table that one millimetre of depth makes."""
    rows, columns = np.indices(picture.mask.shape) + 0.5
    pixels = np.stack([columns, rows, np.ones_like(rows)], axis=-1)
    return pixels @ np.linalg.inv(picture.intrinsics).T @ picture.extrinsics[:3, :3]
