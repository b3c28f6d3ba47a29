import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from editions.edition import EditionError
from editions.pictures import read_picture


def saved(image, format, **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "HEIF", "WEBP"])
def test_a_phone_photo_is_turned_upright(format, tmp_path):
    sideways = Image.new("RGB", (96, 64), "blue")
    sideways.paste("red", (0, 0, 48, 64))
    exif = Image.Exif()
    exif[0x0112] = 6  # the left edge is the top
    file = tmp_path / "花子 é.photo"
    file.write_bytes(saved(sideways, format, exif=exif.tobytes()))
    picture = read_picture(file)
    assert picture.shape == (96, 64, 3)
    assert np.allclose(picture[[10, 86], 32], [(0, 0, 255), (255, 0, 0)], atol=12)


@pytest.mark.parametrize(
    ("mode", "value", "expected"), [("L", 100, 100), ("I;16", 100 * 256, 100), ("RGBA", (0, 0, 0, 0), 255)]
)
def test_grey_deep_and_transparent_pictures(mode, value, expected):
    assert read_picture(saved(Image.new(mode, (20, 20), value), "PNG"))[5, 5].tolist() == [expected] * 3


def test_bad_pictures_are_refused_with_the_cause(tmp_path):
    whole = saved(Image.effect_noise((64, 64), 50), "JPEG")
    size_at = whole.index(b"\xff\xc0") + 5
    huge = whole[:size_at] + (12_000).to_bytes(2) * 2 + whole[size_at + 4 :]
    for source, cause in [
        (b"", "is empty"),
        (b"hello", "not a JPEG"),
        (whole[:-600], "cut short"),
        (huge, "120 megapixels"),
        (saved(Image.new("L", (4, 4)), "PNG"), "too small"),
        (tmp_path / "gone.jpg", "gone.jpg does not exist"),
        (tmp_path, "is a folder"),
    ]:
        with pytest.raises(EditionError, match=cause):
            read_picture(source)
