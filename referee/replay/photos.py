"""Smaller copies of a race's pictures, for files that get sent."""

import io

from PIL import Image

SIDE = 720  # px: the longer side
QUALITY = 65


def shrunk(jpeg: bytes | None) -> bytes | None:
    """None for a picture that is missing or damaged."""
    small = io.BytesIO()
    try:
        with Image.open(io.BytesIO(jpeg or b"")) as image:
            image.thumbnail((SIDE, SIDE))
            image.convert("RGB").save(small, "JPEG", quality=QUALITY)
    except OSError:
        return None
    return small.getvalue()
