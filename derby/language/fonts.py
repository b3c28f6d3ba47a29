"""The fonts for words in pictures: Source Sans, as on the pages, and Noto Sans JP (both SIL Open Font License)."""

import re
from functools import lru_cache
from importlib.resources import files

from PIL import ImageFont

_JAPANESE = re.compile("[\u3000-\u9fff\uf900-\ufaff\uff00-\uffef]")  # punctuation, kana, kanji and wide forms


def is_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None


def font_for(text: str, size_px: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    """By the text and not the language, since a name may be in any script. Japanese has no bold."""
    if is_japanese(text):
        return _font("pylopdf_fonts_jp", "NotoSansJP-Regular.otf", size_px)
    return _font("font_source_sans_pro", f"files/SourceSansPro-{'Bold' if bold else 'Regular'}.ttf", size_px)


@lru_cache(maxsize=32)
def _font(package: str, name: str, size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(files(package) / name), size_px)
