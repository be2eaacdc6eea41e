"""Passes over the whole lowered game, which make a program of its functions."""
