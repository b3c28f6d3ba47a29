import asyncio
import socket
from types import SimpleNamespace

import pytest

from derby.ui import launch
from derby.ui.server import LocalOnly
from engine import DerbyError


def gets_through(kind, **headers):
    reached = []

    async def app(scope, receive, send):
        reached.append(scope)

    async def ignore(message):
        pass

    scope = {"type": kind, "headers": [(name.encode(), value.encode()) for name, value in headers.items()]}
    asyncio.run(LocalOnly(app)(scope, None, ignore))
    return bool(reached)


@pytest.mark.parametrize("kind", ["http", "websocket"])
def test_only_the_views_own_pages_are_served(kind):
    assert gets_through(kind, host="127.0.0.1:8501")
    assert gets_through(kind, host="localhost:8501", origin="http://localhost:8501")
    assert not gets_through(kind, host="elsewhere.test:8501")
    assert not gets_through(kind, host="127.0.0.1:8501", origin="http://elsewhere.test")


def test_it_listens_on_loopback_and_names_a_port_that_is_taken():
    with launch.listen(0) as listener:
        address, port = listener.getsockname()
        assert (listener.family, address) == (socket.AF_INET, "127.0.0.1")
        with pytest.raises(DerbyError, match=f"Can't listen on port {port}"):
            launch.listen(port)


@pytest.fixture
def views(monkeypatch):
    """The ports that were served and the addresses opened. `meanwhile` is done while the next view is served."""
    views = SimpleNamespace(served=[], opened=[], meanwhile=[])

    def run(server, listeners):
        views.served.append(listeners[0].getsockname()[1])
        if views.meanwhile:
            views.meanwhile.pop()()

    monkeypatch.setattr(launch, "USUAL_PORTS", [0])
    monkeypatch.setattr(launch, "start_demo", lambda: None)
    monkeypatch.setattr(launch.uvicorn, "Config", lambda *app, **settings: None)
    monkeypatch.setattr(launch.uvicorn.Server, "run", run)
    monkeypatch.setattr(launch.webbrowser, "open", views.opened.append)
    return views


def test_a_second_start_opens_the_view_that_is_running_but_not_one_that_has_stopped(views, capsys):
    views.meanwhile.append(lambda: launch.serve(None, True, False))
    launch.serve(None, False, False)
    (port,) = views.served
    assert views.opened == [f"http://127.0.0.1:{port}"]
    assert f"already running at {views.opened[0]}" in capsys.readouterr().out
    launch.serve(None, False, False)
    assert len(views.served) == 2


@pytest.mark.parametrize(("port", "demo"), [(0, False), (None, True)])
def test_a_port_or_the_demo_gets_a_view_of_its_own(views, port, demo):
    views.meanwhile.append(lambda: launch.serve(port, False, demo))
    launch.serve(None, False, False)
    assert len(set(views.served)) == 2


def test_a_home_that_cannot_be_written_does_not_stop_the_view(views, derby_home):
    derby_home.write_text("a file")
    launch.serve(None, False, False)
    assert len(views.served) == 1
