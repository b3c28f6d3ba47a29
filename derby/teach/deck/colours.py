"""Names the horses' colours, knowing that a deck is printed in six paints."""

from itertools import combinations

import cv2
import numpy as np

from derby.teach.deck.grouping import chances, grouped
from derby.teach.deck.places import Places, colour_spread, evened
from engine import HORSES
from vision.reading import Array

HUES = np.array([(355, 8), (27, 6), (51, 7), (128, 26), (212, 15), (284, 19)])  # degrees: each colour's, and its range
LENGTH = 176  # px: a card's long side while its colours are measured
MAX_CAST = 2.2  # strongest channel over weakest: if the palest print is more coloured than this, it is not white
GREY = 0.12  # saturation below which a horse has no colour to speak of
# Differences of paint are in degrees of hue. Glare and shade change saturation and brightness, so those count little.
SATURATION_DEGREES, BRIGHTNESS_DEGREES = 25, 15  # for the whole range, and for a factor of e
SAME_PAINT = 9.0  # degrees within which horses are grouped
MIN_SPREAD = 3.0  # degrees: the least that one paint varies between cards
STRAY = 5.0  # spreads from a paint, at which a horse is as likely to be of none
SHARED_NAME = 14.0  # nats against two unlike paints' having one name
OWNERS_WORD = 30.0  # nats for each horse that the owner has named


def measure_paints(cards: Array, members: Array, places: Places) -> Array:
    """(2n, 3): the hue in degrees, saturation and brightness of each card's two horses, in white light."""
    scale = LENGTH / max(cards.shape[1:3])
    small = np.array([cv2.resize(card, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for card in cards])
    paint = cv2.resize(places.paint, small.shape[2:0:-1])
    # The light on each card shows in the print that all share, and best where that is pale.
    darkest = small[members].min(3).min(0)
    pale = np.zeros(paint.shape, bool)
    pale[4:-4:2, 4:-4:2] = True
    pale &= darkest >= np.percentile(darkest[pale], 75)
    lit = evened(small, pale)
    usual = np.median(lit[members][:, pale], 0)
    white = usual[usual.min(1) >= np.percentile(usual.min(1), 95)].mean(0) + 1
    if white.max() < MAX_CAST * white.min():
        lit *= white.mean() / white
    weights = paint * (colour_spread(lit[members]) + 1)
    ys, xs = np.indices(paint.shape)
    nearest = np.argmin([np.hypot(xs - x, ys - y) for x, y in places.horses_xy * scale], 0)
    paints = []
    for horse in (0, 2):
        own = weights * (nearest == horse)
        pixels = lit[:, own >= 0.55 * own.max()]
        # Lines, shading and the ground between the legs are duller than the paint.
        vivid = np.argsort(-np.ptp(pixels, axis=2), 1)[:, : 1 + pixels.shape[1] * 2 // 3]
        paints.append(np.median(np.take_along_axis(pixels, vivid[..., None], 1), 1))
    return cv2.cvtColor(np.stack(paints, 1).astype(np.float32) + 1, cv2.COLOR_BGR2HSV).reshape(-1, 3)


def colour_chances(paints: Array, given: dict[int, int]) -> Array:
    """(2n, 6): the chance of each colour, whose sum falls short of 1 for a horse that is like no other.

    `given` has the colours that the owner named, by index.
    """
    turn = np.radians(paints[:, 0])
    shades = np.stack(
        [
            *np.degrees([np.cos(turn), np.sin(turn)]),
            SATURATION_DEGREES * paints[:, 1],
            BRIGHTNESS_DEGREES * np.log(paints[:, 2]),
        ],
        1,
    )
    distances = np.linalg.norm(shades[:, None] - shades, axis=2)
    card = np.arange(len(shades)) // 2
    limit = SAME_PAINT
    while sum(len(group) > 1 + len(shades) // 30 for group in grouped(distances, limit)) > len(HORSES):
        limit *= 1.2
    groups = grouped(distances, limit)[: len(HORSES) + 1]
    centres = np.array([np.median(shades[group], 0) for group in groups])
    gaps = np.linalg.norm(shades[:, None] - centres, axis=2)
    spread = max(MIN_SPREAD, 1.5 * float(np.median(gaps.min(1))))

    # Every way of naming the groups is weighed: by their hues, by the owner's word, and by no two being named alike.
    off_hue = ((np.degrees(np.arctan2(centres[:, 1], centres[:, 0]))[:, None] - HUES[:, 0] + 180) % 360 - 180) / HUES[
        :, 1
    ]
    fits = -3 * np.log1p(off_hue**2 / 5) - np.log(HUES[:, 1])
    for index, colour in given.items():
        fits[:, colour] += OWNERS_WORD * np.array([index in group for group in groups])
    names = np.indices((len(HORSES),) * len(groups), np.int8).reshape(len(groups), -1)
    odds = np.take_along_axis(fits, names, axis=1).sum(axis=0)
    for one, other in combinations(range(len(groups)), 2):
        apart = min(SHARED_NAME, np.linalg.norm(centres[one] - centres[other]) / spread)
        on_one_card = np.isin(card[groups[one]], card[groups[other]]).any()
        odds -= (names[one] == names[other]) * (SHARED_NAME if on_one_card else apart)
    weights = chances(odds)
    named = np.array([np.bincount(name, weights, len(HORSES)) for name in names])

    nearness = -4 * np.log1p((np.column_stack([gaps / spread, np.full(len(gaps), STRAY)])) ** 2 / 4)
    found = chances(nearness)[:, :-1] @ named * np.where(paints[:, 1:2] < GREY, 0.5, 1)
    found[list(given)] = np.eye(len(HORSES))[list(given.values())]
    return found
