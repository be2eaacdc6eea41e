"""The bot `learned`: a small net that learns a game by playing against itself."""
