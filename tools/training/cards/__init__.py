"""Trains the model that finds cards by their shape."""
