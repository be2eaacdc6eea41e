"""A game for people: the table in a browser, the same page for a replay, and the kit to print."""
