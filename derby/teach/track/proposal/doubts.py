"""What may be doubtful about a proposed track. The sentences are kept in English, and translated when shown."""

from derby.language import N_

MOST_NAMED = 4  # spaces

NO_TRACK = N_("No track was found in the print.")
CORNERS = N_("The board's edge was not found, so the whole photo was taken for the board.")
EDGE = N_("The board's edge is not clear: check its corners.")
START = N_("No six colours were found at the start: check where the race starts, and which way it runs.")
DIRECTION = N_("The print does not say which way the race runs: check that.")
FINISH = N_("The finish line is not clear: check where the race ends.")
FEW_SPACES = N_("The track seems very short: check that it is all there.")
LEFT_OVER = N_("Part of the track may have been left out: check that it is all there.")
NUMBERS = N_("The printed numbers don't match the count from space {space} on: check the spaces there.")
STALLS = N_("The six stalls could not be told apart.")
NO_RANKING = N_("No ranking table was found.")
RANKING_ORDER = N_("Check which end of the ranking table is first place.")


def about_spaces(numbers: list[int]) -> list[str]:
    if len(numbers) > MOST_NAMED:
        return [N_("Many spaces are unlike the others: check them all.")]
    return [N_("Space {space} is unlike the others: check it.").format(space=number) for number in numbers]
