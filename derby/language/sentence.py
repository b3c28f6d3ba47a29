"""Puts sentences and messages into the words of whoever is being spoken to."""

import re
from collections.abc import Iterable
from string import Formatter

from derby.language import hungarian
from derby.language.catalogues import catalogue
from derby.language.choice import current_language
from engine import Horse
from engine.messages import FULL_STOPS, LISTING, Message

_AT_A_SENTENCE_START = re.compile(r"(?:^|(?<!\d)[.!?]\s+)$")  # "3. " is a Hungarian ordinal


class Words(str):
    """The product's own words, which take a capital at the start of a sentence. People's text never does."""


class Sentence(str):
    """Translated, but not yet filled in. Its translator chooses each placeholder's form: `{horse:a+t}`."""

    def format(self, *args: object, **values: object) -> str:
        said = ""
        for literal, name, form, conversion in Formatter().parse(self):
            said += literal
            if name is None:
                continue
            value = values[name]
            value = translated(value) if isinstance(value, Horse | Message | Exception) else value
            value = Formatter().convert_field(value, conversion)
            own = isinstance(value, Words)
            if form and hungarian.is_form(form):
                text = hungarian.inflected(value[:1].lower() + value[1:] if own else str(value), form)
                own = own or hungarian.has_article(form)
            else:
                text = format(value, form or "")
            if own and _AT_A_SENTENCE_START.search(said) and (said or self.endswith(FULL_STOPS)):
                text = capitalised(text)
            said += text
        return said


def _(sentence: str) -> Sentence:
    return Sentence(sentence and catalogue(current_language()).gettext(sentence))  # "" names a catalogue's header


def ngettext(one: str, many: str, count: int) -> Sentence:
    return Sentence(catalogue(current_language()).ngettext(one, many, count))


def pgettext(context: str, sentence: str) -> Sentence:
    return Sentence(catalogue(current_language()).pgettext(context, sentence))


def translated(value: object) -> str:
    """A message, an error or a horse. Anything else is people's text, and comes back as it is."""
    if isinstance(value, Horse):
        return horse_name(value)
    message = value if isinstance(value, str) else str(value)
    if not isinstance(message, Message):
        return message
    if message.id != LISTING:
        return Words(_(message.template).format(**message.values))
    items, joiner = message.values["items"], message.values["joiner"]
    return sentences(*items) if joiner == " " else listed(items, joiner)


def horse_name(horse: Horse, capital: bool = False) -> Words:
    """`capital` is for a label, or for the start of a heading with no full stop."""
    name = {
        Horse.RED: pgettext("horse", "red"),
        Horse.ORANGE: pgettext("horse", "orange"),
        Horse.YELLOW: pgettext("horse", "yellow"),
        Horse.GREEN: pgettext("horse", "green"),
        Horse.BLUE: pgettext("horse", "blue"),
        Horse.PURPLE: pgettext("horse", "purple"),
    }[horse]
    return Words(capitalised(name) if capital else name)


def listed(items: Iterable[str], joiner: str = "and") -> str:
    """Horses, messages or texts, joined by "and", by "or", or by "," alone."""
    words = list(map(translated, items))
    comma = pgettext("between the items of a list", ", ")
    if joiner == "," or len(words) < 2:
        text = comma.join(words)
    else:
        pattern = _("{most} or {last}") if joiner == "or" else _("{most} and {last}")
        text = str.format(pattern, most=comma.join(words[:-1]), last=words[-1])
    return Words(text) if words and isinstance(words[0], Words) else text


def sentences(*said: str | None) -> str:
    """One after another, leaving out the empty ones. Japanese puts no space between them."""
    return ("" if current_language() == "ja" else " ").join(map(translated, filter(None, said)))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
