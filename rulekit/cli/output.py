"""What every command uses to print, to write files and to fail. A game's text stays text."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TextIO

from rulekit.analysis.results import FORMAT
from rulekit.cli.process import in_color, reader_has_gone
from rulekit.diagnostics import Diagnostic, printable
from rulekit.diagnostics.text import render

# Exit statuses: a fault in the rules or a failed check; wrong usage; a fault of the environment; Ctrl-C.
FAULT, USAGE, NO_MEANS, INTERRUPTED = 1, 2, 3, 130


class Failure(Exception):
    """Ends the command with one line on standard error."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def say(text: str = "") -> None:
    print(printable(text))


def remark(text: str) -> None:
    """Says something that is not the result, on standard error."""
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def complain(text: str) -> None:
    print(printable(f"error: {text}"), file=sys.stderr)


def mute() -> None:
    """Sends standard output nowhere, so that Python does not complain about it as it shuts down."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


_json_is_owed = False


def expect_json(wanted: bool) -> bool:
    """The callback of `--json`."""
    global _json_is_owed
    _json_is_owed = wanted
    return wanted


def say_json(document: dict[str, Any]) -> None:
    expect_json(False)
    print(json.dumps({"format": FORMAT, **document}, indent=2, allow_nan=False))


def say_failure_as_json(message: str, diagnostics: Iterable[Diagnostic]) -> None:
    """Gives a script its one document, if the command failed before it had printed its own."""
    if _json_is_owed:
        from rulekit.diagnostics.formats import as_json

        with suppress(OSError):
            say_json({"failure": message, "diagnostics": list(map(as_json, diagnostics))})


def show_diagnostics(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    sys.stdout.flush()
    color = in_color(stream)
    for diagnostic in diagnostics:
        print(f"{render(diagnostic, color)}\n", file=stream)


def say_table(heads: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """The first `left` columns hold words, and the others numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, head in enumerate(heads):
        table.add_column(Text(printable(head)), justify="left" if place < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 120)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def check_target(path: Path, kept: Iterable[str]) -> None:
    """Finds a slip in the name of a file to write, before the work is done. The files `kept` must not be lost."""
    whole = Path(os.path.realpath(path))
    if any(whole == Path(os.path.realpath(name)) for name in kept):
        raise Failure(USAGE, f"cannot write `{path}`: this command reads that file. Name another.")
    if os.path.isdir(whole) or not os.path.isdir(whole.parent):
        why = "it is a folder" if os.path.isdir(whole) else "its folder does not exist"
        raise Failure(USAGE, f"cannot write `{path}`: {why}. Name a file in a folder that exists.")
    _spare_designers_work(path)


def _spare_designers_work(path: Path) -> None:
    from rulekit.document.recognising import designers_work

    if _descriptor(path) is None and (what := designers_work(path)):
        raise Failure(USAGE, f"cannot write `{path}`: it is {what}. Name another file, or delete it first.")


def _descriptor(path: Path) -> int | None:
    """The open file of this process that a name such as `/dev/stdout` means, wherever the shell has pointed it."""
    named = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,6})", os.path.abspath(path))
    for number in [int(named[1])] if named else [1, 2]:
        with suppress(OSError, ValueError):
            status = os.stat(path)
            if status.st_ino and os.path.samestat(status, os.fstat(number)):
                return number
    return None


def write_file(path: Path, text: str) -> None:
    """Writes a whole file, and says so."""
    with suppress(BrokenPipeError):
        with writing(path) as file:
            file.write(text)
        remark(f"Wrote {path}.")


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """A text file that takes the place of any old one only when it is complete. A stream is added to."""
    from rulekit.document.drafts import draft_of

    _spare_designers_work(path)
    number = _descriptor(path)
    is_stream = number is not None or (os.path.exists(path) and not os.path.isfile(path))
    sys.stdout.flush()
    try:
        with (
            draft_of(path) if number is None else nullcontext(os.dup(number)) as target,
            open(target, "w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            yield file
    except OSError as error:
        if is_stream and reader_has_gone(error):
            raise BrokenPipeError from None
        wrong_path = isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError)
        hint = "Name a file in a folder that exists." if wrong_path else "Any earlier file of that name is unchanged."
        message = f"cannot write `{path}`: {(error.strerror or str(error)).lower()}. {hint}"
        raise Failure(USAGE if wrong_path else NO_MEANS, message) from None
