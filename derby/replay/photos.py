"""Smaller copies of a race's pictures, for files that get sent."""

import io
from functools import lru_cache

from PIL import Image

from derby.journal.journal import Journal, Moment
from derby.referee.race import Turn

SIDE = 720  # px: the longer side
QUALITY = 65


def small_photo(journal: Journal, turn: Turn, moment: Moment) -> bytes | None:
    """None for a picture that is missing or damaged, in itself or in the race's file."""
    if moment == "foul" and not any(foul.corrected for foul in turn.fouls):
        return None  # it was a misreading, or still stands
    jpeg = journal.jpeg(turn.key, moment)
    return _shrunk(jpeg) if jpeg else None


@lru_cache(maxsize=3)  # the picture after one turn is the one before the next
def _shrunk(jpeg: bytes) -> bytes | None:
    small = io.BytesIO()
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
            image.thumbnail((SIDE, SIDE), Image.Resampling.BILINEAR)
            image.convert("RGB").save(small, "JPEG", quality=QUALITY)
    except (OSError, ValueError, Image.DecompressionBombError):  # the last if its stated size is damaged
        return None
    return small.getvalue()
