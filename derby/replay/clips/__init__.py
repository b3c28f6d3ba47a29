"""Instant replay. A race's footage is kept by time, not by turn, so a turn's clip is cut afresh as the race stands."""
