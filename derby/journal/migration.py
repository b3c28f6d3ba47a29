"""Finds the messages in finished English: that of races saved before they kept ids, and of imported records."""

import re
from functools import cache

from derby.language.stored import BY_ID
from engine import HORSES, Horse
from engine.messages import Message, listing

LONGEST = 500  # characters: a longer text is somebody's own
# By id, the wording that was released. Never edit it.
_RELEASED = {
    "on_the_card": "{horse} is on this card, so it can't take the phantom's {steps}.",
    "skipped": "No horse took the phantom's {steps}.",
    "both_moved": "{horses} both moved, but the phantom's {steps} goes to one horse.",
    "all_moved": "{horses} all moved, but the phantom's {steps} goes to one horse.",
    "already_home": "{horse} had already finished.",
    "finished_early": "{horse} finished from {steps} away, but the card says {number}.",
    "phantom_finished_early": "{horse} finished from {steps} away, but the phantom's number is {number}.",
    "stood_still": "{horse} did not move, but the card says {number}.",
    "phantom_stood_still": "{horse} did not move, but the phantom's number is {number}.",
    "moved": "{horse} moved {steps}, but the card says {number}.",
    "phantom_moved": "{horse} moved {steps}, but the phantom's number is {number}.",
    "moved_back": "{horse} moved back {steps}, but the card says {number}.",
    "phantom_moved_back": "{horse} moved back {steps}, but the phantom's number is {number}.",
    "which_card": "Which card was played?",
    "glare_on_card": "Glare hides the card {where}. Which card is it?",
    "unclear_move": "Part of this turn was unclear. Where did {horse} end this turn?",
    "hidden_horse": "{horse} can't be seen. Where did {horse} end this turn?",
    "which_order": "{horses} finished on the same card. In which order?",
    "unsure_turn": "The referee could not see this turn well. Is it right?",
    "another": "Another race follows at {seconds} s. `derby scan --all` referees every race in a video.",
    "breaks_off": "The video breaks off after {seconds} s of {length} s. The turns up to there are kept.",
    "camera_moved": "The camera moved too much to be followed at {seconds} s. Turns may be missing.",
    "many_questions": "{count} of the {turns} turns are in question. {why}",
    "nothing_played": "No turn was played: no horse moves in this video.",
    "horse_bet_twice": "A bet of {player} names one horse for two places.",
    "order_assumed": "Turn {turn} gives no finishing order, so it is taken as {horses}.",
    "too_fast": (
        "The horses move faster than anybody plays. A time-lapse can't be refereed: use the video at its own speed."
    ),
    "no_cards": "Few cards or none were seen. Lay them face up beside the board, where the camera sees them.",
    "other_cards": (
        "Most of the cards are not recognised. Check the edition, and that the cards are sharp and free of glare."
    ),
    "hands": "Hands are over the board nearly all the time, so the horses can't be seen between turns.",
    "unseen": "The horses often can't be made out. Film from higher up and closer, in even light.",
    "camera_moves": "The camera moves too much to be followed. Stand it on something firm.",
    "too_dark": "It is too dark. Switch on a lamp.",
    "cut_off": "The board is cut off {where}. Move the camera back, or slide the board in.",
    "too_far": "The camera is too far away. Move it closer, leaving room for the cards.",
    "blurred": "The picture is blurred. Wipe the lens, and let the camera focus.",
    "glare_on_board": "There is glare on the board {where}. Move the lamp or the camera a little.",
    "top_left": "at the top left of the picture",
    "top": "at the top of the picture",
    "top_right": "at the top right of the picture",
    "left": "at the left of the picture",
    "middle": "in the middle of the picture",
    "right": "at the right of the picture",
    "bottom_left": "at the bottom left of the picture",
    "bottom": "at the bottom of the picture",
    "bottom_right": "at the bottom right of the picture",
}
_HORSE = f"(?i:{'|'.join(HORSES)})"
_PATTERNS = {
    "horse": _HORSE,
    "horses": f"{_HORSE}(?:(?:, | and ){_HORSE})*",
    "where": ".+",
    "why": ".+",
    "player": ".+",
}


def recognised(english: str) -> str:
    """The message that it was worded from, with its words unchanged. Any other text comes back as it is."""
    for id, pattern in _patterns().items() if 0 < len(english) <= LONGEST else ():
        if match := pattern.fullmatch(english):
            values = {name: _value(name, text) for name, text in match.groupdict().items()}
            return Message(english, id, BY_ID[id].template, values)
    return english


def _value(name: str, text: str) -> str:
    if name == "horse":
        return Horse(text.lower())
    if name == "horses":
        return listing(map(Horse, re.split(", | and ", text.lower())), "and" if " and " in text else ",")
    return recognised(text) if name in ("where", "why") else text


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    def pattern(wording: str) -> str:
        parts = re.split(r"\{(\w+)\}", wording)  # words and placeholders in turn
        groups = [
            f"(?i:(?P={name}))" if name in parts[1:index:2] else f"(?P<{name}>{_PATTERNS.get(name, '[0-9]+')})"
            for index, name in list(enumerate(parts))[1::2]
        ]
        return "".join(re.escape(words) + group for words, group in zip(parts[::2], [*groups, ""], strict=True))

    return {id: re.compile(pattern(wording)) for id, wording in _RELEASED.items()}
