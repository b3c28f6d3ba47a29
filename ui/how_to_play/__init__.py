"""Teaches the game."""
