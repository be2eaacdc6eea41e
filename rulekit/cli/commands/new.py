"""`rulekit new`."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from textwrap import wrap
from typing import Annotated

import typer

from rulekit.cli import options
from rulekit.cli.output import NO_MEANS, USAGE, Failure, say
from rulekit.diagnostics import Reporter, printable
from rulekit.diagnostics.shell import shell_line

_SCHEMA = "rulekit.schema.json"

_GAME = """\
description: Walk to the end of the road. Each turn, take one safe step or risk the die.
players: {min: 2, max: 4, default: 2}

# Switches and numbers to vary, as in `--set length=30`.
params:
  length:
    default: 20
    doc: The number of steps to the goal.

dice:
  die: [0, 0, 1, 2, 3, 4]

boards:
  road:
    track: 0..length

state:
  Player:
    at: {type: Space, start: road.first}

turn:
  phases:
    move: |
      choose:
        walk:
          me.at = ahead(me.at, 1)
        run:
          me.at = ahead(me.at, roll(die))
      say "{me} is on {me.at}."

end:
  when: me.at == road.last
  rank: me.at.index
"""


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The `.yaml` file to make.")],
    extends: Annotated[
        str | None,
        typer.Option("--extends", metavar="GAME", help="Start a variant of it.", autocompletion=options.complete_game),
    ] = None,
) -> None:
    """Start a small game that runs, or a variant. No file is ever overwritten."""
    from rulekit.document import schema_path

    if file.suffix.lower() not in (".yaml", ".yml") or file.name.endswith(".test.yaml"):
        name = file.name.partition(".")[0] or "game"
        raise Failure(USAGE, f"`{file}` is no name for a rules file. Try `{file.parent / name}.yaml`.")
    title = re.sub(r"[\s_-]+", " ", printable(file.stem)).strip()
    head = f"# yaml-language-server: $schema=./{_SCHEMA}\nrulekit: 1\nname: {_scalar(title[:1].upper() + title[1:])}\n"
    text = head + (_GAME if extends is None else _variant(extends, file))
    try:
        _create(file, text.encode(errors="replace"))
    except FileExistsError:
        raise Failure(USAGE, f"`{file}` exists already, and is left as it is. Pick another name.") from None
    say(f"Wrote {file}.")
    # A copy beside the game works on any machine that the folder is taken to, which a path into rulekit would not.
    with suppress(FileExistsError):
        _create(file.with_name(_SCHEMA), schema_path().read_bytes())
        say(f"Wrote {file.with_name(_SCHEMA)}, with which editors complete and explain the keys.")
    steps = [["validate", str(file)], ["play", str(file)], ["playtest", str(file)]]
    if extends is not None:
        steps[1:] = [["show", str(file), "--diff"], ["compare", extends, str(file)]]
    say("Edit the rules, and then try:\n" + "\n".join(f"  rulekit {shell_line(step)}" for step in steps))


def _create(path: Path, content: bytes) -> None:
    made = False
    try:
        with open(path, "xb") as stream:
            made = True
            stream.write(content)
    except FileExistsError:
        raise
    except (FileNotFoundError, NotADirectoryError):
        raise Failure(USAGE, f"there is no folder `{path.parent}`. Make it first.") from None
    except OSError as error:
        if made:
            path.unlink()
        raise Failure(NO_MEANS, f"cannot write `{path}`: {(error.strerror or str(error)).lower()}.") from None


def _scalar(text: str) -> str:
    plain = re.fullmatch(r"[\w./][\w ./-]*", text) and text.lower() != "null"
    return text if plain else json.dumps(text, ensure_ascii=False)


def _variant(base: str, file: Path) -> str:
    from rulekit.document import Files, bundled_games, read_document
    from rulekit.document.files import SUFFIXES
    from rulekit.model import build_model
    from rulekit.model.data import Member
    from rulekit.model.settings import as_text

    reporter, files = Reporter(), Files()
    document = read_document(base, reporter, files=files)
    reporter.raise_errors()
    assert document
    model = build_model(document, reporter)
    if files.find(base) != str(bundled_games().get(base)):
        if not base.lower().endswith(SUFFIXES):
            raise Failure(USAGE, f"a base must end in `.yaml`. Rename `{base}` first.")
        base = _path_from(file.parent, base)
    lines = [f"extends: {_scalar(base)}", "", "# Write only what differs from the base. `null` removes an entry."]
    if model.params:
        lines += ["", "# params:"]
    for name, param in model.params.items():
        lines += [f"#   # {line}" for line in wrap(printable(param.doc), 110)]
        value = param.value.name if isinstance(param.value, Member) else as_text(param.value)
        lines.append(f"#   {name}: {value}")
    if model.phases:
        last = model.phases[-1].name
        lines += ["", "# turn:", "#   phases:", f"#     after_{last}:", f"#       after: {last}"]
        lines.append('#       do: say "A new phase for {me}."')
    return "\n".join(lines) + "\n"


def _path_from(folder: Path, path: str) -> str:
    target = Path(path).parent.resolve() / Path(path).name
    try:
        return Path(os.path.relpath(target, folder.resolve())).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        return target.as_posix()
