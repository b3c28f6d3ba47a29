"""Boards in many more styles than `random_track` prints, for the track model to learn from."""
