"""Trains the track model."""
