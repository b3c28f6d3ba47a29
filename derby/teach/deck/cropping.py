"""Adjusting where a card is cut from its photo. Corners are shares of the present cut: (1, 1) is its bottom right."""

import cv2
import numpy as np

from derby.editions.edition import EditionError
from derby.language import N_
from derby.teach.draft import DraftCard, points
from derby.teach.draft_folder import keep_picture, kept_picture
from vision.geometry import cut, in_photo, rectangle
from vision.reading import Array, Picture

AROUND = 0.45  # of the card's short side: how much table is shown around it
MIN_CROP = 0.1  # of the present cut's area


def surroundings(card: DraftCard) -> tuple[Picture, Array]:
    """The card as it is cut, with the table around it, and that margin as shares of its width and height."""
    photo, quad, wh = _source(card)
    margin = round(AROUND * min(wh))
    return cut(kept_picture(photo), quad, wh, margin), margin / np.array(wh)


def crop(card: DraftCard, corners: Array) -> None:
    shares = corners.astype(np.float32)
    if shares.shape != (4, 2) or not cv2.isContourConvex(shares) or not cv2.contourArea(shares, True) > MIN_CROP:
        raise EditionError(N_("Put each dot on the nearest corner of the card."))
    photo, quad, wh = _source(card)
    quad = in_photo(corners * wh, quad, wh)
    card.photo, card.corners, card.picture = photo, points(quad), keep_picture(cut(kept_picture(photo), quad, wh))


def _source(card: DraftCard) -> tuple[str, Array, tuple[int, int]]:
    """A saved edition keeps no photos, so its cards can be cut only from their own pictures."""
    height, width = kept_picture(card.picture).shape[:2]
    if card.photo and len(card.corners) == 4:
        return card.photo, np.array(card.corners), (width, height)
    return card.picture, rectangle(width, height) - 0.5, (width, height)
