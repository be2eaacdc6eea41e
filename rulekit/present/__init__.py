"""Narration, and the table as one seat sees it, for the terminal and the pages."""
