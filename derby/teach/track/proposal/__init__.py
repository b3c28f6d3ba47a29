"""Proposes a whole track from its print, with no click."""
