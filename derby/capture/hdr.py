"""Brings a phone's HDR video down to ordinary colours, by ITU-R BT.2100 and BT.2408."""

from functools import cache

import cv2
import numpy as np

from vision.reading import Array, Picture

PQ, HLG = TRANSFERS = 16, 18  # H.273's numbers. iPhones record HLG; some Android phones PQ
PQ_WHITE_NITS, HLG_WHITE_LIGHT = 203, 0.265  # white paper
HLG_GAMMA = 1.2  # a screen applies it to brightness alone
KNEE = 0.7  # of paper white. Brighter light is squeezed, not clipped, so that a well-lit card keeps its print
WHITE_LEVEL = 8192  # paper white in 16-bit linear light, which leaves three stops above it
BT2020_TO_BT709 = np.array([[1.1187, -0.1006, -0.0181], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5877, 1.6605]])  # BGR
_HLG_GAINS = (255 * np.linspace(0, 1, 256) ** (HLG_GAMMA - 1)).round().astype(np.uint8)


def to_sdr(signal: Picture, transfer: int) -> Picture:
    image = cv2.LUT(cv2.transform(cv2.LUT(signal, _light(transfer)), BT2020_TO_BT709), _levels())
    if transfer == HLG:
        gain = cv2.LUT(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), _HLG_GAINS)
        cv2.multiply(image, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), image, scale=1 / 255)
    return image


@cache
def _light(transfer: int) -> Array:
    """The linear light of each 8-bit signal."""
    signal = np.linspace(0, 1, 256)
    if transfer == HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        light = scene / HLG_WHITE_LIGHT
    else:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
        light = nits / PQ_WHITE_NITS
    return np.minimum(light * WHITE_LEVEL, 65535).round().astype(np.uint16)


@cache
def _levels() -> Array:
    """The 8-bit level that shows each linear light."""
    light = np.arange(65536) / WHITE_LEVEL
    over = np.maximum(light - KNEE, 0)
    squeezed = np.minimum(light, KNEE) + over / (1 + over / (1 - KNEE))
    return (255 * squeezed ** (1 / 2.4)).round().astype(np.uint8)
