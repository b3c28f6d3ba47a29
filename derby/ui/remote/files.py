"""The small pages' own files. They load nothing from anywhere else."""

import json
from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from derby.language.markup import render
from derby.ui.theme import asset, paints_css

Texts = Callable[[], dict[str, str]]  # what a page's script says, in the language of the request


def text_route(path: str, media_type: str, text: str) -> Route:
    async def send(request: Request) -> Response:
        return Response(text, media_type=media_type)

    return Route(path, send)


def html_route(path: str, page: str, texts: Texts) -> Route:
    async def send(request: Request) -> Response:
        return HTMLResponse(render(f"ui/remote/{page}.html", texts=json.dumps(texts())))

    return Route(path, send)


def page_routes(page: str, texts: Texts, styles: list[str], scripts: list[str]) -> list[Route]:
    """The page, and beside it one style sheet and one script, each joined from the shared files that are named."""
    css = [paints_css(), *(asset(f"{name}.css") for name in (*styles, "remote/common", f"remote/{page}"))]
    js = [asset(f"{name}.js") for name in (*scripts, "language", "remote/common", f"remote/{page}")]
    return [
        html_route("/{secret}/", page, texts),
        text_route("/page.css", "text/css", "\n".join(css)),
        text_route("/page.js", "text/javascript", "\n".join(js)),
        text_route("/horse.svg", "image/svg+xml", asset("horse.svg")),
    ]
