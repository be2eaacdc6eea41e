"""Which values are secret, and how a guess decides them afresh."""
