"""What differs between runs on the same seeds."""
