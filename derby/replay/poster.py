"""A race's result as one picture for a family chat: the winner, the podium and the evening's score."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np
from PIL import Image, ImageDraw

from derby.kit.artwork.horse import draw_racehorse
from derby.kit.artwork.pen import Pen
from derby.language import _, horse_name, place_name, translated
from derby.people.score import PlayerScore, place_of
from derby.referee.race import Race
from derby.replay import story, words
from derby.replay.lettering import write
from derby.replay.paints import INK, PAINT
from engine import Horse

# In px. Chats show a picture whole up to about 4 by 5.
WIDTH, MARGIN = 1080, 60
HEAD_HEIGHT, PODIUM_FOOT, STEP_DROP, ROW_HEIGHT = 270, 740, 48, 58
MOST_ROWS = 8
GREEN, PAPER, TEXT, QUIET, LINE = "#17603f", "#f7f3ea", "#1f2a24", "#5d675f", "#d9d1bf"
_OVERSAMPLING = 2  # Pillow draws shapes with hard edges


@dataclass(frozen=True)
class _Step:
    horse: Horse
    place: int
    name: str
    label: str


@dataclass(frozen=True)
class _Poster:
    """All that it shows, already in words."""

    title: str
    headline: str
    steps: tuple[_Step, ...]
    footnote: str
    table: tuple[tuple[str, ...], ...]  # the headings, then a row for each player


def poster_bytes(race: Race, score: Sequence[PlayerScore]) -> bytes:
    """A PNG. Nobody is named as the winner before the bets are revealed."""
    podium = list(race.decided_places.items())[:3]
    steps = tuple(_Step(horse, place, horse_name(horse, capital=True), place_name(place)) for horse, place in podium)
    headings = ("", _("Tonight's score"), _("Wins"), _("Right guesses"), _("Fouls"))
    rows = [
        tuple(map(translated, (place_of(r, score), r.player, r.wins, r.right_guesses, r.fouls)))
        for r in score[:MOST_ROWS]
    ]
    footnote = words.early_end(race) or words.tally(race)
    return _drawn(_Poster(story.title(race), story.headline(race), steps, footnote, (headings, *rows) if rows else ()))


@lru_cache(maxsize=4)  # a page asks again with each redraw
def _drawn(poster: _Poster) -> bytes:
    height = PODIUM_FOOT + 90 + (len(poster.table) * ROW_HEIGHT + 50 if poster.table else 0)
    image = Image.new("RGB", (WIDTH, height), PAPER)
    draw, room = ImageDraw.Draw(image), WIDTH - 2 * MARGIN
    draw.rectangle((0, 0, WIDTH, HEAD_HEIGHT), GREEN)
    write(draw, (WIDTH / 2, 62), poster.title, 38, room, "#cfe6d8")
    write(draw, (WIDTH / 2, 165), poster.headline, 104, room, "#ffffff")
    for step, column in zip(poster.steps, (1, 0, 2), strict=False):
        left, top = MARGIN + column * room // 3, PODIUM_FOOT - 250 + (step.place - 1) * STEP_DROP
        middle = left + room // 6
        horse = _horse(step.horse, room // 3 - 20)
        image.paste(horse, (middle - horse.width // 2, top - horse.height + 4), horse)
        corners = (True, True, False, False)
        draw.rounded_rectangle(
            (left + 6, top, left + room // 3 - 6, PODIUM_FOOT), 18, PAINT[step.horse], corners=corners
        )
        write(draw, (middle, top + 50), step.label, 64, room / 3 - 40, INK[step.horse])
        write(draw, (middle, top + 110), step.name, 42, room / 3 - 40, INK[step.horse])
    write(draw, (WIDTH / 2, PODIUM_FOOT + 44), poster.footnote, 32, room, QUIET)
    for number, (place, player, *counts) in enumerate(poster.table):
        y = PODIUM_FOOT + 125 + number * ROW_HEIGHT
        size, colour = (40, GREEN if place == "1" else TEXT) if number else (28, QUIET)
        write(draw, (MARGIN, y), place, size, 50, QUIET, left=True)
        write(draw, (MARGIN + 50 * bool(number), y), player, size, 350, colour, left=True)
        for count, x, width in zip(counts, (545, 725, 920), (150, 190, 190), strict=True):
            write(draw, (x, y), count, size, width, colour)
        draw.line((MARGIN, y + ROW_HEIGHT / 2, WIDTH - MARGIN, y + ROW_HEIGHT / 2), LINE, 2)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _horse(horse: Horse, length: int) -> Image.Image:
    image = Image.new("RGBA", (length * _OVERSAMPLING, round(length * 0.64) * _OVERSAMPLING))
    draw_racehorse(cast(Pen, _ImagePen(image)), horse, image.width / 2, image.height / 2, image.width * 0.97)
    return image.reduce(_OVERSAMPLING)


class _ImagePen:
    """As much of the kit's pen as a horse needs, for a picture instead of a PDF."""

    def __init__(self, image: Image.Image) -> None:
        self._draw, self._origin, self._scale = ImageDraw.Draw(image), np.zeros(2), 1.0

    @contextmanager
    def at(self, x: float, y: float, scale: float = 1) -> Iterator[None]:
        before = self._origin, self._scale
        self._origin, self._scale = self._origin + np.multiply((x, y), self._scale), self._scale * scale
        yield
        self._origin, self._scale = before

    def shape(self, points: Any, fill: str | None, line: str | None = None, width: float = 0.3) -> None:
        xy = list(map(tuple, self._origin + np.asarray(points) * self._scale))
        if fill:
            self._draw.polygon(xy, fill)
        if line:
            self._draw.line([*xy, *xy[:2]], line, round(width * self._scale), "curve")

    def disc(self, x: float, y: float, r: float, fill: str) -> None:
        self._draw.circle(tuple(self._origin + np.multiply((x, y), self._scale)), r * self._scale, fill)
