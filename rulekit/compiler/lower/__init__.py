"""Writes the IR of the resolved rules, and works out the range of every value on the way."""
