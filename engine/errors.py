"""Errors that are meant to be read by a player."""


class DerbyError(Exception):
    """The base of every error shown to a user. Its text is one plain line that names the cause."""


class RuleError(DerbyError):
    """A card, bet or number of players that the game does not have."""
