"""Translates sentences that were made in English: on another thread, by `engine`, or for a race's file.

English is what JSON, the command line and every saved race hold, so it is also how a sentence travels to its reader.
The reader's side finds the `N_` sentence that it was filled in from, and fills in the translation instead.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from string import Formatter

from engine import HORSES, Horse
from engine.ranking import ordinal
from language.catalogues import _, kept_in_english, pgettext
from language.choice import ENGLISH, current_language
from language.phrases import listed, move, place_name, sentences
from language.sentence import Words

# A text with more characters or sentences is somebody's data, and matching it would be slow.
LONGEST, MOST_SENTENCES = 1500, 16
# These placeholders hold a sentence of their own. Any other that is not in _TYPED is kept as it is.
NESTED = ("error", "problem", "cause", "reason", "where", "what", "why", "card", "source", "place", "owner", "track")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?…])\s+")
_HORSE = f"(?i:{'|'.join(HORSES)})"
_ORDINALS = [ordinal(place) for place in range(1, len(HORSES) + 1)]


def _places() -> dict[str, str]:
    return {
        "first": pgettext("place", "first"),
        "second": pgettext("place", "second"),
        "third": pgettext("place", "third"),
    }


def _list_of(item: str, read: Callable[[str], str]) -> tuple[str, Callable[[str], str]]:
    def read_all(text: str) -> str:
        joiner = "or" if " or " in text else "and" if " and " in text else ","
        return listed(map(read, re.split(", | and | or ", text)), joiner)

    return f"(?:{item})(?:(?:, | and | or )(?:{item}))*", read_all


def _horse(text: str) -> Horse:
    return Horse(text.lower())


# By a placeholder's name: what it matches, and how that is said.
_TYPED: dict[str, tuple[str, Callable[[str], str]]] = {
    "horse": (_HORSE, _horse),
    "other_horse": (_HORSE, _horse),
    "horses": _list_of(_HORSE, _horse),
    "moves": _list_of(rf"{_HORSE} \d+", lambda text: move(_horse(text.split()[0]), int(text.split()[1]))),
    "places": _list_of("first|second|third", lambda text: _places()[text]),
    "decider": ("first|second|third", lambda text: _places()[text]),
    "rank": ("|".join(_ORDINALS), lambda text: place_name(_ORDINALS.index(text) + 1)),
    **dict.fromkeys(("count", "steps", "number", "turn"), (r"-?\d[\d,.]*", str)),
}


@dataclass(frozen=True)
class _Template:
    english: str
    literals: tuple[str, ...]

    @property
    def pattern(self) -> str:
        pattern, named = "", set()
        for literal, name, _form, _conversion in Formatter().parse(self.english):
            pattern += re.escape(literal)
            if name:
                pattern += f"(?P={name})" if name in named else f"(?P<{name}>{_TYPED.get(name, ('.*?',))[0]})"
                named.add(name)
        return pattern


@dataclass(frozen=True)
class _Reading:
    known: int  # how many characters were the catalogue's own; the reading with the most is the right one
    said: str


def translated(text: object) -> str:
    """What no catalogue knows comes back as it is."""
    english = str(text)
    if current_language() == ENGLISH or len(english) > LONGEST:
        return english
    if len(_SENTENCE_BREAK.split(english)) > MOST_SENTENCES:
        return english
    return _read(english, current_language()).said


@lru_cache(maxsize=512)
def _read(english: str, language: str) -> _Reading:
    return max(_readings(english, language), key=lambda reading: reading.known)


def _readings(english: str, language: str) -> Iterator[_Reading]:
    yield _Reading(0, english)
    for template in _templates(language):
        fits = all(literal in english for literal in template.literals)
        if fits and (match := re.fullmatch(template.pattern, english, re.DOTALL)):
            yield _filled(template, match.groupdict(), language)
    for gap in _SENTENCE_BREAK.finditer(english):
        first, rest = _read(english[: gap.start()], language), _read(english[gap.end() :], language)
        yield _Reading(first.known + rest.known, sentences(first.said, rest.said))


def _filled(template: _Template, found: dict[str, str], language: str) -> _Reading:
    known, values = sum(map(len, template.literals)), dict(found)
    for name, text in found.items():
        if name in _TYPED:
            known, values[name] = known + len(text), _TYPED[name][1](text)
        elif name in NESTED and (inner := _read(text, language)).known:
            known, values[name] = known + inner.known, Words(inner.said)
    return _Reading(known, _(template.english).format(**values))


@cache
def _templates(language: str) -> list[_Template]:
    return [
        _Template(english, tuple(parts[0] for parts in Formatter().parse(english) if parts[0]))
        for english in kept_in_english(language)
    ]
