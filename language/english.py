"""Translates sentences that were made in English: on another thread, by `engine`, or for a race's file.

English is what JSON, the command line and every saved race hold, so it is also how a sentence travels to its reader.
The reader's side finds the catalogue's sentence that it was filled in from, and fills in the translation instead.
"""


def translated(text: object) -> str:
    """What no catalogue knows comes back as it is."""
    return str(text)
