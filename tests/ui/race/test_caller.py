"""What is called, and on which screen."""

import pytest

from derby.referee.race import Question, SeenTurn
from derby.ui.race.caller import Caller
from derby.ui.race.choices import remember
from derby.ui.theme import asset
from tests.saved import saw
from tests.ui.race.showing import CARD, NEXT_CARD, at, snapshot


def heard(caller, journal, screen="laptop", wish=1):
    return [(cue["sound"], cue["text"]) for cue in caller.news(snapshot(journal), screen, wish)["cues"]]


@pytest.mark.parametrize(
    ("level", "sounds"),
    [({}, ["fair", "", "", "question", "foul"]), ({"commentary": False}, ["question", "foul"]), ({"muted": True}, [])],
)
def test_each_level_says_its_share_once(journal, level, sounds):
    remember(**level)
    caller, said = Caller(), []
    for turn in (
        SeenTurn(1, CARD, at(red=3, green=1, blue=2)),
        SeenTurn(2, None, at(red=3, green=1, blue=2), open=True, question=Question("card", "Which?")),
        SeenTurn(2, NEXT_CARD, at(red=3, green=1, blue=2, yellow=2, purple=1), open=True),
    ):
        saw(journal, turn)
        said += heard(caller, journal) + heard(caller, journal)
    assert [sound for sound, _ in said] == sounds


def test_one_screen_speaks_and_one_that_asks_for_it_takes_over(journal):
    caller = Caller()
    assert not heard(caller, journal, "untouched", 0) and heard(caller, journal)
    saw(journal, SeenTurn(1, CARD, at(red=3, green=1, blue=2)))
    assert not heard(caller, journal, "second tab") and heard(caller, journal, "tv", 2)
    saw(journal, SeenTurn(2, NEXT_CARD, at(red=4, green=1, blue=2, yellow=1, purple=1)))
    assert not heard(caller, journal) and not heard(caller, journal, "tv", 0) and heard(caller, journal)


def test_nothing_is_said_over_a_foul_and_only_the_latest_news_after_it(page):
    page.add_script_tag(content=asset("sound.js"))
    script = """() => {
      const said = [];
      window.SpeechSynthesisUtterance = function (text) { this.text = text; };
      speechSynthesis.getVoices = () => [{ name: "Alex", lang: "en", localService: true }];
      speechSynthesis.speak = (each) => each.text && said.push(each);
      unlockSound();
      for (const [sound, text] of [["foul", "Foul."], ["fair", "old"], ["fair", "new"]])
        call({ cues: [{ sound, text }] });
      const during = said.length;
      said[0].onend();
      call({ cues: [] });
      return [during, said.map((each) => each.text)];
    }"""
    assert page.evaluate(script) == [1, ["Foul.", "new"]]
