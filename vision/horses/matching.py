"""Pairs pieces with horses, each at most once."""

import numpy as np

from vision.reading import COLOURS, Array

_SETS = np.arange(1 << len(COLOURS))  # every set of horses, as bits
_BITS = 1 << np.arange(len(COLOURS))[:, None]
_HAS, _WITHOUT = (_SETS & _BITS) > 0, _SETS & ~_BITS  # by horse and set


def match_chances(odds: Array) -> Array:
    """By piece and horse, the chance of the pair, over all pairings. `odds` are of each pair against its not being."""

    def joined(ways: Array, piece: Array) -> Array:
        return ways + piece @ (ways[_WITHOUT] * _HAS)

    # For each set of horses, the weight of the pairings in which the earlier pieces take just those,
    # and of those in which the later pieces take no others.
    earlier, later = [(_SETS == 0) * 1.0], [np.ones(len(_SETS))]
    for first, last in zip(odds, odds[::-1], strict=True):
        earlier.append(joined(earlier[-1], first))
        later.append(joined(later[-1], last))
    rest = [(before[_WITHOUT] * _HAS) @ after[::-1] for before, after in zip(earlier, later[-2::-1], strict=False)]
    return odds * np.reshape(rest, odds.shape) / earlier[-1].sum()
