"""Renders tables for training, tests and samples. Never imported while refereeing."""
