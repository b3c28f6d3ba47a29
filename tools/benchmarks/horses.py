"""The horse model on simulated tables that it was not trained on."""

import time
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import click
import cv2
import numpy as np

from models.loader import load
from tools.simulator.render.surfaces import from_hsv
from tools.simulator.stills import Still, random_still
from tools.training.horses.crowds import OTHER
from tools.training.horses.patches import HIDDEN, SHOWING
from tools.training.horses.photos import warm_lamp
from tools.training.horses.scenes import example
from tools.training.horses.sets import DARK_PAINTS
from vision.board.geometry import Board
from vision.horses.detector import CONFIDENT, COVER, HAND, decode, read_horses
from vision.horses.overhead import Overhead, overhead
from vision.reading import COLOURS, Array, Picture

Found = list[tuple[str, Array]]  # each piece's colour, and its foot in the track's picture

FIRST_SEED = 2_000_000  # far beyond training's seeds
REACH = 0.02  # of the board's diagonal: a foot further than this from a horse is not that horse's


def with_model(image: Picture, board: Board) -> Found:
    pieces = read_horses(image, board).pieces
    return [(p.colour, np.array(p.foot_xy)) for p in pieces if p.confidence >= CONFIDENT and p.colour_odds.sum() > 0.5]


def score(still: Still, found: Found) -> tuple[Counter[str], list[float]]:
    """Counts, and each found horse's foot error as a share of its base's width."""
    reach = REACH * np.hypot(*still.track.picture.shape[:2])
    counts: Counter[str] = Counter(tables=1, horses=len(still.feet))
    left, errors = list(found), []
    for colour, foot_xy in still.feet.items():
        near = [(np.hypot(*(xy - foot_xy)), i) for i, (name, xy) in enumerate(left) if name == colour]
        if near and min(near)[0] < reach:
            xy = left.pop(min(near)[1])[1]
            counts["found"] += 1
            counts["placed"] += cv2.pointPolygonTest(still.outlines[colour].astype(np.float32), xy.tolist(), False) >= 0
            errors.append(min(near)[0] / still.base_px)
    counts["invented"] = len(left)
    counts["perfect"] = counts["placed"] == len(still.feet) and not left
    return counts, errors


def crowded(tables: int) -> None:
    """The model alone, on scenes of the kinds that it trains on, with hands, bets and clutter."""
    n: Counter[str] = Counter()
    claims = []  # each reported horse's confidence, and whether it is there
    for seed in range(FIRST_SEED, FIRST_SEED + tables):
        scene = example(seed)
        pictures, maps = (
            np.dstack(list(scene.pictures)).transpose(2, 0, 1),
            scene.maps.astype(np.float32).transpose(2, 0, 1),
        )
        answer = load("horses").run(None, {"pictures": pictures[None], "layout": maps[None, :3]})[0][0]
        view = Overhead(scene.pictures[0], scene.pictures[1], maps[:3], maps[2] >= 0, 1.0)
        xy, kind, showing, width = scene.pieces[:, :2], *scene.pieces[:, 2:5].T
        standing, found = (kind >= 0) & (showing > HIDDEN), np.zeros(len(xy), bool)
        for piece in decode(answer, view).pieces:
            if piece.colour_odds.sum() > 0.5:
                near = np.linalg.norm(xy - view.from_picture(np.array(piece.foot_xy)), axis=1) < width / 2
                same = near & standing & (kind == COLOURS.index(piece.colour))
                claims.append((piece.confidence, same.any()))
                found |= same & (piece.confidence >= CONFIDENT)
                n["invented"] += piece.confidence >= CONFIDENT and not same.any()
        horses = standing & (kind != OTHER) & (showing > SHOWING)
        for name, chosen in (("horses", horses), ("partly hidden", horses & (showing < 0.65))):
            n.update({name: int(chosen.sum()), f"{name} found": int((chosen & found).sum())})
        for name, seen, true in zip(("hand", "cover"), answer[[HAND, COVER]] > 0, maps[3:] > 0.5, strict=True):
            n.update(
                {name: int((seen | true)[maps[2] > 0].sum()), f"{name} found": int((seen & true)[maps[2] > 0].sum())}
            )
    for name in ("horses", "partly hidden"):
        click.echo(f"{name}: {n[f'{name} found'] / n[name]:.1%} of {n[name]} found in their colour")
    click.echo(f"invented or miscoloured: {n['invented'] / n['horses']:.1%}")
    click.echo(", ".join(f"{name} mask IoU {n[f'{name} found'] / n[name]:.2f}" for name in ("hand", "cover")))
    confidence, there = np.transpose(claims)
    for low, high in pairwise((0.2, 0.4, 0.6, 0.8, 0.9, 1.0)):
        within = there[(confidence > low) & (confidence <= high)]
        click.echo(f"confidence {low} to {high}: {within.sum():.0f} of {len(within)} are right")


def darkened(still: Still, seed: int) -> Still:
    """With every horse in a dark paint. On half of the tables, a warm lamp lights both the race and the edition."""
    rng = np.random.default_rng(seed)
    kinds = [DARK_PAINTS[colour][rng.integers(len(DARK_PAINTS[colour]))] for colour in COLOURS]
    paints = [tuple(from_hsv(*(rng.uniform(*span) for span in spans))) for spans in kinds]
    pieces = tuple(replace(piece, paint=paint) for piece, paint in zip(still.scene.pieces, paints, strict=True))
    lamp = warm_lamp(rng) if seed % 2 else np.ones(3)
    board = replace(still.board, picture=(still.board.picture * lamp).astype(np.uint8))
    return replace(still.with_scene(pieces=pieces, light=tuple(lamp)), board=board)


def calm(tables: int, dark: bool) -> None:
    """Six horses and nothing else."""
    n: Counter[str] = Counter()
    errors, seconds = [], []
    for seed in range(FIRST_SEED, FIRST_SEED + tables):
        still = darkened(random_still(seed), seed) if dark else random_still(seed)
        overhead(still.image, still.board)  # what is worked out once for each board is not timed
        start = time.process_time()
        found = with_model(still.image, still.board)
        seconds.append(time.process_time() - start)
        counts, more_errors = score(still, found)
        n.update(counts)
        errors += more_errors
    median, worst = np.percentile(errors, [50, 95])
    click.echo(", ".join(f"{name} {count}" for name, count in n.items()))
    click.echo(f"Feet are off by {median:.0%} of a base, and {worst:.0%} at the 95th percentile")
    click.echo(f"{1000 * np.median(seconds):.0f} ms of CPU a table")


@click.command()
@click.option("--tables", default=200, show_default=True)
@click.option("--crowded", "is_crowded", is_flag=True, help="Tables with dozens of pieces, hands, bets and clutter.")
@click.option("--dark", is_flag=True, help="Calm tables with dark paints and warm lamps.")
def main(tables: int, is_crowded: bool, dark: bool) -> None:
    if is_crowded:
        crowded(tables)
    else:
        calm(tables, dark)
