"""For working on Derby Referee. Not installed."""
