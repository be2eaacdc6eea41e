"""The files that an editor has open, and what is known about each as it stands now."""

from dataclasses import dataclass, field

from rulekit.checks import Checked, check
from rulekit.diagnostics import Reporter, Source
from rulekit.document import Files, read_yaml
from rulekit.document.files import identity
from rulekit.document.recognising import is_rules
from rulekit.document.scenario_files import game_beside, is_scenarios
from rulekit.lsp.symbols import Symbols, read_symbols


@dataclass(eq=False)
class Buffer:
    source: Source
    # Once rules, a file stays so, whatever is done to its first line.
    is_rules: bool = False
    # The files that its last check read.
    reads: set[str] = field(default_factory=set)
    # The names as they were when all could last be read.
    whole: Symbols | None = None

    @property
    def game(self) -> str | None:
        """The rules whose names hold here: its own or, for scenarios, those beside it."""
        name = self.source.name
        return game_beside(name) if is_scenarios(name) else name


class Buffers(dict[str, Buffer]):
    """By address."""

    def put(self, uri: str, path: str, text: str) -> None:
        source = Source(path, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
        buffer = self.setdefault(uri, Buffer(source))
        buffer.source = source
        buffer.is_rules |= is_rules(path, source.text)

    def files(self) -> Files:
        """What is open stands in for the disk, saved or not."""
        return Files.of({buffer.source.name: buffer.source.text for buffer in self.values()})

    def built_on(self, path: str) -> list[str]:
        """The others that a change to this file may affect. One whose base is missing may be waiting for it."""
        whole = identity(path)
        return [
            uri
            for uri, buffer in self.items()
            if buffer.is_rules and buffer.source.name != path and (whole in buffer.reads or not buffer.reads)
        ]

    def symbols(self, buffer: Buffer, offset: int) -> Symbols:
        if not (game := buffer.game):
            return Symbols()
        symbols = read_symbols(game, self.files())
        if symbols.whole:
            buffer.whole = symbols
            return symbols
        if game == buffer.source.name:
            # The line that is being typed is the likely mistake. Blanks in its place keep every other offset.
            text, files = buffer.source.text, self.files()
            start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset) % (len(text) + 1)
            files.texts[game] = text[:start] + " " * (end - start) + text[end:]
            symbols.fill_from(read_symbols(game, files))
        if buffer.whole:
            symbols.fill_from(buffer.whole)
        return symbols


def check_buffer(buffer: Buffer, files: Files) -> Checked:
    """Rules get every check, scenarios that of their YAML, and other files none."""
    name = buffer.source.name
    if not buffer.is_rules:
        reporter = Reporter()
        if is_scenarios(name) and buffer.game:
            read_yaml(name, reporter, files)
        return Checked([found for found in reporter.diagnostics if found.code != "E015"])
    checked = check(name, files)
    buffer.reads = set(map(identity, files.links.values())) if checked.document else set()
    return checked
