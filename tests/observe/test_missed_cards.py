from types import SimpleNamespace

from derby.observe.missed_cards import MissedCards


def moved(count, confidence=0.95, readings=1):
    return [SimpleNamespace(readings=readings, piece=SimpleNamespace(confidence=confidence))] * count


def searches(missed, busy=False):
    return sum(missed.search_due(10 + tick / 8, busy) for tick in range(40))


def test_moves_that_follow_a_card_need_no_search():
    missed = MissedCards()
    missed.card_landed(9)
    missed.pieces_read(moved(3))
    assert searches(missed) == 0


def test_moves_with_no_card_are_searched_for_twice_once_hands_have_left():
    missed = MissedCards()
    missed.pieces_read(moved(2))
    assert (searches(missed, busy=True), searches(missed)) == (0, 2)


def test_a_table_that_never_calms_is_searched_after_too_many_moves_for_one_card():
    missed = MissedCards()
    missed.card_landed(9)
    missed.pieces_read(moved(4))
    assert searches(missed, busy=True) == 2


def test_specks_and_pieces_read_again_are_no_moves():
    missed = MissedCards()
    missed.pieces_read(moved(6, confidence=0.3) + moved(6, readings=2))
    assert searches(missed) == 0
