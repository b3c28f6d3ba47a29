"""Every number of the model. A cost is minus the natural logarithm of odds: 2.3 is one in ten, 4.6 one in a hundred.

`python -m tools.benchmarks fit` fits those that it names on recorded races, and writes them here. The rest were set by
reasoning, and by studying the faults in such races. The tracker's thresholds assume `piece` and `sureness` as they are.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # A piece: the log odds that it is a horse and no clutter are `piece` + `sureness` times the logit of its confidence
    piece: float = 4.6
    sureness: float = 2.0
    read_once: float = 0.99  # cost of resting on one frame
    odd_size: float = 2.0  # cost of being twice, or half, as wide as tonight's horses
    least_colour: float = 0.0003  # odds of a colour that vision rules out
    foot_spread: float = 0.18  # bases: how far over a line a clear piece's foot may seem. The cost is the cube
    foot_blur: float = 0.06  # bases added to that for a piece of no confidence at all
    astray: float = 15.0  # most cost of its being on a near space all the same
    toppled: float = 3.0  # cost of a horse that has shifted less than a base being still on its old space

    # A horse that is not seen: odds against a piece that is
    missed: float = 0.003  # on any space in full view
    behind: float = 0.03  # on one that holds another piece
    covered: float = 0.31  # on one that is wholly hidden
    remembered: float = 1.0  # on a spot where it was seen earlier or later, and that was hidden meanwhile
    just_now: float = 3.3  # added to that within a second or so of the sighting
    faded: float = 0.022  # on a spot where it was seen earlier, and that now looks bare
    moved_again: float = 3.2  # cost of a second move in one turn, to a space where it was not seen
    detour: float = 1.1  # cost of a horse's being left on a space on its way
    early_detour: float = 4.0  # the same before the card is laid
    fallen_back: float = 5.0  # cost of a horse's being next seen short of a space that it reached unseen
    undisturbed: float = 5.0  # cost of having moved, though nothing touched its spot or the new one

    # Fouls, as costs for each way of making one
    on_card_horse: float = 3.5
    skipped: float = 4.0
    wrong_distance: float = 5.3
    split: float = 6.0
    idle: float = 1.8  # more for a skipped phantom, if then no horse moves at all
    each_space_more: float = 0.63  # for a wrong distance, beyond the first space
    each_space_split: float = 1.6  # by which a split misses the phantom's number, in all or for each horse
    given_twice: float = 2.2  # more for a split in which each horse gets the whole number
    backwards: float = 2.0
    anything_else: float = 20.0  # what the model lacks: a jolted table, a child at play
    each_horse_more: float = 3.0  # for that, beyond three: or one such turn could stand for any number of unseen ones
    part_way: float = 2.8  # in an open turn, a horse that is being counted out

    # The order of things, as costs
    move_first: float = 2.4  # horses are moved before their card is seen
    move_late: float = 3.3  # or after the next card has landed
    second_thought: float = 7.7  # more, if their player had already sat back
    late_per_s: float = 0.4
    no_pause: float = 4.0  # a turn ends with no card to mark it, while hands are at work
    out_of_order: float = 9.0  # one horse is moved on the wrong side of the others' turn
    out_of_order_unmarked: float = 6.0  # the same while the next card has not landed, and so nothing is known
    unseen_card: float = 4.0
    unseen_in_gap: float = 2.0
    covered_card: float = 3.0  # the next was laid on it before either showed
    reported_late: float = 0.5  # of its being one that comes into view after the next
    absorbed: float = 2.7  # more, if its place seemed bare until well after the next had landed
    mid_race: float = 11.0  # watching begins with the horses out of their stalls
    late_start: float = 15.0  # or they are still being set up after a card has been laid
    race_over: float = 2.0  # the last turn is past repair
    clearing_up: float = 7.0  # the players stop with some horses home
    giving_up: float = 11.0  # or with none

    # Cards, as costs
    # These two stay low enough that a card on which no horse moves is asked about, and never called.
    shown_on_pile: float = 10.0  # a card lands where others were played, and is no turn
    shown_elsewhere: float = 5.5  # at a table with no piles
    unnamed_shown: float = 2.5  # it can't be named, but lies where the others do or is in their style
    played_again: float = 3.1  # it is played twice in one deal
    taken_back: float = 4.8  # it is played, and gone again within seconds
    runner_up: float = 16.0  # for each unit by which it is behind
    misnamed: float = 12.0  # a card that is just like one of the deck's is not that one
    unlike: float = 4.0  # a card that can't be named is none of its best matches
    stranger: float = 9.0  # or is not in the deck at all, and three horses make just these moves


FITTED = Parameters()
