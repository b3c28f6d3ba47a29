"""Cuts a card out of a photo where the owner has tapped its corners."""

import secrets

import cv2
import numpy as np

from derby.editions.edition import EditionError
from derby.language import N_
from derby.teach.deck.cutting import table_plane
from derby.teach.deck.proposal import CARD_LENGTH
from derby.teach.draft import Draft, DraftCard, points
from derby.teach.draft_folder import keep_picture, kept_picture
from engine import HORSES
from vision.geometry import cut, project, rectangle
from vision.reading import Array

MIN_SIDE_PX = 16  # of the photo: corners that are closer were tapped by mistake
SAME_SHAPE = 0.15  # natural log of proportions: as far as careless taps take a card from the rest of its deck


def cards_in(draft: Draft, photo: str) -> list[DraftCard]:
    return [card for card in draft.deck if card.photo == photo and card.corners]


def lies_on(card: DraftCard, photo: str, corners: Array) -> bool:
    """Whether these corners are round the same card."""
    if card.photo != photo or not card.corners:
        return False
    return cv2.pointPolygonTest(np.array(card.corners, np.float32), corners.mean(0).tolist(), False) > 0


def cut_by_hand(draft: Draft, photo: str, taps: Array) -> DraftCard:
    """The card, with no values yet, from its four corners beginning at the top left and the top right.

    Once a photo has a card, the next has its shape: its top left and bottom right corners are then enough.
    """
    picture = kept_picture(photo)
    known = [np.array(card.corners) for card in cards_in(draft, photo)]
    if len(taps) == 2 and known:
        taps = _from_diagonal(taps, known, picture.shape[1::-1])
    if len(taps) == 4 and not cv2.isContourConvex(taps.astype(np.float32)):  # the bottom was tapped as it is read
        taps = taps[[0, 1, 3, 2]]
    if len(taps) != 4 or not cv2.isContourConvex(taps.astype(np.float32)) or _sides(taps).min() < MIN_SIDE_PX:
        raise EditionError(N_("Those taps do not outline a card. Tap its corners again."))
    if any(lies_on(card, photo, taps) for card in draft.deck):
        raise EditionError(N_("That card is in the deck already."))
    if (cv2.contourArea(taps.astype(np.float32), True) < 0) != draft.mirrored:  # tapped the other way round
        taps = taps[[0, 3, 2, 1]]
    width, height = _size(draft, project(table_plane(np.array([*known, taps]), picture.shape[1::-1]), taps))
    kept = keep_picture(cut(picture, taps, (width, height)))
    key = f"{photo}-{secrets.token_hex(4)}"
    return DraftCard(
        key, kept, list(HORSES[:2]), [0, 0, 0], touched=True, photo=photo, corners=points(taps), by_hand=True
    )


def _from_diagonal(taps: Array, known: list[Array], photo_wh: tuple[int, int]) -> Array:
    """Seen from straight above, it is the known cards' rectangle, turned and scaled on to the two taps."""
    plane = table_plane(np.array(known), photo_wh)
    flat = project(plane, np.array(known))
    width, height = np.median([_width_and_height(card) for card in flat], 0)
    shape = rectangle(width, height * np.sign(cv2.contourArea(flat[-1].astype(np.float32), True))) @ (1, 1j)
    first, last = project(plane, taps) @ (1, 1j)
    corners = first + shape * (last - first) / shape[2]
    return project(np.linalg.inv(plane), np.column_stack([corners.real, corners.imag]))


def _size(draft: Draft, flat: Array) -> tuple[int, int]:
    """Of its picture: the deck's proportions if they are near its own, so that the pictures can be compared."""
    own = _width_and_height(flat)
    size = own / own.max() * CARD_LENGTH
    if draft.deck:
        usual = np.sort(kept_picture(draft.deck[0].picture).shape[:2])[:: 1 if own[0] < own[1] else -1]
        if abs(np.log(usual[0] / usual[1] * own[1] / own[0])) < SAME_SHAPE:
            size = usual
    return round(size[0]), round(size[1])


def _width_and_height(corners: Array) -> Array:
    return _sides(corners).reshape(2, 2).mean(0)


def _sides(corners: Array) -> Array:
    return np.linalg.norm(np.roll(corners, -1, 0) - corners, axis=1)
