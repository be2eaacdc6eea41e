"""Zones, the moves between them, and what each seat knows of the cards."""
