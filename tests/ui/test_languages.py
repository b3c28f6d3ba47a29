"""Japanese is the pseudo-language: on its pages, any word in Latin letters is one that was never marked."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect
from streamlit.components.v2.bidi_component.state import ComponentResult
from streamlit.testing.v1 import AppTest

from derby.capture.feeds import Status
from derby.language import _, speaking
from derby.language.catalogues import messages
from derby.live.loop import Live, Snapshot
from derby.live.sources import Source
from derby.observe.readiness import CAMERA_MOVES
from derby.observe.view import TableView
from derby.referee.race import SeenTurn, about_the_order
from derby.replay.webpage import html_bytes
from derby.ui.race.caller import Caller
from derby.ui.theme import asset
from tests.saved import GREEN, RED, begun, card, saw, table, whole_race
from tests.ui.pages import button
from tests.ui.race.showing import snapshot

NAMES = "Derby Referee Larkspur Downs plain oval Letter JSON HTML CSV ZIP PDF zip"
SHOWN = (
    "label",
    "body",
    "help",
    "placeholder",
    "text",
    "content",
    "options",
    "popover",
    "expandable",
    "dialog",
    "title",
)
VOICES = {"Daniel": "en-GB", "Kyoko": "ja-JP"}
# Icons are words in a font of their own, and the menu names each language in itself.
READ_THE_PAGE = """() => {
  const hidden = [...document.querySelectorAll('[data-testid=stIconMaterial], [translate=no], select')];
  hidden.forEach((element) => (element.style.display = "none"));
  const text = document.body.innerText;
  hidden.forEach((element) => (element.style.display = ""));
  return text;
}"""
LISTEN = """([voices, news]) => new Promise((heard) => {
  window.SpeechSynthesisUtterance = class {};
  Object.assign(speechSynthesis, { getVoices: () => voices, speak: (said) => heard(said.voice.name) });
  playTune = () => setTimeout(() => heard("chime"));
  call(news);
})"""


def latin_words(text):
    labels = re.findall(r'(?:alt|title|aria-label)="([^"]*)"', text)
    text = re.sub(r"<(style|script)\b.*?</\1>|<[^>]*>|:material/\w+:|:\w+\[", " ", text, flags=re.DOTALL)
    return set(re.findall("[A-Za-z]{3,}", unescape(" ".join([text, *labels])))) - set(NAMES.split())


def texts(value):
    """Of an element's message to the browser."""
    if isinstance(value, str):
        yield value
    elif hasattr(value, "ListFields"):
        yield from (text for field, inner in value.ListFields() if field.name in SHOWN for text in texts(inner))
    elif value is not None:
        yield from (text for inner in value for text in texts(inner))


def in_japanese():
    from importlib import import_module

    import streamlit as st

    from derby.language import speaking
    from derby.ui.navigation import PAGES

    with speaking("ja"):
        import_module(PAGES[st.query_params["page"]][2]).page()


@pytest.fixture
def shown(monkeypatch):
    def visit(page, journal=None, next_race=None, **query):
        view = TableView(advice=(CAMERA_MOVES,))
        now = Snapshot(Source("phone"), Status("live"), view, journal, journal and journal.race(), next_race=next_race)
        monkeypatch.setattr(Live, "snapshot", lambda self: now)
        app = AppTest.from_function(in_japanese, default_timeout=120)
        app.query_params.update(page=page, **query)
        assert not app.run().exception
        text = " ".join(text for node in app.main for text in texts(node.proto))
        assert len(re.findall("[ぁ-ん]", text)) > 10
        return text

    monkeypatch.setattr(Live, "preview", lambda *args, **more: None)
    monkeypatch.setattr("derby.capture.cameras.list_cameras", list)
    # Components with scripts of their own need a browser.
    monkeypatch.setattr("streamlit.components.v2.bidi_component.main.BidiComponentMixin._bidi_component", scriptless)
    return visit


def scriptless(*args, **more):
    return ComponentResult({}, {})


@pytest.mark.parametrize("page", ["race", "replays", "how-to-play", "teach", "editions"])
def test_a_page_has_no_english(shown, page):
    assert latin_words(shown(page)) == set()


def test_a_race_has_no_english_from_the_deal_to_its_replay(shown):
    journal, finished = begun(), whole_race()
    pages = [shown("race", journal)]
    saw(journal, SeenTurn(1, card(RED, GREEN), table(red=5, green=1), open=True))
    pages.append(shown("race", journal))
    saw(journal, SeenTurn(2, card(GREEN, RED), table(red=12, green=12), question=about_the_order((RED, GREEN))))
    pages += [shown("race", journal), shown("race", finished, begun().race())]
    pages += [shown("replays"), shown("replays", race=finished.id)]
    with speaking("ja"):
        pages.append(html_bytes(finished).decode())
    assert [latin_words(page) for page in pages] == [set()] * len(pages)


def test_english_would_be_noticed():
    assert latin_words('<p class="dr-quiet" title="Leader">赤 :material/flag: Larkspur won</p>') == {"Leader", "won"}


@pytest.mark.slow
def test_each_browser_has_its_language_also_in_dialogs_and_in_streamlits_own_texts(server, new_page):
    hungarian, other = new_page(locale="hu-HU"), new_page(locale="de-DE")
    hungarian.goto(f"{server.url}/editions")
    other.goto(f"{server.url}/how-to-play")
    button(hungarian, "Zip importálása").click()
    expect(hungarian.get_by_test_id("stFileUploader")).to_contain_text("Feltöltés")
    expect(hungarian.get_by_test_id("stFileUploader")).to_contain_text("Fájlonként")
    hungarian.locator("input[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    hungarian.get_by_test_id("stFileChip").hover()
    expect(hungarian.get_by_role("tooltip")).to_contain_text("fájl")
    expect(hungarian.locator("html")).to_have_attribute("lang", "hu")

    expect(other.get_by_role("heading", name="The phantom rule")).to_be_visible()
    other.get_by_label("Language").select_option("日本語")
    expect(other.get_by_role("heading", name="ファントムのルール")).to_be_visible()
    other.get_by_role("radio", name="紫").click()
    expect(other.get_by_role("status").filter(has_text="紫はこのカード")).to_be_visible()
    other.goto(f"{server.url}/editions")
    expect(other.get_by_label("言語")).to_have_value("ja")
    expect(hungarian.get_by_label("Nyelv")).to_have_value("hu")


def english_words(text, language):
    """Hungarian is in Latin letters too, so there a word is English if only the English catalogue has it."""
    if language == "ja":
        return latin_words(text)
    catalogue = [message for message in messages(language) if message.id]
    english, own = (
        set(re.findall(r"\w{3,}", str([getattr(m, side) for m in catalogue]).lower())) for side in ("id", "string")
    )
    own -= set(re.findall(r"\{(\w+)", str([message.string for message in catalogue])))
    return {word for word in re.findall(r"\w{3,}", text) if word.lower() in english - own} - set(NAMES.split())


@pytest.mark.slow
def test_the_demo_has_no_english_in_a_hungarian_or_a_japanese_browser(start_server, new_page):
    server, seats = start_server("--demo"), {"hu": "2. játékos", "ja": "プレイヤー2"}
    pages = {language: new_page(locale=language) for language in seats}
    for page in pages.values():
        page.goto(server.url)

    def check(shown):
        for language, page in pages.items():
            expect(page.locator(shown).first).to_be_visible()
            expect(page.locator("body")).to_contain_text(seats[language])
            assert english_words(page.evaluate(READ_THE_PAGE), language) == set()

    check(".dr-foul")
    for language, page in pages.items():
        page.goto(f"{server.url}/replays")
        with speaking(language):
            button(page, _("Replay")).first.click()
    check(".dr-title")
    assert english_words("Player 2: sprint, lila", "hu") == {"Player", "sprint"}


@pytest.mark.parametrize(("language", "heard"), [("ja", "Kyoko"), ("en", "Daniel"), ("hu", "chime")])
def test_a_call_is_spoken_by_a_voice_of_its_language_or_not_at_all(page, language, heard):
    voices = [{"name": name, "lang": lang, "localService": True} for name, lang in VOICES.items()]
    journal = begun()
    saw(journal, SeenTurn(1, card(RED, GREEN), table(red=5, green=1), open=True))
    with speaking(language):
        sound = Caller().news(snapshot(journal), "laptop", 1)
    page.add_script_tag(content=asset("sound.js"))
    assert page.evaluate(LISTEN, [voices, sound]) == heard
