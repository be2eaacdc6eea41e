"""From C to a loaded library: the compiler and the cache."""
