"""Abilities need no event system: the compiler puts a loop over the listeners around what they listen for."""
