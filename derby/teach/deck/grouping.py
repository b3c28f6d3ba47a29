"""Sorts things into groups of look-alikes."""

import numpy as np

from vision.reading import Array


def grouped(distances: Array, limit: float) -> list[list[int]]:
    """Average-linkage clusters that lie more than `limit` apart, the largest first."""
    groups, gaps = [[index] for index in range(len(distances))], distances.astype(float)
    np.fill_diagonal(gaps, np.inf)
    while gaps.min() <= limit:
        one, other = divmod(int(gaps.argmin()), len(gaps))
        gaps[one] = gaps[:, one] = np.average(gaps[[one, other]], 0, [len(groups[one]), len(groups[other])])
        gaps[other] = gaps[:, other] = np.inf
        groups[one], groups[other] = groups[one] + groups[other], []
    return sorted(filter(None, groups), key=len, reverse=True)


def chances(log_odds: Array) -> Array:
    """Along the last axis, scaled to sum to 1."""
    return np.exp(log_odds - np.logaddexp.reduce(log_odds, -1, keepdims=True))
