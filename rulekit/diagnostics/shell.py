"""Command lines as the user's shell has them. On Windows, `'` is an ordinary character and `\\` belongs to paths."""

import re
import shlex
import sys
from collections.abc import Iterable


def shell_line(words: Iterable[str]) -> str:
    """A command to paste."""
    return " ".join(map(_windows_word if sys.platform == "win32" else shlex.quote, words))


def _windows_word(word: str) -> str:
    """cmd.exe and PowerShell both take double quotes. Backslashes count double only before one."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    return '"' + re.sub(r'(\\*)("|\Z)', lambda found: 2 * found[0], word) + '"'


def shell_words(line: str) -> list[str]:
    """The words of a command in an environment variable. Raises `ValueError` if a quote is not closed."""
    reader = shlex.shlex(line, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if sys.platform == "win32":
        reader.escape = ""
        reader.quotes = "\"'" if line.startswith("'") else '"'
    return list(reader)
