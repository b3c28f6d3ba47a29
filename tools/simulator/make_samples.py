"""Renders everything in samples/: `python -m tools.simulator.make_samples`."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from derby import samples
from derby.editions.edition import Edition
from derby.kit.artwork.cards import CARD_MM
from derby.kit.artwork.course import BOARD_MM
from derby.kit.artwork.raster import draw_edition, rasterise
from derby.kit.bets import BET_MM, draw_bet_back
from engine import HORSES, FoulKind
from tools.simulator import habits
from tools.simulator.filming import PLAIN, film
from tools.simulator.race import StagedRace
from tools.simulator.render import Flat, HandLook, PieceSet, Renderer, Room, Scene
from tools.simulator.table import Player, Table, lay_table
from tools.simulator.video import write_video
from vision.reading import Picture

SEED = 1_000_003
_ROOM = Room(SEED, tilt=22, turn=3, field=55, bend=0.01, fill=0.96, exposure=1.06, cast=(0.95, 0.98, 1), noise=1)
_PHONE = replace(_ROOM, frame_wh=(1800, 1350), tilt=7, turn=-2, fill=0.9)
_PAINTS = ((38, 34, 214), (20, 128, 250), (30, 216, 248), (62, 158, 36), (205, 92, 24), (165, 52, 126))  # BGR
_PLAYERS = (
    Player(HandLook((0.62, 0.72, 0.92), (0.5, 0.34, 0.2), size=0.86, seed=118), 75),
    Player(HandLook((0.3, 0.42, 0.6), (0.82, 0.86, 0.88), size=0.9, seed=179), 275),
    Player(HandLook((0.72, 0.79, 0.95), None, size=0.76, seed=183), 350),
)


def sample_race(edition: Edition) -> StagedRace:
    """The phantom goes to a card horse in turn 2, which stands; a foul in turn 4 is repaired; all six finish."""
    paints = {horse.value: (b / 255, g / 255, r / 255) for horse, (b, g, r) in zip(HORSES, _PAINTS, strict=True)}
    table = lay_table(
        edition,
        SEED,
        track=min(edition.tracks, key=lambda track: track.finish),
        board_mm=BOARD_MM[0],
        board_angle=0,
        fold=0,
        card_mm=CARD_MM[0],
        piles=1,
        pieces=replace(PieceSet.random(SEED, shape="pawn", size=17), paints=paints, gloss=0.35),
        betting_backs=[rasterise(partial(draw_bet_back, horse=horse), BET_MM, 4) for horse in HORSES],
    )
    race = StagedRace(replace(table, room=_ROOM, players=_PLAYERS))
    race.turn()
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE)
    race.wait(4)  # time to read the call
    race.turn()
    race.turn(FoulKind.WRONG_DISTANCE, repaired=True)
    habits.count_in_hops(race)
    while not race.over:
        race.turn()
    race.wait(2.5)
    return race


def _table_photo(race: StagedRace) -> Picture:
    renderer = Renderer(replace(_ROOM, frame_wh=(1600, 900)), race.table.view)
    return renderer.render(race.timeline.scene_at(race.turns[4]["done_at"] + 0.6))


def _deck_photos(table: Table) -> list[Picture]:
    rng = np.random.default_rng(SEED)
    photos = []
    for half in rng.permutation(len(table.edition.cards)).reshape(len(samples.DECK_PHOTOS), -1):
        cards = [
            table.card(table.edition.cards[index], np.multiply(divmod(i, 4)[::-1], (106, 72)), rng.normal(0, 3.5))
            for i, index in enumerate(half)
        ]
        photos.append(_photo(Scene(cards=tuple(cards)), cards))
    return photos


def _photo(scene: Scene, subjects: list[Flat]) -> Picture:
    return Renderer(_PHONE, np.vstack([flat.corners[:, :2] for flat in subjects])).render(scene)


def _save(path: Path, photo: Picture) -> None:
    path.write_bytes(cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes())


def main() -> None:
    race = sample_race(draw_edition(board_px_per_mm=4, card_px_per_mm=6))
    _save(samples.TABLE_PHOTO, _table_photo(race))
    _save(samples.EMPTY_BOARD_PHOTO, _photo(Scene(race.board), [race.board]))
    for path, photo in zip(samples.DECK_PHOTOS, _deck_photos(race.table), strict=True):
        _save(path, photo)
    samples.RACE_TRUTH.write_text(json.dumps(race.truth(), indent=1) + "\n", encoding="utf-8")
    write_video(samples.RACE, film(race), PLAIN.fps, crf=24, preset="faster")


if __name__ == "__main__":
    main()
