"""An owner who hops a horse along the course, acted out in the simulator."""

import numpy as np

from engine import Horse
from tools.simulator.race import StagedRace
from tools.simulator.table import point

HOPPER = Horse.GREEN


def stage_hop(table, alone=False):
    """The hopper stands on the start, among the others in their stalls unless it is alone."""
    race = StagedRace(table)
    race.now = 1.5
    for horse, actor in race.horses.items():
        if alone and horse != HOPPER:
            actor.set(0, None)
    return race


def put_on(race, outline, horse=HOPPER, shift_mm=(0, 0), pause_s=1.0):
    """Then the hand is raised a little and drawn back, as by someone who waits for the beep."""
    xy = race.board.to_table(outline.mean(0))[:2] + race.rng.normal(0, 1.5, 2) + shift_mm
    race.take(horse)
    race.carry(horse, point(xy))
    race.dwell()
    towards = np.subtract(race.hand.last.shoulder_xy, xy)
    race.reach(point(xy + 70 * towards / np.linalg.norm(towards)), lift=50, grip=0.4)
    race.wait(pause_s)
