"""Picture files to pictures, and back."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from editions.edition import EditionError
from engine import DerbyError
from storage.files import MEGABYTE, read_bytes
from vision.reading import Picture

MAX_PICTURE_BYTES = 60 * MEGABYTE
MAX_PICTURE_PIXELS = 120_000_000  # phones save 12 to 50 megapixels, and a few 108
MAX_PICTURE_SIDE = 30_000  # px; OpenCV can't warp a picture beyond 32,767
MIN_PICTURE_SIDE = 16  # px; nothing can be recognised in less
JPEG_QUALITY = 92

_FORMATS = ("JPEG", "PNG", "WEBP", "BMP")


def read_picture(source: Path | str | bytes, name: str | None = None) -> Picture:
    """A JPEG, PNG, HEIC, WebP or BMP file or upload, turned upright. Errors call it `name` (by default its path)."""
    name = name or ("The picture" if isinstance(source, bytes) else str(source))
    try:
        data = read_bytes(source, name, MAX_PICTURE_BYTES)
    except DerbyError as error:
        raise EditionError(str(error)) from None
    too_large = EditionError(
        f"{name} is larger than the limit of {MAX_PICTURE_PIXELS // 1_000_000} megapixels"
        f" or {MAX_PICTURE_SIDE} pixels a side."
    )
    try:
        with warnings.catch_warnings(action="ignore"), _open(data) as image:
            if image.width * image.height > MAX_PICTURE_PIXELS or max(image.size) > MAX_PICTURE_SIDE:
                raise too_large
            if min(image.size) < MIN_PICTURE_SIDE:
                raise EditionError(f"{name} is too small: {image.width} by {image.height} pixels.")
            ImageOps.exif_transpose(image, in_place=True)
            return _as_bgr(image)
    except EditionError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise EditionError(f"{name} is not a JPEG, PNG or HEIC picture.") from None
    except Exception:  # the decoders raise a dozen unrelated types for damaged files
        raise EditionError(f"{name} is damaged or cut short.") from None


def encode_jpeg(picture: Picture, quality: int = JPEG_QUALITY) -> bytes:
    """With colour at full resolution: small coloured print is what tells cards apart."""
    full_colour = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    return bytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality, *full_colour])[1])


def shrink(picture: Picture, longest_side: int) -> Picture:
    """The picture itself if it already fits."""
    height, width = picture.shape[:2]
    scale = longest_side / max(height, width)
    if scale >= 1:
        return picture
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _open(data: bytes) -> Image.Image:
    if data[4:8] != b"ftyp":
        return Image.open(io.BytesIO(data), formats=_FORMATS)
    import pillow_heif  # slow to import, and only phone photos need it

    pillow_heif.register_heif_opener()
    return Image.open(io.BytesIO(data), formats=("HEIF",))


def _as_bgr(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip rather than scale
        return cv2.cvtColor((np.asarray(image) >> 8).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)
