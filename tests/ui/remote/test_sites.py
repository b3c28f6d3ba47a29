"""The two small servers, on loopback, with the camera loop replaced by a journal written by hand."""

import asyncio
import json
import os
import re
import socket
import ssl
import sys
from html import unescape
from http.client import HTTPConnection, HTTPSConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

from derby.capture.feeds import Status
from derby.capture.phone import PhoneFeed
from derby.capture.screen import Screen
from derby.live.loop import Live, Snapshot
from derby.live.sources import Source
from derby.observe.view import Advice, TableView
from derby.referee.race import Question, SeenTurn
from derby.ui.listening import CONNECTIONS_EACH, listen
from derby.ui.race.caller import Caller
from derby.ui.remote import credentials, guard, pairing, photos, scoreboard
from derby.ui.remote import site as site_module
from derby.ui.remote.camera import CAMERA, MAX_FRAME_BYTES, phone_is_connected
from derby.ui.remote.pairing import Pairing
from derby.ui.remote.photos import PhotoInbox
from derby.ui.remote.scoreboard import PAIRING, SCOREBOARD
from engine import Bet, DerbyError
from tests.saved import BLUE, GREEN, RED, begun, card, jpeg, saw, short_race, table

FRAME = jpeg(wh=(320, 180))
GREEDY = SeenTurn(1, card(RED, GREEN), table(red=5, green=1), open=True)


@pytest.fixture(autouse=True)
def sites(monkeypatch):
    for site in (CAMERA, SCOREBOARD):
        monkeypatch.setattr(site, "ports", [0])
    yield
    CAMERA.stop()
    SCOREBOARD.stop()


@pytest.fixture
def loop(monkeypatch):
    """What the camera loop would hold."""
    held = SimpleNamespace(journal=None, view=TableView(), next_race=None, screen=Screen())
    held.feed = PhoneFeed(held.screen)
    monkeypatch.setattr(held.screen, "wants_frame", lambda: True)

    def snapshot(self):
        race = held.journal and held.journal.race()
        return Snapshot(Source("phone"), Status("live"), held.view, held.journal, race, next_race=held.next_race)

    monkeypatch.setattr(Live, "snapshot", snapshot)
    monkeypatch.setattr(Live, "feed", held.feed)
    return held


def ask(url, body=None, **headers):
    """The status and the text. Like a phone past its warning, it takes any certificate."""
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc)
    if parts.scheme == "https":
        trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
        connection = HTTPSConnection(parts.netloc, context=trusting)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", f"{parts.path}?{parts.query}", body, headers)
    with connection.getresponse() as reply:
        answer = reply.status, reply.read().decode()
    connection.close()
    return answer


def listening():
    return {each.laddr for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN}


def buttons():
    """Where each of the scoreboard's buttons sends its answer."""
    parts = json.loads(ask(f"{SCOREBOARD.link}news")[1])["parts"]
    found = re.findall(r'data-prompt="(.*?)" data-answer="(.*?)"', "".join(parts.values()))
    return {
        unescape(name): f"{SCOREBOARD.link}answer?{urlencode({'prompt': prompt, 'answer': unescape(name)})}"
        for prompt, name in found
    }


def press(url):
    return ask(url, b"")[0]


@pytest.mark.parametrize("site", [CAMERA, SCOREBOARD], ids=lambda site: site.name)
def test_a_site_listens_only_between_start_and_stop_and_only_for_its_own_secret(site, loop):
    before = listening()
    CAMERA.start()
    SCOREBOARD.start()
    site.start()  # a second tap
    assert [address.ip for address in listening() - before] == ["127.0.0.1"] * 2
    other = CAMERA if site is SCOREBOARD else SCOREBOARD
    assert ask(f"{site.link}news")[0] == 200
    for wrong in (other.secret, site.secret[:-1], "", "%C3%A9", f"page.js/../{site.secret}"):
        assert ask(f"{site.origin}/{wrong}/news")[0] == 403
    for laptops_own in ("live/picture", "_stcore/health", "replays"):
        assert ask(f"{site.link}{laptops_own}")[0] == 404
    assert ask(f"{site.link}news", origin="http://elsewhere.test")[0] == 403
    assert ask(f"{site.link}news", origin="null")[0] == 403
    assert ask(f"{site.link}news", host="elsewhere.test")[0] == 403
    CAMERA.stop()
    SCOREBOARD.stop()
    assert listening() == before


def test_secret_and_certificate_outlast_a_restart_but_a_revoked_secret_does_not(derby_home, loop):
    def restart():
        CAMERA.stop()
        CAMERA.start()
        return CAMERA.secret, ssl.get_server_certificate(("127.0.0.1", urlsplit(CAMERA.origin).port))

    first, certificate = restart()
    assert restart() == (first, certificate)
    ask(f"{CAMERA.link}news")
    CAMERA.revoke()
    assert not phone_is_connected()  # so the new code shows at once
    assert ask(f"{CAMERA.origin}/{first}/news")[0] == 403
    assert ask(f"{CAMERA.link}news")[0] == 200
    assert restart()[0] != first
    for file in (derby_home / "remote").iterdir():
        assert os.name != "posix" or file.stat().st_mode & 0o077 == 0
        file.write_text("")
    secret, renewed = restart()
    assert (len(secret), renewed != certificate) == (22, True)
    os.utime(derby_home / "remote" / "127.0.0.1.pem", (0, 0))
    assert restart()[1] != renewed


def test_a_secret_from_a_newer_version_is_left_alone(derby_home):
    (derby_home / "remote").mkdir(parents=True)
    (derby_home / "remote" / "camera.json").write_text('{"format": 2}')
    with pytest.raises(DerbyError, match="newer"):
        credentials.kept_secret("camera")


def test_only_a_jpeg_of_a_sane_size_is_a_frame(loop):
    CAMERA.start()
    url = f"{CAMERA.link}frame?sender=a"
    assert ask(url, b"", content_length=str(MAX_FRAME_BYTES + 1))[0] == 413  # with no body sent
    assert ask(url, b"", transfer_encoding="chunked")[0] == 411
    assert ask(url, jpeg(wh=(2400, 130)))[0] == 413
    assert ask(url, jpeg(wh=(8, 8)))[0] == 413
    for junk in (b"", b"shopping list", FRAME[:30]):
        assert ask(url, junk)[0] == 415
    assert loop.screen.still() is None
    assert ask(url, FRAME)[0] == 200
    assert loop.screen.still().shape == (180, 320, 3)


def test_the_phone_hears_the_advice_and_a_second_phone_waits(loop, monkeypatch):
    monkeypatch.setattr("derby.capture.feeds.SENDER_PATIENCE_S", 1000)
    CAMERA.start()
    loop.view = TableView(advice=(Advice("too_dark", "It is too dark."),))
    first, second = (json.loads(ask(f"{CAMERA.link}frame?sender={phone}", FRAME)[1]) for phone in "ab")
    assert (first["wants"], first["text"]) == ("frames", "It is too dark.")
    assert (second["wants"], second["title"]) == ("nothing", "Another phone is the camera")


def test_a_flood_is_refused_and_takes_nothing_from_the_secrets_holder(loop, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(guard, "monotonic", lambda: clock.now)
    SCOREBOARD.start()
    guesses = [ask(f"{SCOREBOARD.origin}/{n}/news", x_forwarded_for=f"192.0.2.{n}")[0] for n in range(40)]
    assert guesses == [403] * 32 + [429] * 8
    held = [ask(f"{SCOREBOARD.link}news")[0] for _ in range(250)]
    assert (set(held[:240]), held[-1]) == ({200}, 429)
    clock.now += 1
    assert ask(f"{SCOREBOARD.link}news")[0] == 200


@pytest.mark.parametrize("site", [CAMERA, SCOREBOARD], ids=["before the handshake", "plain"])
def test_idle_connections_cannot_pile_up(loop, site):
    site.start()
    address = "127.0.0.1", urlsplit(site.origin).port
    idle = [socket.create_connection(address, 60) for _ in range(CONNECTIONS_EACH + 5)]
    assert [each.recv(1) for each in idle[:5]] == [b""] * 5
    assert ask(site.link)[0] == 200
    for each in idle:
        each.close()


@pytest.mark.parametrize(("delay", "status"), [("deadline", 408), ("new code", 403)])
def test_a_body_that_comes_late_is_refused(loop, monkeypatch, delay, status):
    CAMERA.start()
    monkeypatch.setattr(guard, "BODY_S", 0 if delay == "deadline" else 60)
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    host = urlsplit(CAMERA.origin)
    with trusting.wrap_socket(socket.create_connection((host.hostname, host.port), 60)) as phone:
        head = f"Host: {host.netloc}\r\nContent-Length: {len(FRAME)}\r\nExpect: 100-continue"
        phone.sendall(f"POST /{CAMERA.secret}/frame?sender=a HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert b" 100 " in phone.recv(1000)  # the headers have passed
        if delay == "new code":
            CAMERA.revoke()
            phone.sendall(FRAME)
        assert b" %d " % status in phone.recv(1000)
    assert loop.feed.sender == ""


def test_an_address_that_cannot_be_bound_is_passed_over(loop, monkeypatch):
    def bind(address, ports):
        if address == "unplugged":
            raise DerbyError("Can't listen.")
        return listen(address, ports)

    monkeypatch.setattr(site_module, "home_addresses", lambda: {"unplugged": "Ethernet", "127.0.0.1": "Wi-Fi"})
    monkeypatch.setattr(site_module, "listen", bind)
    SCOREBOARD.start("unplugged")
    assert SCOREBOARD.address == "127.0.0.1" and ask(SCOREBOARD.link)[0] == 200


def test_windows_gets_the_event_loop_that_outlives_a_dropped_client(loop, monkeypatch):
    SCOREBOARD.start()
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        assert SCOREBOARD._serving.server.config.get_loop_factory() is asyncio.SelectorEventLoop


def test_a_tv_gets_the_secret_only_once_its_code_is_typed_on_the_laptop():
    def knock(ticket=""):
        return json.loads(ask(f"{SCOREBOARD.origin}/pair?ticket={ticket}", b"")[1])

    SCOREBOARD.start()
    tv, neighbour = knock(), knock()
    assert knock(tv["ticket"]) == tv | {"secret": ""}
    with pytest.raises(DerbyError, match="No screen"):
        PAIRING.confirm("0000", SCOREBOARD.secret)
    PAIRING.confirm(tv["code"], SCOREBOARD.secret)
    assert [knock(ticket)["secret"] for ticket in (neighbour["ticket"], tv["code"])] == ["", ""]
    assert knock(tv["ticket"])["secret"] == SCOREBOARD.secret
    assert ask(f"{SCOREBOARD.origin}/pair", b"")[0] == 429


def test_the_code_of_a_screen_that_has_gone_lapses(monkeypatch):
    waiting = Pairing()
    code = waiting.ask("tv", "").code
    monkeypatch.setattr(pairing, "GONE_S", 0)
    with pytest.raises(DerbyError, match="No screen"):
        waiting.confirm(code, "secret")


def test_an_answer_counts_once_and_only_for_what_it_was_about(loop):
    SCOREBOARD.start()
    loop.journal = journal = begun()
    saw(journal, GREEDY)
    first = buttons()
    assert list(first) == ["Let it stand", "orange", "yellow", "blue", "purple", "None yet"]
    assert [press(first["blue"]), press(first["blue"]), press(first["Let it stand"])] == [204, 409, 409]
    assert (journal.race().positions, journal.revision) == (table(red=3, green=1, blue=2), 1)
    undo = buttons()["Undo"]
    assert [press(undo), press(undo), press(first["blue"])] == [204, 409, 409]
    assert journal.race().positions == GREEDY.positions

    stale = buttons()["Let it stand"]
    saw(journal, SeenTurn(1, GREEDY.card, table(red=3, green=4), open=True))  # another foul in the same turn
    assert press(stale) == 409
    loop.journal = begun()
    saw(loop.journal, GREEDY)  # the same foul in another race
    assert (press(first["Let it stand"]), loop.journal.revision) == (409, 0)
    loop.journal = None
    assert press(stale) == 409


def test_the_scoreboard_answers_a_question_and_keeps_names_as_text(loop):
    SCOREBOARD.start()
    loop.journal = begun()
    question = Question("position", "Where is blue?", BLUE, spaces=(0, 2))
    saw(loop.journal, SeenTurn(1, GREEDY.card, table(red=3, green=1), open=True, question=question))
    assert "&lt;b&gt;Á" in ask(f"{SCOREBOARD.link}news")[1]
    assert press(buttons()["blue on 2"]) == 204
    assert loop.journal.race().turns[0].verdict == "legal"


def test_the_scoreboard_follows_the_evening_and_gives_no_winner_away(loop):
    def shown():
        parts = json.loads(ask(f"{SCOREBOARD.link}news")[1])["parts"]
        return [" ".join(unescape(re.sub("<[^>]*>", " ", parts[part])).split()) for part in ("call", "table")]

    SCOREBOARD.start()
    loop.journal = begun(players=("Ana", "Ben"))
    assert "Deal 15 cards each" in shown()[1]

    bets = Bet("Ana", GREEN), Bet("Ben", RED)
    loop.journal = short_race("2026-03-07T20:00", ("Ana", "Ben"), *bets, revealed=False)
    call, between = shown()
    assert call == "Are all the bets in? Reveal the winner"
    assert "Ben 0 0 0" in between and "begins by itself. Ben starts." in between
    loop.journal.reveal()
    call, between = shown()
    assert call.startswith("Ben wins!") and "1 Ben 1 1 1" in between

    loop.next_race = begun(players=("Ben", "Ana")).race()
    call, between = shown()
    assert call.startswith("Ben wins!")
    assert all(words in between for words in ("Ben 1st red Wins", "It is lined up. Ben starts.", "1 Ben 1 1 1"))


def test_each_screen_has_its_own_language(loop, monkeypatch):
    def heard(headers):
        monkeypatch.setattr(scoreboard, "CALLER", Caller())
        return json.loads(ask(f"{SCOREBOARD.link}news?sound=here", **headers)[1])["calls"]

    SCOREBOARD.start()
    CAMERA.start()
    loop.journal = begun()
    saw(loop.journal, GREEDY)
    asking = [{}, {"accept_language": "ja-JP,en"}, {"accept_language": "ja", "cookie": "a=b; derby-language=hu"}]
    sounds = list(map(heard, asking))
    assert [(sound["lang"], sound["cues"][0]["text"][:13]) for sound in sounds] == [
        ("en", "Foul. Red is "),
        ("ja-JP", "反則です。赤はこのカードの"),
        ("hu-HU", "Szabálytalan!"),
    ]
    assert len({sound["cues"][0]["id"] for sound in sounds}) == 1
    assert '<html lang="ja"' in ask(CAMERA.link, accept_language="ja", cookie="derby-language=../xx")[1]
    assert ask(f"{CAMERA.origin}/old/", accept_language="hu")[1].startswith("Ez a kód már nem érvényes.")


def test_a_photo_is_taken_in_only_for_what_the_laptop_asks():
    inbox = PhotoInbox()
    with pytest.raises(DerbyError, match="not asking"):
        inbox.put("", b"unasked")
    inbox.ask("cards")
    for _ in range(photos.MAX_WAITING):
        inbox.put("cards", b"cards")
    with pytest.raises(DerbyError, match="Wait a moment"):
        inbox.put("cards", b"one too many")
    assert not inbox.ask("board")
    with pytest.raises(DerbyError, match="not asking"):
        inbox.put("cards", b"late")
    inbox.put("board", b"board")
    assert (inbox.take(), inbox.take()) == ([b"board"], [])
