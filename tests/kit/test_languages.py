import io

import pypdfium2
import pytest
from click.testing import CliRunner
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from derby.cli.boxes import kit
from derby.kit.artwork.pen import Pen
from derby.kit.guide import draw_rules
from derby.kit.lettering import wrapped
from derby.language import LANGUAGES, speaking

LETTER_MM = (215.9, 279.4)  # the shorter paper


def rules_page(language):
    pdf = io.BytesIO()
    pen = Pen(Canvas(pdf))
    with speaking(language), pen.page(*LETTER_MM):
        draw_rules(pen, LETTER_MM[0])
    pen.canvas.save()
    return pypdfium2.PdfDocument(pdf.getvalue())[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rules_fill_their_page_and_keep_within_its_margins(language):
    ink = rules_page(language).render(scale=3 / mm, grayscale=True).to_numpy().squeeze() < 200
    assert ink[160:540, 55:310].mean() > 0.05  # 3 px to the mm: the first column's text
    assert not (ink[:, :50].any() or ink[:, -50:].any() or ink[-30:].any() or ink[160:770, 316:332].any())


def test_the_command_prints_the_rules_own_hungarian_words(tmp_path, monkeypatch):
    for slow in ("store_boards", "draw_sheet", "draw_assembly"):
        monkeypatch.setattr(f"derby.kit.{slow}", lambda *args: None)
    assert CliRunner().invoke(kit, [str(tmp_path / "kit.pdf"), "--language", "hu"]).exit_code == 0
    text = " ".join(pypdfium2.PdfDocument(tmp_path / "kit.pdf")[0].get_textpage().get_text_range().split())
    assert all(word in text for word in ("fantom ló", "fogadó kártyát", "blöff kártya", "rangtábla", "Győzelem"))


def test_a_japanese_line_neither_starts_with_a_stop_nor_splits_a_number():
    text = "馬を、100マス進めます。" * 12
    lines = wrapped(text, 4, 31)
    assert "".join(lines) == text and len(lines) > 10
    assert not any(line[0] in "、。0" for line in lines)
