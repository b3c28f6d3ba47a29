"""Tonight's score and the season table."""

from collections.abc import Sequence

from markupsafe import Markup

from derby.language.markup import macros
from derby.people.score import PlayerScore, place_of


def score_html(rows: Sequence[PlayerScore], title: str, rate: bool = False) -> Markup:
    """For `st.html`. It is never empty, which that refuses."""
    return macros("ui/components/people.html").score([(place_of(row, rows), row) for row in rows], title, rate)
