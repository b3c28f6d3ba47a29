"""Readings and rules make turns and verdicts; the journal; the command line."""
