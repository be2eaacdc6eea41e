"""`rulekit test`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulekit.cli import options
from rulekit.cli.output import FAULT, INTERRUPTED, USAGE, Failure, remark, say, say_json, writing
from rulekit.diagnostics import did_you_mean
from rulekit.diagnostics.formats import as_json as diagnostic_json
from rulekit.diagnostics.progress import progress_bar
from rulekit.diagnostics.shell import shell_line
from rulekit.engine.access import rules_of

if TYPE_CHECKING:
    from rulekit.engine.rules import Setting
    from rulekit.testing.playing import Verdict
    from rulekit.testing.search import Finding


Games = Annotated[
    int | None,
    typer.Option(
        "-n",
        "--games",
        metavar="N",
        min=0,
        max=2**62,
        help="Random games for each setting; 0 for none. By default, a few seconds' worth.",
    ),
]
Scenarios = Annotated[
    str | None, typer.Option("--scenarios", metavar="FILE", help="By default, `NAME.test.yaml` beside the game.")
]
Only = Annotated[
    str | None,
    typer.Option("--only", metavar="TEXT", help="Just the scenarios with this in their name, and no search."),
]
Save = Annotated[Path | None, typer.Option("--save", metavar="FOLDER", help="Save a replay of each finding there.")]
Strict = Annotated[bool, typer.Option("--strict", help="Also fail on unfinished games and on unreached rules.")]


def command(
    game: options.GameName,
    games: Games = None,
    scenarios: Scenarios = None,
    only: Only = None,
    save: Save = None,
    strict: Strict = False,
    players: options.Players = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    backend: options.Backend = options.BackendChoice.auto,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Run a game's scenario tests, then search random games for faults, and list the rules that none reached."""
    from rulekit.cli.terminal.test_results import say_coverage, say_scenarios, say_search
    from rulekit.document.scenario_files import file_beside, game_beside, is_scenarios
    from rulekit.testing.search import Search

    if beside := game_beside(game):
        game, scenarios = beside, scenarios or game
    elif is_scenarios(game):
        raise Failure(USAGE, f"no game stands beside `{game}`. Name both: `rulekit test GAME --scenarios {game}`.")
    if save and save.exists() and not save.is_dir():
        raise Failure(USAGE, f"`--save` needs a folder, but `{save}` is a file.")
    opened = options.open_game(game, players, sets, backend)
    rules = rules_of(opened)
    path = rules.setting.files.find(game)
    scenarios = scenarios or file_beside(path)
    searching = games != 0 and only is None
    if not scenarios and not searching:
        raise Failure(USAGE, f"there is nothing to test: write scenarios in `{Path(path).with_suffix('.test.yaml')}`.")
    verdicts = _play(rules.setting, scenarios, only, backend) if scenarios else []
    status = FAULT if any(verdict.failure for verdict in verdicts) else 0
    document: dict[str, Any] = {
        "game": rules.model.name,
        "scenarios": list(map(_verdict_json, verdicts)),
        "search": None,
        "coverage": None,
    }
    if not as_json:
        say_scenarios(verdicts, scenarios, path)
    findings = []
    if searching:
        search = Search(rules, games, seed, jobs)
        try:
            with progress_bar(f"Searching {rules.model.name}", 100) as advance:
                search.run(lambda done: advance(int(100 * done)))
        except KeyboardInterrupt:
            remark(f"Interrupted after {search.games:,} games.")
            status = INTERRUPTED
        findings, coverage = search.findings(), search.coverage()
        failed = any(finding.diagnostic.severity == "error" for finding in findings)
        if failed or (strict and (findings or any(part["unreached"] for part in coverage.values()))):
            status = status or FAULT
        if as_json:
            document |= {"search": search.document(findings), "coverage": coverage}
        else:
            say_search(search, findings)
            if not save and any(finding.state for finding in findings):
                more = ["--save", "replays", *(["-n", str(games)] if games else [])]
                more += ["--backend", backend.value] if backend != "auto" else []
                again = options.command_line("test", opened, search.seed, ["random"], *more)
                say(f"To keep these games as replays: {again}\n")
            if search.games:
                say_coverage(coverage, failed)
    if as_json:
        say_json({"passed": not status, **document})
    if save:
        _save(findings, save)
    raise typer.Exit(status)


def _play(game: "Setting", file: str, only: str | None, backend: str) -> "list[Verdict]":
    from rulekit.testing.playing import play_scenarios
    from rulekit.testing.scenarios import read_scenarios

    found = read_scenarios(file)
    wanted = [scenario for scenario in found if (only or "").casefold() in scenario.name.casefold()]
    if only is not None and not wanted:
        hint = did_you_mean(only, (scenario.name for scenario in found), f"Look in `{file}`.")
        raise Failure(USAGE, f"no scenario has `{only}` in its name. {hint}")
    return play_scenarios(game, wanted, str(backend))


def _verdict_json(verdict: "Verdict") -> dict[str, Any]:
    span, failure = verdict.scenario.span, verdict.failure
    where = {"file": span.source.name, "line": span.line}
    return {
        "name": verdict.scenario.name,
        **where,
        "passed": not failure,
        "failure": failure and diagnostic_json(failure),
    }


def _save(findings: "list[Finding]", folder: Path) -> None:
    from rulekit.engine.replays import Replay

    taken: set[str] = set()
    for finding in findings:
        if finding.state:
            folder.mkdir(parents=True, exist_ok=True)
            name = f"{finding.diagnostic.code}-line-{finding.diagnostic.line}"
            name += f"-{len(taken)}" if name in taken else ""
            taken.add(name)
            with writing(path := folder / f"{name}.json") as file:
                file.write(Replay.of(finding.state).text())
            remark(f"Saved. To see that game: {shell_line(['rulekit', 'replay', str(path)])}")
