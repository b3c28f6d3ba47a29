"""The tables with which a turn might end, and that are worth weighing."""

import numpy as np

from engine import HORSES
from referee.inference.hypothesis import STALLS, Hypothesis
from referee.inference.likelihood import EACH, Likelihood
from referee.inference.moves import Moves
from vision.reading import Array

FEW_CARDS = 3  # of more, the legal moves are too many to vary
MOST_VARIED = 4  # of the tables that were seen, the latest
ALTERNATIVE = 5.0  # cost up to which a space is tried for a horse, whatever the card says


def candidates(seen: Likelihood, moves: Moves, history: Hypothesis, looks: Array, timing: Array, closed: bool) -> Array:
    """What was seen, what is legal, and each of those with one horse changed. So a foul is always among them."""
    rows, before = looks - seen.first, history.spaces or STALLS
    as_seen = np.where(seen.seen[rows] < 0, before, seen.seen[rows])
    prime = timing < timing.min() + 0.5
    cards = history.card.likely if history.card else []
    few = len(cards) <= FEW_CARDS
    if not few and (seen.shows[rows[prime]].all() or not closed):
        cards = []  # the moves are there to be seen
    legal = [end for card in cards for end in moves.legal(card, before)]
    latest = as_seen[prime][-MOST_VARIED:].tolist()
    bases = np.array(list({*map(tuple, latest), *legal})) if few else np.array(latest[-1:])
    options = ((seen.cost[rows[prime]] < ALTERNATIVE) & (seen.spots[rows[prime], :, None] >= 0)).any(axis=0)
    options[EACH, bases] = options[EACH, before] = True
    horses, spaces = options.nonzero()
    varied = np.where(horses[:, None] == EACH, spaces[:, None], bases[:, None]).reshape(-1, len(HORSES))
    ends = np.vstack([varied, as_seen, [before, *legal]])
    return ends[np.unique(ends @ (moves.finish + 1) ** EACH, return_index=True)[1]]
