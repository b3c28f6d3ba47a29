"""A turn replayed on the outlines of its track. It holds no photo, so it may go to the scoreboard."""

from statistics import fmean

from markupsafe import Markup

from derby.language.markup import macros
from derby.referee.events import TrackOutlines
from derby.referee.race import Turn
from derby.replay.paints import INK, PAINT, SYMBOL
from engine import HORSES

HOP_S, REST_HOPS = 0.45, 5  # for each space; and how long the end stays on show before it starts again
TOKEN = 0.02  # of the board's width: a horse's radius


def drawn_turn(layout: TrackOutlines, turn: Turn) -> Markup:
    """The horses move one after another, a space at a time. Where each should have ended is outlined."""
    middles = [tuple(map(fmean, zip(*outline, strict=True))) for outline in layout.spaces]
    radius, at, tables = TOKEN * max(layout.wh), dict(turn.before), [dict(turn.before)] * 2
    for horse, steps in turn.moves.items():
        for _ in range(abs(steps)):
            at[horse] += 1 if steps > 0 else -1
            tables.append(dict(at))
    tables += [at] * REST_HOPS
    horses = []
    for number, horse in enumerate(HORSES):
        # Each keeps a spot of its own on a space, so that none hides another.
        across, down = (number % 2 - 0.5) * 1.5 * radius, (number // 2 - 1) * 1.7 * radius
        path = [middles[min(table[horse], len(middles) - 1)] for table in tables]
        hops = ";".join(f"{x + across:.0f} {y + down:.0f}" for x, y in path)
        at_fault = any(horse == foul.horse for foul in turn.standing)
        horses.append({"hops": hops, "paint": PAINT[horse], "ink": INK[horse], "mark": SYMBOL[horse], "foul": at_fault})
    belong = {target.space: PAINT[target.horse] for foul in turn.standing for target in foul.targets}
    spaces = [
        {"points": " ".join(f"{x},{y}" for x, y in outline), "middle": middles[space], "target": belong.get(space)}
        for space, outline in enumerate(layout.spaces)
    ]
    return macros("ui/remote/scoreboard_parts.html").drawn_turn(layout.wh, spaces, horses, radius, HOP_S * len(tables))
