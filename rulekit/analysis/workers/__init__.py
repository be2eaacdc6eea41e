"""Sharing games among threads, processes and the workers of a cluster."""
