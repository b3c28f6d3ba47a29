"""The messages that a saved race may hold, beside the fouls of `engine`. Reword them freely, but keep their ids."""

from collections.abc import Callable
from typing import Any

from engine import Horse
from engine.messages import BY_ID, LISTING, N_, Message, listing

# Questions
WHICH_CARD = N_("Which card was played?", "which_card")
GLARE_ON_CARD = N_("Glare hides the card {where}. Which card is it?", "glare_on_card")
UNCLEAR_MOVE = N_("Part of this turn was unclear. Where did {horse} end this turn?", "unclear_move")
HIDDEN_HORSE = N_("{horse} can't be seen. Where did {horse} end this turn?", "hidden_horse")
WHICH_ORDER = N_("{horses} finished on the same card. In which order?", "which_order")
UNSURE_TURN = N_("The referee could not see this turn well. Is it right?", "unsure_turn")

# Notes on a race
ANOTHER_RACE = N_("Another race follows at {seconds} s. `derby scan --all` referees every race in a video.", "another")
BREAKS_OFF = N_("The video breaks off after {seconds} s of {length} s. The turns up to there are kept.", "breaks_off")
BREAKS_OFF_AT = N_("The video breaks off after {seconds} s. The turns up to there are kept.", "breaks_off_at")
ENDS_IN_A_TURN = N_("The video ends during a turn. If it goes on in another file, give the files together.", "in_turn")
# Only races that were saved in format 3 or earlier have this one.
CAMERA_MOVED = N_("The camera moved too much to be followed at {seconds} s. Turns may be missing.", "camera_moved")
MANY_QUESTIONS = N_("{count} of the {turns} turns are in question. {why}", "many_questions")
ANSWER_THEM = N_("Answer them under Replays.", "answer_them")
NOTHING_SEEN = N_("Nothing could be seen from {seconds} s to {until} s. Turns may be missing.", "nothing_seen")
CUT = N_("The horses jump at {seconds} s, as if the recording was paused. Turns may be missing.", "cut")
FALSE_START = N_("A false start: the horses went back to their stalls, so {count} turns don't count.", "false_start")
NOTHING_PLAYED = N_("No turn was played: no horse moves in this video.", "nothing_played")
HORSE_BET_TWICE = N_("A bet of {player} names one horse for two places.", "horse_bet_twice")
ORDER_ASSUMED = N_("Turn {turn} gives no finishing order, so it is taken as {horses}.", "order_assumed")

# Why turns are in question
TOO_FAST = N_(
    "The horses move faster than anybody plays. A time-lapse can't be refereed: use the video at its own speed.",
    "too_fast",
)
NO_CARDS = N_("Few cards or none were seen. Lay them face up beside the board, where the camera sees them.", "no_cards")
OTHER_CARDS = N_(
    "Most of the cards are not recognised. Check the edition, and that the cards are sharp and free of glare.",
    "other_cards",
)
HANDS = N_("Hands are over the board nearly all the time, so the horses can't be seen between turns.", "hands")
HORSES_UNSEEN = N_("The horses often can't be made out. Film from higher up and closer, in even light.", "unseen")
CAMERA_MOVES = N_("The camera moves too much to be followed. Stand it on something firm.", "camera_moves")
NO_COLOUR = N_(
    "The picture has no colour to tell the horses by. Switch on a lamp, and turn the camera's night mode off.",
    "no_colour",
)
TOO_DARK = N_("It is too dark. Switch on a lamp.", "too_dark")
CUT_OFF = N_("The board is cut off {where}. Move the camera back, or slide the board in.", "cut_off")
TOO_FAR = N_("The camera is too far away. Move it closer, leaving room for the cards.", "too_far")
BLURRED = N_("The picture is blurred. Wipe the lens, and let the camera focus.", "blurred")
GLARE_ON_BOARD = N_("There is glare on the board {where}. Move the lamp or the camera a little.", "glare_on_board")

NINTHS = (  # of the picture, row by row
    N_("at the top left of the picture", "top_left"),
    N_("at the top of the picture", "top"),
    N_("at the top right of the picture", "top_right"),
    N_("at the left of the picture", "left"),
    N_("in the middle of the picture", "middle"),
    N_("at the right of the picture", "right"),
    N_("at the bottom left of the picture", "bottom_left"),
    N_("at the bottom of the picture", "bottom"),
    N_("at the bottom right of the picture", "bottom_right"),
)


def to_data(value: Any) -> Any:
    """For JSON: a message, one of its values, or lists and dicts that hold them."""
    match value:
        case Message():
            return {"id": value.id, "values": to_data(value.values)}
        case Horse():
            return {"horse": value.value}
        case dict():
            return {name: to_data(each) for name, each in value.items()}
        case tuple() | list():
            return list(map(to_data, value))
    return value


def from_data(data: Any, by_id: Callable[[str], Message] = BY_ID.__getitem__) -> Any:
    """The reverse, in today's wording. Raises KeyError for an id that is not known."""
    match data:
        case {"id": str(id), "values": dict(given)}:
            values = {name: from_data(each, by_id) for name, each in given.items()}
            return listing(**values) if id == LISTING else by_id(id).format(**values)
        case {"horse": horse}:
            return Horse(horse)
        case list():
            return [from_data(each, by_id) for each in data]
    return data
