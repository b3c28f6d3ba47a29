"""Taps on a side of the board that come by mistake, or from a tab that shows another stage."""

from derby.teach.draft import Draft
from derby.teach.track.marking import mark_side


def test_a_board_said_to_have_no_ranking_table_has_none_after_a_stray_click(tiny):
    draft = Draft.of(tiny)
    for action in ({"do": "go", "stage": "ranking"}, {"do": "clear"}, {"do": "click", "xy": [5, 25]}, {"do": "accept"}):
        mark_side(draft, 0, action)
    assert draft.as_edition("Tiny").tracks[0].ranking == ()


def test_a_late_tap_to_clear_the_stalls_leaves_the_spaces_alone(tiny):
    draft = Draft.of(tiny)
    assert draft.sides[0].stage == "outlines"
    mark_side(draft, 0, {"do": "clear"})
    assert len(draft.sides[0].spaces) == 3


def test_a_click_counts_for_the_stage_that_its_tab_showed(tiny):
    draft = Draft.of(tiny)
    mark_side(draft, 0, {"do": "go", "stage": "spaces"})
    mark_side(draft, 0, {"do": "move", "dot": "red", "xy": [8, 8], "seen": "stalls"})
    assert draft.sides[0].stalls["red"] == [8, 8]
