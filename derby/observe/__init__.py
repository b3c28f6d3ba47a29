"""Vision's evidence, in the game's terms."""
