"""A race and photos in the project's own edition. `python -m tools.simulator.make_samples` renders them."""

from pathlib import Path

_INSTALLED = Path(__file__).parent / "sample_files"  # where the wheel has them
FOLDER = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[1] / "samples"
RACE = FOLDER / "race.mp4"
RACE_TRUTH = FOLDER / "race.json"
TABLE_PHOTO = FOLDER / "table.jpg"
EMPTY_BOARD_PHOTO = FOLDER / "empty-board.jpg"
DECK_PHOTOS = (FOLDER / "deck-1.jpg", FOLDER / "deck-2.jpg")
