"""Settles the numbers, knowing that within a deck the same number always looks the same."""

import cv2
import numpy as np

from editions.teach.reader import Readings
from vision.reading import Array

PATCH = 44  # px of a strip, around the number
SLACK = 3  # px by which two prints of one number may be out of line
LOOKALIKES = 6  # the most that vote on a number


def step_chances(readings: list[Readings]) -> Array:
    """(n, 3, 13): the chance of each number, from several readings of the same cards."""
    heard = np.mean([reading.steps for reading in readings], 0).reshape(-1, 13)
    return np.exp(heard - np.logaddexp.reduce(heard, -1, keepdims=True)).reshape(-1, 3, 13)
