"""What players read and hear, in their own language."""

from language.catalogues import N_, _, ngettext, pgettext, speaking

__all__ = ["N_", "_", "ngettext", "pgettext", "speaking"]
