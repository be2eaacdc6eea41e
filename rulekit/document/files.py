"""Finding and reading games, and the record of what was read."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rulekit.diagnostics import closest, did_you_mean, listing, printable
from rulekit.document.limits import MAX_BYTES

SUFFIXES = (".yaml", ".yml", ".json")
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")


class UnknownGame(FileNotFoundError):
    """A game does not exist, or its file cannot be opened."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.message, self.hint = printable(message), printable(hint)

    def __str__(self) -> str:
        return f"{self.message}. {self.hint}"

    def __reduce__(self) -> tuple[type["UnknownGame"], tuple[str, str]]:
        return type(self), (self.message, self.hint)


def _shipped(folder: str) -> Path:
    """A folder of data, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def schema_path() -> Path:
    """The JSON Schema of the rules file."""
    return _shipped("schemas") / "rulekit.schema.json"


def bundled_games() -> dict[str, Path]:
    """The games and variants that come with rulekit, by name."""
    games = _shipped("games")
    return {
        path.stem: path
        for folder in (games, games / "classics", games / "variants")
        for path in sorted(folder.glob("*.yaml"))
        if not path.name.endswith(".test.yaml")
    }


def bundled_parts() -> dict[str, Path]:
    """What `include` takes by name."""
    return {path.stem: path for path in sorted((_shipped("games") / "parts").glob("*.yaml"))}


@dataclass
class Files:
    """The files of a game. What is recorded here is used in place of the disk, and what is read is recorded."""

    texts: dict[str, str | bytes] = field(default_factory=dict, repr=False)
    # The file that a name means, by the file that used the name ("" for the user) and the name.
    links: dict[tuple[str, str], str] = field(default_factory=dict)

    @classmethod
    def of(cls, texts: Mapping[str, str | bytes]) -> "Files":
        """Files that are held in memory, by path."""
        return cls(dict(texts))

    def find(self, game: str, user: str = "") -> str:
        """The file that a path or a bundled name means, when the file `user` names it."""
        if (user, game) not in self.links:
            self.links[user, game] = self._search(game, user)
        return self.links[user, game]

    def find_part(self, part: str, user: str) -> str:
        bundled = bundled_parts()
        if part in bundled:
            return self.links.setdefault((user, f"include {part}"), str(bundled[part]))
        return self._find_beside(part, user, "part", SUFFIXES, list(bundled))

    def find_sheet(self, sheet: str, user: str) -> str:
        return self._find_beside(sheet, user, "sheet", SHEET_SUFFIXES, [])

    def _find_beside(self, name: str, user: str, what: str, suffixes: tuple[str, ...], bundled: list[str]) -> str:
        """An ordinary file with one of the suffixes: rules may not make us wait on a pipe, or quote some other file."""
        if (user, name) in self.links:
            return self.links[user, name]
        path = _beside(user, name)
        found = self._held(path) or (path if os.path.isfile(path) else None)
        if found and name.lower().endswith(suffixes):
            return self.links.setdefault((user, name), found)
        nearby = [os.path.join(os.path.dirname(name), one) for one in _files_in(os.path.dirname(path), suffixes)]
        known = f" The bundled parts are {listing(bundled)}." if bundled else ""
        others = (one for one in nearby if identity(_beside(user, one)) != identity(user))
        hint = did_you_mean(name, [*bundled, *others], f"A path starts from the folder of this file.{known}")
        raise UnknownGame(f"there is no {what} called `{name[:200]}`", hint)

    def read(self, name: str) -> str | bytes:
        """The content of a file. One that is over the size limit is read only far enough to tell."""
        if name not in self.texts:
            held = self._held(name)
            self.texts[name] = _read(name) if held is None else self.texts[held]
        return self.texts[name]

    def _held(self, path: str) -> str | None:
        """The name under which a path is recorded, however it is spelled."""
        if path in self.texts:
            return path
        whole = identity(path)
        return next((name for name in self.texts if identity(name) == whole), None)

    def _search(self, game: str, user: str) -> str:
        path = _beside(user, game) if user else game
        # A base must be an ordinary YAML file: rules may not make us wait on a pipe, or quote some other file.
        allowed = not user or game.lower().endswith(SUFFIXES)
        if (held := self._held(path)) is not None:
            return held
        if allowed and (os.path.isfile(path) or (not user and os.path.exists(path) and not os.path.isdir(path))):
            return path
        bundled = bundled_games()
        if game in bundled:
            return str(bundled[game])
        if os.path.isdir(path):
            raise UnknownGame(f"`{game}` is a folder", "Name the rules file inside it.")
        if os.path.exists(path):
            raise UnknownGame(f"`{game}` is not a rules file", "A base is an ordinary file that ends in `.yaml`.")
        nearby = [
            os.path.join(os.path.dirname(game), name)
            for name in _files_in(os.path.dirname(path), SUFFIXES)
            if not user or identity(os.path.join(os.path.dirname(path), name)) != identity(user)
        ]
        start = "A path starts from the folder of this file" if user else "Check the path"
        # A file that lacks only its suffix comes first. Others are compared without theirs, as bundled names are.
        stems = {os.path.splitext(name)[0]: name for name in nearby}
        names = nearby if game.lower().endswith(SUFFIXES) else stems
        found = closest(game, [*bundled, *names])
        hint = f"{start}; `rulekit games` lists the bundled games."
        if meant := stems.get(game) or (found and stems.get(found, found)):
            hint = f"Did you mean `{meant}`?"
        raise UnknownGame(f"there is no file or bundled game called `{game[:200]}`", hint)


def identity(path: str) -> str:
    """The same text for every spelling of a path."""
    try:
        return os.path.realpath(path)
    except (OSError, ValueError):
        return path


def _beside(user: str, path: str) -> str:
    joined = os.path.join(os.path.dirname(user), path.replace("\\", "/"))
    tidy = os.path.normpath(joined)
    return tidy if identity(tidy) == identity(joined) else joined


def _files_in(folder: str, suffixes: tuple[str, ...]) -> list[str]:
    try:
        names = sorted(os.listdir(folder or "."))
    except (OSError, ValueError):
        return []
    return [name for name in names if name.lower().endswith(suffixes) and not name.endswith(".test.yaml")]


def _read(name: str) -> bytes:
    try:
        with open(name, "rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = (getattr(error, "strerror", None) or "this is not a path").lower()
        raise UnknownGame(f"cannot open `{name}`: {reason}", "Check the path, and that you may read it.") from None
