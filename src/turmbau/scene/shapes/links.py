"""Groups of corners or triangles that hang together."""

import numpy as np

from turmbau.base.arrays import Ints


def linked_groups(count: int, first: Ints, second: Ints) -> Ints:
    """For each of so many things, the number of the group into which these links join it."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1], dtype=np.intp)
