"""What players read and hear, in their own language."""

from derby.language.choice import LANGUAGES, current_language, in_this_language, speaking, voice
from derby.language.phrases import clock, day, moment, move, percent, place_name, space_name, steps, track_name
from derby.language.sentence import Words, _, capitalised, horse_name, listed, ngettext, pgettext, sentences, translated
from engine.messages import N_, listing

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
    "listing",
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
    "track_name",
    "translated",
    "voice",
]
