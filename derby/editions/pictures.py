"""Picture files to pictures, and back."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, JpegImagePlugin, TiffImagePlugin

from derby.editions.edition import EditionError
from derby.language import N_
from derby.storage.files import MEGABYTE, read_bytes
from engine import DerbyError
from vision.reading import Picture

MAX_PICTURE_BYTES = 60 * MEGABYTE
MAX_PICTURE_PIXELS = 120_000_000  # as decoded; phones save 12 to 50 megapixels, and a few 108
MAX_REDUCED_PIXELS = 250_000_000  # a JPEG that is decoded at a smaller size; the largest phones save 200
MAX_PICTURE_SIDE = 30_000  # px; OpenCV can't warp a picture beyond 32,767
MIN_PICTURE_SIDE = 16  # px; nothing can be recognised in less
JPEG_QUALITY = 92

_FORMATS = ("PNG", "WEBP", "BMP", "TIFF")


def read_picture(
    source: Path | str | bytes, name: str | None = None, longest_side: int | None = None, page: int = 0
) -> Picture:
    """A picture file or upload, upright and in sRGB. Errors call it `name` (by default its path).

    A picture that is larger than `longest_side` is shrunk to it, and a JPEG is then never held at its full size.
    """
    name = name or (N_("The picture") if isinstance(source, bytes) else str(source))
    with _opened(picture_bytes(source, name), name, reduced=longest_side is not None, page=page) as image:
        if longest_side and max(image.size) > longest_side:
            scale = longest_side / max(image.size)
            image.draft(None, (max(1, round(image.width * scale)), max(1, round(image.height * scale))))
        ImageOps.exif_transpose(image, in_place=True)
        picture = _as_bgr(image)
    return shrink(picture, longest_side) if longest_side else picture


def picture_bytes(source: Path | str | bytes, name: str) -> bytes:
    try:
        return read_bytes(source, name, MAX_PICTURE_BYTES)
    except DerbyError as error:
        raise EditionError(str(error)) from None


def count_pixels(data: bytes, name: str) -> int:
    """From the file's header alone."""
    with _opened(data, name) as image:
        return image.width * image.height


def count_pages(data: bytes, name: str) -> int:
    """A scanner's TIFF may have several. The further pictures in other formats are previews or a moving photo."""
    with _opened(data, name, reduced=True) as image:
        return image.n_frames if isinstance(image, TiffImagePlugin.TiffImageFile) else 1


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


@contextmanager
def _opened(data: bytes, name: str, reduced: bool = False, page: int = 0) -> Iterator[Image.Image]:
    """The picture, within the limits and not yet decoded. Whatever goes wrong with it becomes one line."""

    def too_large(limit: int) -> EditionError:
        sentence = N_("{what} is larger than the limit of {count} megapixels or {side} pixels a side.")
        return EditionError(sentence.format(what=name, count=limit // 1_000_000, side=MAX_PICTURE_SIDE))

    try:
        with warnings.catch_warnings(action="ignore"), _open(data) as image:
            if page:
                image.seek(page)
            limit = MAX_REDUCED_PIXELS if reduced and image.format == "JPEG" else MAX_PICTURE_PIXELS
            if image.width * image.height > limit or max(image.size) > MAX_PICTURE_SIDE:
                raise too_large(limit)
            if min(image.size) < MIN_PICTURE_SIDE:
                sentence = N_("{what} is too small: {width} by {height} pixels.")
                raise EditionError(sentence.format(what=name, width=image.width, height=image.height))
            yield image
    except EditionError:
        raise
    except Image.DecompressionBombError:
        raise too_large(MAX_PICTURE_PIXELS) from None
    except Image.UnidentifiedImageError:
        raise EditionError(
            N_("{what} is not a JPEG, PNG, HEIC, AVIF, WebP or TIFF picture.").format(what=name)
        ) from None
    except Exception:  # the decoders raise a dozen unrelated types for damaged files
        raise EditionError(N_("{what} is damaged or cut short.").format(what=name)) from None


def _open(data: bytes) -> Image.Image:
    if data.startswith(b"\xff\xd8\xff"):  # Image.open refuses 200 megapixels, however small they are to be decoded
        return JpegImagePlugin.JpegImageFile(io.BytesIO(data))
    if data[4:8] != b"ftyp":
        return Image.open(io.BytesIO(data), formats=_FORMATS)
    import pillow_heif  # slow to import, and only phone photos need it

    pillow_heif.register_heif_opener()
    return Image.open(io.BytesIO(data), formats=("AVIF", "HEIF"))


def _as_bgr(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip rather than scale
        return cv2.cvtColor((np.asarray(image) >> 8).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    profile = image.info.get("icc_profile")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode not in ("RGB", "CMYK", "L"):
        image = image.convert("RGB")
    if profile:
        image = _in_srgb(image, profile)
    return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)


def _in_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """Phones save in Display P3, whose numbers look faded if they are taken for a webcam's sRGB."""
    from PIL import ImageCms  # most pictures have no profile

    with suppress(ImageCms.PyCMSError):  # a broken profile is no reason to refuse the picture
        return (
            ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB")
            or image
        )
    return image
