"""`rulekit replay`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulekit.cli import options
from rulekit.cli.commands import run
from rulekit.cli.output import (
    FAULT,
    USAGE,
    Failure,
    check_target,
    remark,
    say,
    say_json,
    show_diagnostics,
    write_file,
)
from rulekit.engine.access import fault_of

if TYPE_CHECKING:
    from rulekit.engine.replays import Replay
    from rulekit.engine.rerun import Difference, Rerun
    from rulekit.engine.rules import Rules

_File = Annotated[
    Path, typer.Argument(metavar="FILE", help="A game saved by `play`, or by `run --save`.", readable=False)
]
_Game = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="Play the saved steps under these rules, and say where they part.",
        autocompletion=options.complete_game,
    ),
]
_Html = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Write a page that steps through it.", readable=False)
]
_Bots = Annotated[
    str | None, typer.Option("--bots", metavar="A,B,...", help="Play on with these bots, or `human`, where it stops.")
]
_SECRET = "the reason could give a secret away; leave out `--as` to see it"


def command(
    file: _File,
    game: _Game = None,
    sets: options.Sets = None,
    seat: run.As = None,
    html: _Html = None,
    bots: _Bots = None,
    seed: options.Seed = None,
    save: run.Save = None,
    backend: options.Backend = options.BackendChoice.auto,
    as_json: options.Json = False,
) -> None:
    """Tell a saved game again, try it under edited rules, or play it on."""
    from rulekit.cli.terminal.match import backend_for
    from rulekit.engine.replays import read_replay
    from rulekit.engine.rerun import Rerun
    from rulekit.engine.rules import Rules

    if bots is None and (save or seed is not None):
        raise Failure(USAGE, f"`{'--save' if save else '--seed'}` is for playing on. Add `--bots`, or leave it out.")
    if bots is not None and html:
        raise Failure(USAGE, "`--html` cannot be used with `--bots`. Play on with `--save FILE`, then replay that.")
    replay = read_replay(file)
    rules = Rules(replay.setting(game, options.assignments(sets)), backend_for(backend.value, bots or ""))
    viewer = options.seat_named(seat, replay.players)
    if html:
        check_target(html, [str(file), *rules.setting.files.texts])
    rerun = Rerun(replay, rules, _original(replay) if game or sets else None)
    if bots is not None:
        raise typer.Exit(_play_on(rerun, bots, viewer, seed, save, as_json))
    status = _tell(rerun, viewer, bool(game or sets), as_json)
    if html:
        from rulekit.table.pages import replay_page
        from rulekit.table.saving import read_notes

        write_file(html, replay_page(rules, replay, viewer, read_notes(file, replay.players)))
    raise typer.Exit(status)


def _original(replay: "Replay") -> "Rules | None":
    """The saved rules. They only add a remark, so edited rules are tried even if these do not load."""
    from rulekit.diagnostics import RulesError
    from rulekit.document import UnknownGame
    from rulekit.engine.rules import Rules
    from rulekit.model import SettingError

    try:
        return Rules(replay.setting(), "interpreter")
    except (RulesError, SettingError, UnknownGame):
        return None


def _tell(rerun: "Rerun", seat: int | None, edited: bool, as_json: bool) -> int:
    from rulekit.cli.terminal import narration
    from rulekit.engine.replays import SAVED_RULES

    state, discreet = rerun.state, seat is not None and rerun.rules.program.has_secrets
    fault = fault_of(state, discreet) or rerun.broken_invariant(discreet)
    if as_json:
        change = None if discreet else _as_json(rerun.first_change, False)
        keys = {"parted": _as_json(rerun.parted, discreet), "first_change": change}
        say_json({**narration.document(state, seat, fault), **keys})
    else:
        say(narration.heading(rerun.rules) + "\n")
        narration.Teller(rerun.rules, None if seat is None else [seat]).catch_up(state)
        narration.say_position(state, seat)
        if rerun.complete or state.over:
            narration.say_result(state, discreet=seat is not None)
        if (first := rerun.first_change) and not discreet:
            where = f"after {_step(rerun, first.step)}" if first.step else "before the first step"
            say(f"\nThe first difference comes {where}: {first.reason}.")
        if rerun.parted:
            say(f"\n{_parting(rerun, discreet)}")
        elif edited:
            say("\nThese rules allow every step of the saved game, and it ends the same way.")
    if fault:
        show_diagnostics([fault], sys.stderr)
        if fault.file == SAVED_RULES:
            remark("These are the rules as they were saved. For the line in your own file, add `--game FILE`.")
    return FAULT if fault or rerun.parted else 0


def _as_json(difference: "Difference | None", discreet: bool) -> dict[str, Any] | None:
    """Even the number of a step can be a secret: chance takes no step where only one card can come."""
    if difference and discreet:
        return {"step": None, "reason": _SECRET}
    return {"step": difference.step, "reason": difference.reason} if difference else None


def _step(rerun: "Rerun", number: int) -> str:
    steps = rerun.replay.steps
    return f"step {number:,} of {len(steps):,}" + (" ({}: {})".format(*steps[number - 1])[:100] if number else "")


def _parting(rerun: "Rerun", discreet: bool) -> str:
    assert rerun.parted
    if discreet:
        return f"Here the rules part from the saved game: {_SECRET}."
    where, reason = _step(rerun, rerun.parted.step), rerun.parted.reason.removesuffix(".")
    if rerun.complete:
        return f"The rules part from the saved game at its end, {where}:\n  {reason}."
    return f"The rules part from the saved game at {where}:\n  {reason}."


def _play_on(rerun: "Rerun", bots: str, seat: int | None, seed: int | None, save: Path | None, as_json: bool) -> int:
    from rulekit.cli.terminal.match import Match
    from rulekit.cli.terminal.narration import heading
    from rulekit.engine import seeds

    rules, seed = rerun.rules, seeds.settle(seed)
    match = Match(rules, bots, seat, save, as_json)
    if not rerun.complete:
        discreet = bool(match.audience) and rules.program.has_secrets
        why = "Leave out `--bots` to see why." if discreet else _parting(rerun, False)
        raise Failure(FAULT, f"these rules do not allow the saved game, so it cannot be played on. {why}")
    streams = seeds.streams(seed, 0, rules.program.players)
    state = rerun.resumed(streams[0])
    keys = {"bots": match.lineup.names, "seed": None if match.audience else seed, "index": 0}
    status = run.play(match, state, streams, keys if as_json else heading(rules))
    remark(f"The seed for playing on was {seed}.")
    return status
