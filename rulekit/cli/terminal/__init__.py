"""What commands print, and how a person plays at the terminal."""
