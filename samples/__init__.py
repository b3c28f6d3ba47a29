"""A rendered race and rendered photos in the project's own edition. `python -m simulator.make_samples` makes them."""

from pathlib import Path

FOLDER = Path(__file__).parent
RACE = FOLDER / "race.mp4"
RACE_TRUTH = FOLDER / "race.json"
TABLE_PHOTO = FOLDER / "table.jpg"
EMPTY_BOARD_PHOTO = FOLDER / "empty-board.jpg"
DECK_PHOTOS = (FOLDER / "deck-1.jpg", FOLDER / "deck-2.jpg")
