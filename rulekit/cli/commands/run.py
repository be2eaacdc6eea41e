"""`rulekit run`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulekit.cli import options
from rulekit.cli.output import FAULT, INTERRUPTED, Failure, complain, remark, say, say_json, show_diagnostics
from rulekit.engine.access import drop_witness, rules_of

if TYPE_CHECKING:
    from rulekit.cli.terminal.match import Match
    from rulekit.engine.state import State

As = Annotated[str | None, typer.Option("--as", metavar="SEAT", help="Tell only what this seat knows, as in `p1`.")]
Save = Annotated[Path | None, typer.Option("--save", metavar="FILE", help="Write a replay.", readable=False)]
_Index = Annotated[
    int, typer.Option("--index", metavar="K", min=0, max=2**62, help="Play game K of the simulation with this seed.")
]
_Bots = Annotated[
    str, typer.Option("--bots", metavar="A,B,...", help=f"For each seat or for all: `human`, {options.BOTS}")
]


def command(
    game: options.GameName,
    players: options.Players = None,
    seed: options.Seed = None,
    index: _Index = 0,
    sets: options.Sets = None,
    bots: _Bots = "random",
    seat: As = None,
    save: Save = None,
    backend: options.Backend = options.BackendChoice.auto,
    as_json: options.Json = False,
) -> None:
    """Tell one game in the terminal, or play it there with `--bots human,mcts`."""
    from rulekit.cli.terminal.match import Match, backend_for
    from rulekit.cli.terminal.narration import heading
    from rulekit.engine import seeds
    from rulekit.engine.state import State
    from rulekit.engine.witness import Origin

    loaded = options.open_game(game, players, sets, options.BackendChoice(backend_for(backend.value, bots)))
    rules, seed = rules_of(loaded), seeds.settle(seed)
    match = Match(rules, bots, options.seat_named(seat, loaded.players), save, as_json)
    streams = seeds.streams(seed, index, loaded.players)
    state = State(rules, Origin(streams[0], manual=False))
    title = heading(rules, *([] if match.audience else [f"seed {seed}", *[f"game {index}"] * bool(index)]))
    keys = {"bots": match.lineup.names, "seed": None if match.audience else seed, "index": index}
    status = play(match, state, streams, keys if as_json else title)
    again = options.command_line("run", loaded, seed, match.lineup.names, *["--index", str(index)] * bool(index))
    if match.fault and not match.people:
        remark(f"This happened in game {index}. To see it{' in full' if match.audience else ''} again: {again}")
    elif match.audience:
        remark(f"The seed was {seed}. For the same {'deal' if match.people else 'game in full'}: {again}")
    raise typer.Exit(status)


def play(match: "Match", state: "State", streams: list[int], head: dict[str, Any] | str) -> int:
    """Plays, prints and saves a match, and gives the exit status. `head` is a title, or the first keys of JSON."""
    from rulekit.cli.terminal.match import playing_on

    match.state = state
    try:
        status = _tell(match, streams, head)
    except SystemExit:
        drop_witness(match.state)  # the process is told to end, maybe halfway through a step
        raise
    finally:
        if match.save:
            try:
                match.write(match.save)
            except Failure as failure:
                complain(str(failure))
                status = failure.status
            except BrokenPipeError:
                pass
            else:
                more = "" if match.state.over else f" To play on: {playing_on(match.save, match.lineup.names)}"
                remark(f"Wrote {match.save}.{more}")
    return status


def _tell(match: "Match", streams: list[int], head: dict[str, Any] | str) -> int:
    from rulekit.cli.terminal.narration import document

    status = 0
    if isinstance(head, str):
        say(head)
        say(", ".join(f"p{place} {name}" for place, name in enumerate(match.lineup.names, 1)) + "\n")
    try:
        match.play(streams)
    except KeyboardInterrupt:
        remark("\nInterrupted.")
        drop_witness(match.state)  # it may have been stopped halfway through a step
        status = INTERRUPTED
    if isinstance(head, str):
        match.conclude()
    else:
        say_json({**head, **document(match.state, match.seat, match.fault)})
    sys.stdout.flush()
    if match.fault:
        show_diagnostics([match.fault], sys.stderr)
    return FAULT if match.fault else status
