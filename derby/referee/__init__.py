"""Observations in, turns out: one probabilistic model of the race, and one policy that calls, asks or stays silent."""
