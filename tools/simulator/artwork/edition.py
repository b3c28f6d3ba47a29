"""Whole editions: as printed, and as an owner's photos show them."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from derby.editions.edition import Edition, Track
from tools.simulator.artwork.cards import draw_card, random_card_style, random_deck
from tools.simulator.artwork.courses import SHAPES
from tools.simulator.artwork.ink import hsv
from tools.simulator.artwork.tracks import random_theme, random_track
from vision.geometry import corners_of, homography, project
from vision.reading import Array, Picture


def random_edition(
    seed: int,
    *,
    values: tuple[int, int] = (1, 5),
    ranking: bool = True,
    shape: str | None = None,
    spaces: int | None = None,
    surface: str | None = None,
    numbers: str | None = None,
    portrait: bool | None = None,
    tracks: int = 2,
) -> Edition:
    """A clean print of 30 cards and up to two tracks. Options left at None are drawn from the seed."""
    theme_rng, deck_rng, *track_rngs = np.random.default_rng(seed).spawn(4)
    theme = random_theme(theme_rng)
    shapes = [SHAPES[index] for index in theme_rng.permutation(len(SHAPES))]
    if shape:
        shapes = [shape, *(other for other in shapes if other != shape)]
    sides = tuple(
        random_track(
            track_rngs[side],
            "ab"[side],
            theme=theme,
            shape=shapes[side],
            spaces=spaces,
            surface=surface,
            ranking=ranking,
        )
        for side in range(tracks)
    )
    style = random_card_style(deck_rng, theme, numbers, portrait)
    cards = random_deck(deck_rng, values)
    return Edition(f"random-{seed}", sides, cards, {str(card.id): draw_card(card, style, deck_rng) for card in cards})


def as_photographed(edition: Edition, seed: int) -> Edition:
    """The edition as taught from photos: other light and colour cast, soft focus, edges a little off, JPEG."""
    rng = np.random.default_rng([seed, 1])
    cast = rng.uniform(0.82, 1.02) * np.exp(rng.normal(0, 0.045, 3))
    tracks = tuple(_photographed_track(track, rng, cast) for track in edition.tracks)
    cast = cast * np.exp(rng.normal(0, 0.025, 3))  # the deck is another photo
    pictures = {key: _photograph(picture, rng, cast, 0.009)[0] for key, picture in edition.card_pictures.items()}
    return replace(edition, tracks=tracks, card_pictures=pictures)


def _photographed_track(track: Track, rng: Generator, cast: Array) -> Track:
    picture, warp = _photograph(track.picture, rng, cast, 0.003)

    def moved(xy: Array) -> Array:
        placed = project(warp, np.reshape(xy, (-1, 2)))
        return np.clip(placed, 0, np.subtract(picture.shape[1::-1], 1))

    return replace(
        track,
        picture=picture,
        spaces=tuple(moved(space) for space in track.spaces),
        stalls={horse: tuple(moved(np.array(xy))[0].tolist()) for horse, xy in track.stalls.items()},
        ranking=tuple(moved(slot) for slot in track.ranking),
    )


def _photograph(picture: Picture, rng: Generator, cast: Array, slip: float) -> tuple[Picture, Array]:
    """The photo, and the homography from the print to it. Corners are off by about `slip` of the long side."""
    height, width = picture.shape[:2]
    corners = corners_of(picture).astype(np.float32)
    cropped = corners + rng.normal(0, slip * max(width, height), (4, 2)).astype(np.float32)
    warp = homography(corners, cropped)
    photo = cv2.warpPerspective(picture, warp, (width, height), borderValue=hsv(28, 0.45, 0.45))
    photo = cv2.GaussianBlur(photo, (5, 5), rng.uniform(0.5, 1.1))
    light = cv2.resize((cast * rng.uniform(0.9, 1.05, (2, 3, 1))).astype(np.float32), (width, height))
    photo = cv2.convertScaleAbs(photo * light, beta=rng.uniform(0, 10))
    jpeg = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(72, 92))])[1]
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR), warp
