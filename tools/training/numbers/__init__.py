"""Trains the number reader."""
