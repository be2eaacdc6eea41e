"""Many games of one setting, and their statistics."""
