"""The list of commands, and how each kind of failure ends the process."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from rulekit.cli.helping import Command, Group
from rulekit.cli.output import (
    FAULT,
    INTERRUPTED,
    NO_MEANS,
    USAGE,
    Failure,
    complain,
    mute,
    say_failure_as_json,
    show_diagnostics,
)
from rulekit.cli.process import prepare_streams, tidy_ending
from rulekit.diagnostics import RulesError, did_you_mean
from rulekit.diagnostics.extras import MissingExtra

# As `--help` groups them. The module `rulekit.cli.commands.NAME` has a function `command`.
_QUESTIONS = {
    "Where do I start?": ("games", "new"),
    "Do the rules say what I mean?": ("validate", "explain", "test", "show", "draw"),
    "What is it like to play?": ("play", "print", "run", "replay"),
    "Is it a good game, and what should I change?": ("playtest", "tune", "compare", "sweep"),
    "What are the numbers?": ("simulate", "solve", "count"),
    "Tools": ("train", "lsp"),
}
COMMANDS = {name: question for question, names in _QUESTIONS.items() for name in names}


class _Commands(Group):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # typer would end with status 1, which means a fault in the rules
            mute()
            raise typer.Exit from None

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            hint = did_you_mean(cmd_name, COMMANDS, "`rulekit --help` lists them.")
            raise Failure(USAGE, f"there is no command `{cmd_name}`. {hint}")
        single = typer.Typer(add_completion=False, rich_markup_mode="markdown")
        module = import_module(f"rulekit.cli.commands.{cmd_name}")
        single.command(cmd_name, cls=Command, rich_help_panel=COMMANDS[cmd_name])(module.command)
        return typer.main.get_command(single)


app = typer.Typer(cls=_Commands, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown")


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rulekit {version('rulekit-games')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Write a board or card game in YAML, play it, and find out what to change.

    To see what it does, try `rulekit play hearts` or `rulekit playtest pig`.
    """


def main() -> NoReturn:
    prepare_streams()
    # Most objects live to the end. Searching them for cycles, as modules load and again at exit, is time lost.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        try:
            with tidy_ending():
                app(prog_name="rulekit")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        mute()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        sys.exit(_report(error))
    sys.exit(0)


def _report(error: Exception) -> int:
    """Says what went wrong, and gives the exit status. An error that no input should cause is raised again."""
    from rulekit.analysis.workers.cluster import BadAddress
    from rulekit.backends.native import NativeUnavailable
    from rulekit.bots.lineup import BadBots
    from rulekit.document import UnknownGame
    from rulekit.engine.replays import BadReplay
    from rulekit.model import SettingError

    if isinstance(error, RulesError):
        show_diagnostics(error.diagnostics, sys.stderr)
        say_failure_as_json(error.diagnostics[0].message, error.diagnostics)
        return USAGE if all(found.file.startswith(("--set ", "--by")) for found in error.diagnostics) else FAULT
    if isinstance(error, Failure):
        status, message = error.status, str(error)
    elif isinstance(error, UnknownGame | SettingError | BadBots | BadReplay | BadAddress):
        status, message = USAGE, str(error)
    elif isinstance(error, NativeUnavailable | MissingExtra):
        status, message = NO_MEANS, str(error)
    elif isinstance(error, MemoryError):
        status, message = NO_MEANS, "the machine ran out of memory"
    elif isinstance(error, OSError):
        status, message = NO_MEANS, f"{error.filename or 'the output'}: {error.strerror or error}"
        mute()
    else:
        raise error
    complain(message)
    say_failure_as_json(message, [])
    return status
