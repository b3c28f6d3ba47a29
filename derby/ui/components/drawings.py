"""Horses, cards and the track as HTML for `st.html`. Their markup is in `drawings.html`, their looks in `style.css`."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup

from derby.language import horse_name, translated
from derby.language.markup import macros
from derby.replay.paints import INK as INK
from derby.replay.paints import PAINT as PAINT
from derby.replay.paints import SYMBOL
from engine import HORSES, Card, Horse, Positions, Target
from engine.ranking import standings

_MARKDOWN_COLOUR = {horse: "violet" if horse == Horse.PURPLE else horse.value for horse in HORSES}
_draw = macros("ui/components/drawings.html", symbol=SYMBOL.get)


def horse_label(horse: Horse) -> str:
    """A horse in Markdown, as for a button or the `format_func` of pills."""
    return f"{horse_mark(horse)} {horse_name(horse, capital=True)}"


def horse_mark(*horses: Horse) -> str:
    return "".join(f":{_MARKDOWN_COLOUR[horse]}[{SYMBOL[horse]}]" for horse in horses)


def card_label(card: Card) -> str:
    """A card as a picture in Markdown, for a button."""
    svg = _draw.card_svg(card, PAINT, INK)
    return f"![{translated(card)}](data:image/svg+xml;base64,{b64encode(svg.encode()).decode()})"


def chip(horse: Horse, more: object = "") -> Markup:
    """A horse's name on its colour, and any text after it."""
    return _draw.chip(horse, str(more))


def chips(horses: Iterable[Horse]) -> Markup:
    return Markup(" ").join(map(chip, horses))


def card_html(card: Card | None, small: bool = False) -> Markup:
    """A race card by its values. None draws a card that isn't known."""
    return _draw.card(card, small)


def track_html(
    positions: Positions,
    finish: int,
    ranking: Sequence[Horse] = (),
    before: Positions | None = None,
    targets: Iterable[Target] = (),
) -> Markup:
    """A lane for each horse, the leader on top. `before` adds this turn's moves, `targets` where horses belong."""
    return _draw.track(standings(ranking, positions), positions, before or positions, dict(targets), finish)


def ranking_html(ranking: Sequence[Horse]) -> Markup:
    """The ranking table's six slots."""
    return _draw.ranking([*map(chip, ranking), *[None] * (len(HORSES) - len(ranking))])


def podium_html(places: Mapping[Horse, int]) -> Markup:
    """Every horse on a step as high as its place deserves."""
    return _draw.podium(places)


def svg_html(svg: str, description: str) -> Markup:
    return _draw.picture("svg+xml", b64encode(svg.encode()).decode(), description)


def picture_html(picture: bytes, description: str) -> Markup:
    """A JPEG or PNG. Unlike `st.image`, this leaves nothing behind in the server or the browser's cache."""
    return _draw.picture("png" if picture.startswith(b"\x89PNG") else "jpeg", b64encode(picture).decode(), description)
