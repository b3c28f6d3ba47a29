"""A race's two charts as SVG, styled by `charts.css`. They hold no text of a user's."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from engine import HORSES, Horse
from referee.replay.story import Chances, TurningPoint
from referee.turns import Race

# In the SVG's own units.
WIDTH, HEIGHT = 560, 270
LEFT, RIGHT, TOP, BOTTOM = 46, 490, 26, 228
LINE_HEIGHT = 15
LEVEL_GAP = 2.0  # between the lines of level horses, so that none hides another


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def positions_chart(race: Race, here: int | None = None) -> str:
    """A line for each horse. `here` is the number of the turn to highlight."""
    tables = [race.start, *(turn.positions for turn in race.turns)]

    def y(horse: Horse, space: int) -> float:
        return _y(space / race.finish) + (HORSES.index(horse) - 2.5) * LEVEL_GAP

    step = _round_step(race.finish, 5)
    ticks = [(space / race.finish, str(space)) for space in range(0, race.finish - step // 2, step)]
    drawn = [_grid([*ticks, (1, "Finish")])]
    label_y = float(-LINE_HEIGHT)
    labels = []
    for horse in race.places:
        points = [(_x(n, race), y(horse, table[horse])) for n, table in enumerate(tables)]
        # A line stops where its horse finishes.
        last = max((n for n, table in enumerate(tables) if table[horse] < race.finish), default=-1) + 1
        end_x, end_y = points[: last + 1][-1]
        drawn.append(
            f'<g class="dr-{horse}"><polyline points="{_points(points[: last + 1])}"/>'
            f'<circle cx="{end_x:.1f}" cy="{end_y:.1f}" r="7"/>'
            f'<text class="initial" x="{end_x:.1f}" y="{end_y:.1f}">{horse[0].upper()}</text></g>'
        )
        label_y = max(label_y + LINE_HEIGHT, _y(tables[-1][horse] / race.finish))
        labels.append((horse, label_y))
    for index, (horse, wanted_y) in enumerate(labels):
        label_y = min(wanted_y, BOTTOM - (len(labels) - 1 - index) * LINE_HEIGHT)
        drawn.append(_key(horse, label_y))
    for turn in race.turns:
        if turn.fouls:
            style = "foul" if turn.standing else "foul repaired"
            drawn.append(f'<path class="{style}" d="M{_x(turn.number, race):.1f} {BOTTOM + 8}l5.5 9h-11z"/>')
    tips = [", ".join(f"{horse} {space}" for horse, space in table.items()) for table in tables]
    return _chart("Each horse's space after each turn", race, drawn, tips, here)


def chances_chart(race: Race, chances: Sequence[Chances], point: TurningPoint | None, here: int | None = None) -> str:
    """A band for each horse, as thick as its chance of winning."""
    edges = [list(accumulate((chance[horse] for horse in HORSES), initial=0.0)) for chance in chances]
    drawn = [_grid([(0, "0"), (0.5, "50%"), (1, "100%")])]
    for index, horse in enumerate(HORSES):
        upper, lower = ([(_x(n, race), _y(1 - edge[i])) for n, edge in enumerate(edges)] for i in (index, index + 1))
        drawn.append(f'<polygon class="dr-{horse}" points="{_points([*upper, *lower[::-1]])}"/>')
    for index, horse in enumerate(HORSES):
        drawn.append(_key(horse, TOP + 4 + index * LINE_HEIGHT))
        if chances[0][horse] * (BOTTOM - TOP) >= LINE_HEIGHT:
            y = _y(1 - (edges[0][index] + edges[0][index + 1]) / 2)
            drawn.append(f'<text class="initial dr-{horse}" x="{LEFT + 7}" y="{y:.1f}">{horse[0].upper()}</text>')
    if point:
        x = _x(point.number, race)
        drawn.append(
            f'<path class="point" d="M{x:.1f} {TOP - 6}V{BOTTOM}"/>'
            f'<text class="point" x="{x:.1f}" y="{TOP - 15}">Turning point</text>'
        )
    tips = [", ".join(f"{horse} {share:.0%}" for horse, share in chance.items()) for chance in chances]
    return _chart("Each horse's chance of winning after each turn", race, drawn, tips, here)


def _chart(title: str, race: Race, drawn: list[str], tips: list[str], here: int | None) -> str:
    count = len(race.turns)
    width = (RIGHT - LEFT) / max(count, 1)
    axis = [
        f'<text class="turn" x="{_x(n, race):.1f}" y="{BOTTOM + 30}">{n or "Start"}</text>'
        for n in range(0, count + 1, _round_step(count, 8))
    ]
    columns = [
        f'<g data-turn="{n}" class="{"here" if n == here else ""}"><title>After turn {n}: {tips[n]}</title>'
        f'<rect x="{_x(n, race) - width / 2:.1f}" y="{TOP}" width="{width:.1f}" height="{BOTTOM - TOP + 20}"/>'
        f'<path d="M{_x(n, race):.1f} {TOP}V{BOTTOM + 5}"/></g>'
        for n in range(1, count + 1)
    ]
    inside = "".join([*drawn, *axis, *columns])
    return f'<svg class="dr-chart" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">{inside}</svg>'


def _grid(ticks: list[tuple[float, str]]) -> str:
    return "".join(
        f'<path class="grid" d="M{LEFT} {_y(share):.1f}H{RIGHT}"/>'
        f'<text class="tick" x="{LEFT - 8}" y="{_y(share):.1f}">{label}</text>'
        for share, label in ticks
    )


def _key(horse: Horse, y: float) -> str:
    return (
        f'<g class="dr-{horse}"><circle cx="{RIGHT + 18}" cy="{y:.1f}" r="4"/>'
        f'<text class="key" x="{RIGHT + 26}" y="{y:.1f}">{horse.title()}</text></g>'
    )


def _round_step(span: int, most_ticks: int) -> int:
    return next((step for step in (1, 2, 5, 10, 20, 50, 100) if span <= step * most_ticks), 200)


def _x(number: int, race: Race) -> float:
    return LEFT + (RIGHT - LEFT) * number / max(len(race.turns), 1)


def _y(share: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * share


def _points(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
