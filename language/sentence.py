"""Fills a sentence's placeholders, in the grammatical form that its translator chose: `{horse:a+t}`."""

import re
from string import Formatter

from engine import Horse
from language import hungarian

_AT_A_SENTENCE_START = re.compile(r"(?:^|(?<!\d)[.!?]\s+)$")  # "3. " is a Hungarian ordinal


class Words(str):
    """The product's own words, which take a capital at the start of a sentence. People's text never does."""


class Sentence(str):
    def format(self, *args: object, **values: object) -> str:
        from language.phrases import horse_name  # which is itself looked up as a sentence

        said = ""
        for literal, name, form, conversion in Formatter().parse(self):
            said += literal
            if name is None:
                continue
            value = values[name]
            if isinstance(value, Horse):
                value = horse_name(value)
            value = Formatter().convert_field(value, conversion)
            own = isinstance(value, Words)
            if form and hungarian.is_form(form):
                text = hungarian.inflected(
                    value[:1].lower() + value[1:] if isinstance(value, Words) else str(value), form
                )
                own = own or hungarian.has_article(form)
            else:
                text = format(value, form or "")
            if own and _AT_A_SENTENCE_START.search(said) and (said or self.endswith((".", "!", "?", "…"))):
                text = capitalised(text)
            said += text
        return said


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
