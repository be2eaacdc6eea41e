"""The table as one seat sees it, for the terminal, the pages and print."""
