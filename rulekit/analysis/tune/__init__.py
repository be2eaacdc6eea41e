"""The search for settings that meet goals."""
