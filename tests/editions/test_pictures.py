import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageFile
from reportlab.pdfgen.canvas import Canvas

from derby.editions.edition import EditionError
from derby.editions.pictures import read_picture
from derby.teach.photos import PHOTO_SIDE, read_photos


def saved(image, format, **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "HEIF", "WEBP", "AVIF", "TIFF"])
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


def test_a_very_large_photo_is_never_decoded_at_full_size(monkeypatch):
    photo, load, decoded = saved(Image.new("L", (16_320, 12_240), 99), "JPEG"), ImageFile.ImageFile.load, []
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: decoded.append(image.width) or load(image))
    ((_, picture),) = read_photos(photo)
    assert picture.shape == (PHOTO_SIDE * 3 // 4, PHOTO_SIDE, 3) and picture[9, 9].tolist() == [99] * 3
    assert max(decoded) < 2 * PHOTO_SIDE


@pytest.mark.parametrize("format", ["JPEG", "PNG", "HEIF"])
def test_a_colour_profile_is_honoured_and_a_broken_one_is_passed_over(format):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    red = Image.new("RGB", (32, 32), (200, 40, 40))
    assert np.allclose(read_picture(saved(red, format, icc_profile=swapped))[9, 9], (200, 40, 40), atol=5)
    assert np.allclose(read_picture(saved(red, format, icc_profile=b"junk" * 40))[9, 9], (40, 40, 200), atol=5)


def scan(colours, **options):
    file = io.BytesIO()
    canvas = Canvas(file, (300, 30), **options)
    for colour in colours:
        canvas.setFillColor(colour)
        canvas.rect(0, 0, 300, 30, fill=1)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_each_page_of_a_pdf_is_a_photo():
    pages = {name: picture[99, 99].tolist() for name, picture in read_photos(scan(["red", "blue"]), "scan.pdf")}
    assert pages == {"scan.pdf, page 1": [0, 0, 255], "scan.pdf, page 2": [255, 0, 0]}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: scan(["red"])[:300], "cut short"),
        (lambda: scan(["red"], encrypt="secret"), "password"),
        (lambda: scan(["red"] * 41), "limit of 40 pages"),
    ],
)
def test_a_bad_pdf_is_refused_with_the_cause(make, cause):
    with pytest.raises(EditionError, match=rf"scan\.pdf .*{cause}"):
        list(read_photos(make(), "scan.pdf"))


def test_each_page_of_a_scanners_tiff_is_a_photo():
    pages = [Image.new("RGB", (40, 30), colour) for colour in ("red", "blue")]
    read = list(read_photos(saved(pages[0], "TIFF", save_all=True, append_images=pages[1:]), "scan.tif"))
    assert [(name, photo[0, 0].tolist()) for name, photo in read] == [
        ("scan.tif, page 1", [0, 0, 255]),
        ("scan.tif, page 2", [255, 0, 0]),
    ]
