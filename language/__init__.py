"""What players read and hear, in their own language."""

from language.catalogues import N_, _, ngettext, pgettext
from language.choice import LANGUAGES, current_language, in_this_language, speaking, voice
from language.english import translated
from language.phrases import (
    clock,
    day,
    horse_name,
    listed,
    moment,
    move,
    percent,
    place_name,
    sentences,
    space_name,
    steps,
)
from language.sentence import Words, capitalised

__all__ = [
    "LANGUAGES",
    "N_",
    "Words",
    "_",
    "capitalised",
    "clock",
    "current_language",
    "day",
    "horse_name",
    "in_this_language",
    "listed",
    "moment",
    "move",
    "ngettext",
    "percent",
    "pgettext",
    "place_name",
    "sentences",
    "space_name",
    "speaking",
    "steps",
    "translated",
    "voice",
]
