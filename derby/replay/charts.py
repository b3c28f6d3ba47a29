"""A race's two charts as SVG, styled by `charts.css`. They hold no text of a user's."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import dist
from pathlib import Path

from markupsafe import Markup, escape

from derby.language import _, horse_name, listed, percent, space_name
from derby.language.fonts import is_japanese
from derby.referee.race import Race
from derby.replay.paints import SYMBOL
from derby.replay.story import Chances, TurningPoint
from engine import HORSES, Horse

# In the SVG's own units.
HEIGHT = 236
LEFT, RIGHT, TOP, BOTTOM = 44, 380, 24, 198
KEY_LEFT = RIGHT + 26  # where the horses' names start
LINE_HEIGHT, LETTER_WIDTH = 16, 8  # a Japanese letter is twice as wide
MARKER_WIDTH = 14
LEVEL_GAP = 1.6  # between the lines of level horses, so that none hides another


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def positions_chart(race: Race, here: int | None = None) -> Markup:
    """A line for each horse, which stops where it finishes. `here` is the number of the turn to highlight."""
    count, finish, order = len(race.turns), race.finish, list(race.places)
    tables = [race.start, *(turn.positions for turn in race.turns)]
    step = _round_step(finish, 5)
    ticks = [(space / finish, str(space)) for space in range(0, finish - step // 2, step)]
    drawn = [_grid([*ticks, (1, space_name(finish, finish))])]
    ends = []
    for horse in order:
        last = max((min(n + 1, count) for n, table in enumerate(tables) if table[horse] < finish), default=0)
        shift = (HORSES.index(horse) - 2.5) * LEVEL_GAP
        points = [(_x(n, count), _y(tables[n][horse] / finish) + shift) for n in range(last + 1)]
        drawn.append(f'<polyline class="dr-{horse}" points="{_points(points)}"/>')
        ends.append((_x(last, count), _y(tables[last][horse] / finish)))
    key_y = float(-LINE_HEIGHT)
    for index, (horse, (x, y)) in enumerate(zip(order, _side_by_side(ends), strict=True)):
        key_y = min(max(key_y + LINE_HEIGHT, y), BOTTOM - (len(order) - 1 - index) * LINE_HEIGHT)
        drawn.append(
            f'<g class="dr-{horse}"><circle cx="{x:.1f}" cy="{y:.1f}" r="{MARKER_WIDTH / 2}"/>'
            f'<text class="symbol" x="{x:.1f}" y="{y:.1f}">{SYMBOL[horse]}</text></g>{_key(horse, key_y)}'
        )
    for turn in race.turns:
        if turn.fouls:
            style = "foul" if turn.standing else "foul repaired"
            drawn.append(f'<path class="{style}" d="M{_x(turn.number, count):.1f} {BOTTOM + 8}l5.5 9h-11z"/>')
    tips = [listed((f"{horse_name(horse)} {space}" for horse, space in table.items()), ",") for table in tables]
    return _chart(_("Each horse's space after each turn"), drawn, tips, here)


def _side_by_side(markers: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """A marker that would touch that of a horse placed behind it moves aside: to the left, if there is room."""
    placed: list[tuple[float, float]] = []
    for x, y in reversed(markers):
        shifts = [*range(0, int(LEFT - x) - 1, -1), *range(RIGHT)]
        spots = ((x + shift, y) for shift in shifts)
        placed.append(next(spot for spot in spots if all(dist(spot, other) > MARKER_WIDTH for other in placed)))
    return placed[::-1]


def chances_chart(chances: Sequence[Chances], point: TurningPoint | None, here: int | None = None) -> Markup:
    """A band for each horse, as thick as its chance of winning. It ends where the winner became certain for good."""
    count = len(chances) - 1
    while count > 1 and max(chances[-1].values()) == 1 and chances[count - 1] == chances[-1]:
        count -= 1
    chances = chances[: count + 1]
    edges = [list(accumulate((chance[horse] for horse in HORSES), initial=0.0)) for chance in chances]
    drawn = [_grid([(0, "0"), (0.5, "50%"), (1, "100%")])]
    for index, horse in enumerate(HORSES):
        upper, lower = ([(_x(n, count), _y(1 - edge[i])) for n, edge in enumerate(edges)] for i in (index, index + 1))
        drawn.append(f'<polygon class="dr-{horse}" points="{_points([*upper, *lower[::-1]])}"/>')
    for index, horse in enumerate(HORSES):
        drawn.append(_key(horse, TOP + 4 + index * LINE_HEIGHT))
        if chances[0][horse] * (BOTTOM - TOP) >= LINE_HEIGHT:
            y = _y(1 - (edges[0][index] + edges[0][index + 1]) / 2)
            drawn.append(f'<text class="symbol dr-{horse}" x="{LEFT + 7}" y="{y:.1f}">{SYMBOL[horse]}</text>')
    if point:
        x = _x(point.number, count)
        drawn.append(
            f'<path class="point" d="M{x:.1f} {TOP - 6}V{BOTTOM}"/>'
            f'<text class="point" x="{x:.1f}" y="{TOP - 15}">{escape(_("Turning point"))}</text>'
        )
    tips = [listed((f"{horse_name(h)} {percent(share)}" for h, share in each.items()), ",") for each in chances]
    return _chart(_("Each horse's chance of winning after each turn"), drawn, tips, here)


def _chart(title: str, drawn: list[str], tips: list[str], here: int | None) -> Markup:
    count = len(tips) - 1
    width = (RIGHT - LEFT) / max(count, 1)
    axis = [
        f'<text class="turn" x="{_x(n, count):.1f}" y="{BOTTOM + 30}">{n or escape(space_name(0, 1))}</text>'
        for n in range(0, count + 1, _round_step(count, 8))
    ]
    columns = [
        f'<g data-turn="{n}" class="{"here" if n == here else ""}">'
        f"<title>{escape(_('After turn {turn}: {horses}').format(turn=n, horses=tips[n]))}</title>"
        f'<rect x="{_x(n, count) - width / 2:.1f}" y="{TOP}" width="{width:.1f}" height="{BOTTOM - TOP + 20}"/>'
        f'<path d="M{_x(n, count):.1f} {TOP}V{BOTTOM + 5}"/></g>'
        for n in range(1, count + 1)
    ]
    inside = "".join([*drawn, *axis, *columns])
    letters = max(len(name) * (1 + is_japanese(name)) for name in map(horse_name, HORSES))
    box = f"-6 0 {KEY_LEFT + (letters + 2) * LETTER_WIDTH} {HEIGHT}"
    return Markup(f'<svg class="dr-chart" viewBox="{box}" role="img" aria-label="{escape(title)}">{inside}</svg>')


def _grid(ticks: list[tuple[float, str]]) -> str:
    return "".join(
        f'<path class="grid" d="M{LEFT} {_y(share):.1f}H{RIGHT}"/>'
        f'<text class="tick" x="{LEFT - 8}" y="{_y(share):.1f}">{escape(label)}</text>'
        for share, label in ticks
    )


def _key(horse: Horse, y: float) -> str:
    return (
        f'<g class="dr-{horse}"><circle cx="{RIGHT + 18}" cy="{y:.1f}" r="4"/>'
        f'<text class="key" x="{KEY_LEFT}" y="{y:.1f}">{escape(horse_name(horse, capital=True))}</text></g>'
    )


def _round_step(span: int, most_ticks: int) -> int:
    return next((step for step in (1, 2, 5, 10, 20, 50, 100) if span <= step * most_ticks), 200)


def _x(number: int, count: int) -> float:
    return LEFT + (RIGHT - LEFT) * number / max(count, 1)


def _y(share: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * share


def _points(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
