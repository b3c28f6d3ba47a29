"""Trains the horse model."""
