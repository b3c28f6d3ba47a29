"""A race as one HTML file that needs nothing else. Where scripts don't run, it lists every turn."""

from base64 import b64encode

from derby.journal.journal import Journal, Moment
from derby.language.markup import render
from derby.referee.race import Turn
from derby.replay import story, words
from derby.replay.charts import chances_chart, positions_chart
from derby.replay.paints import INK, PAINT, SYMBOL
from derby.replay.photos import small_photo
from derby.replay.progress import Progress, reporting

_MOMENTS: tuple[Moment, ...] = ("before", "foul", "after")


def html_bytes(journal: Journal, progress: Progress | None = None) -> bytes:
    race = journal.race()
    # Either half may be the slow one: the chances of a long record, or the pictures of a long race.
    chances = story.chances_by_turn(race, progress and (lambda done: progress(done / 2)))
    photos = [
        _photos(journal, turn) for turn in reporting(race.turns, progress and (lambda done: progress(0.5 + done / 2)))
    ]
    point = story.turning_point(chances)
    return render(
        "replay/webpage.html",
        race=race,
        words=words,
        story=story,
        photos=photos,
        point=point,
        positions_chart=positions_chart(race),
        chances_chart=chances_chart(chances, point),
        paints=PAINT,
        inks=INK,
        symbols=SYMBOL,
    ).encode(errors="replace")


def _photos(journal: Journal, turn: Turn) -> dict[Moment, str]:
    return {moment: b64encode(jpeg).decode() for moment in _MOMENTS if (jpeg := small_photo(journal, turn, moment))}
