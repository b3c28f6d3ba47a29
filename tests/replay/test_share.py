import io

import av
import numpy as np
import pytest
from PIL import Image, ImageColor

from derby.journal.journal import Journal
from derby.people.evenings import evening_of
from derby.people.score import PlayerScore
from derby.replay import finish, poster
from derby.replay.paints import PAINT
from engine import DerbyError
from tests.referee.described import B_MOVES, A, B
from tests.replay.clips.filmed import FilmedTable, story
from tests.saved import PLAYERS, begun, whole_race


@pytest.fixture
def written(monkeypatch):
    """Each line of text that is drawn, with the box that it takes."""
    lines, text = {}, poster.ImageDraw.ImageDraw.text

    def noting(draw, xy, line, colour, font, anchor, **more):
        lines[line] = draw.textbbox(xy, line, font, anchor)
        text(draw, xy, line, colour, font, anchor, **more)

    monkeypatch.setattr(poster.ImageDraw.ImageDraw, "text", noting)
    poster._drawn.cache_clear()
    return lines


def test_the_picture_has_the_winner_the_podium_and_tonights_score(written):
    race = whole_race().race()
    image = Image.open(io.BytesIO(poster.poster_bytes(race, evening_of(race).score)))
    assert {f"{PLAYERS[0]} wins", "Tonight's score", *PLAYERS} <= set(written)
    first, second, third = (ImageColor.getrgb(PAINT[horse]) for horse in race.ranking[:3])
    assert [image.getpixel((x, poster.PODIUM_FOOT - 5)) for x in (100, 420, 740)] == [second, first, third]


def test_nobody_is_named_before_the_winner_is_revealed(written):
    journal = begun()
    journal.set_pick(PLAYERS[0], 0, 1, next(iter(PAINT)))
    journal.end_early()
    poster.poster_bytes(journal.race(), [])
    assert not any(PLAYERS[0] in line for line in written) and any("ended early" in line for line in written)


@pytest.mark.parametrize("name", ["Ő" * 10_000, "花子" * 40, "a\x00\u202eb"])
def test_any_name_stays_in_its_column(written, name):
    poster.poster_bytes(whole_race().race(), [PlayerScore(name, wins=77)])
    (box,) = (box for line, box in written.items() if line[:1] == name[0] and line[1] in name)
    assert box[2] < written["77"][0]


def test_a_hungarian_name_in_a_japanese_sentence_has_its_own_font(written):
    poster.poster_bytes(whole_race().race(), [PlayerScore("Győzőさん")])
    assert written["Győző"][2] == pytest.approx(written["さん"][0], abs=5)


def test_the_video_shows_the_first_horse_home_and_then_the_result():
    table = FilmedTable(finish=5).lay(A).move(red=3, green=1, purple=2).wait(3).lay(B).move(**B_MOVES)
    table.end()
    data = finish.finish_video(table.journal)
    assert story(data) == [(1, 6), (2, 6), (2, "hand"), (2, 14)]
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(io.BytesIO(data)) as video:
        stream, frames = video.streams.video[0], list(video.decode())
        assert (stream.profile, stream.pix_fmt, stream.average_rate) == ("Constrained Baseline", "yuv420p", finish.FPS)
    assert np.abs(frames[-1].to_ndarray(format="rgb24")[-2, 1] - np.array(ImageColor.getrgb(poster.GREEN))).max() < 12


def test_a_race_that_was_not_filmed_says_so():
    with pytest.raises(DerbyError, match="no clip of the finish"):
        finish.finish_video(Journal.open(whole_race().id))
