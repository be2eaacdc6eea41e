"""From a file and its settings to a program, and the back end that runs it."""

import os
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeVar, get_args

from rulekit.backends.interpreter import Interpreter
from rulekit.backends.machine import Backend, Machine
from rulekit.backends.native import Native, NativeUnavailable
from rulekit.backends.native.build.toolchain import find_compiler
from rulekit.compiler import Options, compile_model
from rulekit.diagnostics import Reporter, Source, Span
from rulekit.diagnostics.notices import notice
from rulekit.document import Document, Files, read_with
from rulekit.document.nodes import Scalar
from rulekit.engine.actions import Vocabulary
from rulekit.ir.statements import Watch
from rulekit.language import parse_expression, syntax
from rulekit.model import SettingError, build_model
from rulekit.model.data import Code, Model
from rulekit.model.settings import as_text

BackendName = Literal["auto", "native", "interpreter"]
T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    """All that decides a program. Once loaded, `files` holds every text, so any process can load the same game."""

    game: str
    players: int | None = None
    # Params, and dotted paths into the file, as `--set` takes them.
    params: Mapping[str, str] = field(default_factory=dict)
    files: Files = field(default_factory=Files)
    # The text of `Options.by`.
    by: str | None = None

    @classmethod
    def of(cls, game: str | os.PathLike[str], players: int | None, params: Mapping[str, object] | None) -> "Setting":
        params = {} if params is None else params
        if not isinstance(params, Mapping) or not all(isinstance(name, str) for name in params):
            raise SettingError(f"params are given by name, as in {{'target': 50}}, not as {params!r}")
        return cls(os.fspath(game), players, {name: as_text(value) for name, value in params.items()})

    def read(self, reporter: Reporter) -> tuple[Document | None, dict[str, str]]:
        """The document with the dotted paths set, and the params that remain for the model."""
        return read_with(self.game, reporter, self.params, self.files)

    def model(self) -> Model:
        """What the rules declare, with no code compiled. Raises as `Rules` does."""
        reporter = Reporter()
        document, params = self.read(reporter)
        model = document and build_model(document, reporter, self.players, params)
        reporter.raise_errors()
        assert model
        return model


def _expression(label: str, text: str) -> Code:
    span = Span(Source(label, text), 0, len(text))
    return Code((syntax.Evaluate(span, parse_expression(Scalar(text, span))),), span, text)


class Rules:
    """One setting of a game, compiled. Raises `RulesError`, `SettingError` and `UnknownGame`."""

    def __init__(self, setting: Setting, backend: str = "auto", options: Options | None = None) -> None:
        if backend not in get_args(BackendName):
            raise ValueError(f"the backend must be 'auto', 'native' or 'interpreter', not {backend!r}")
        self.setting, self.wanted = setting, backend
        reporter = Reporter()
        document, self.set_params = setting.read(reporter)
        program = None
        if document:
            self.document = document
            self.model = build_model(document, reporter, setting.players, self.set_params)
            if setting.by is not None:
                with reporter.recovering():
                    options = replace(options or Options(), by=_expression("--by", setting.by))
            program = compile_model(self.model, reporter, options).program
        reporter.raise_errors()
        assert program
        self.program = program
        self.vocabulary = Vocabulary(program)
        self.backend: Backend = self.interpreter if backend == "interpreter" else Native(program)
        if backend == "native":
            find_compiler()

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(self.program)

    def use(self, job: Callable[[Backend], T]) -> T:
        """Does a job on the back end. Under `auto`, the interpreter takes over if native code cannot be had."""
        try:
            return job(self.backend)
        except NativeUnavailable as error:
            return job(self._fall_back(error))

    def start(self, stream: int, manual: bool, watch: Watch) -> Machine:
        try:
            return self.backend.start(stream, manual, watch)
        except NativeUnavailable as error:
            return self._fall_back(error).start(stream, manual, watch)

    def _fall_back(self, error: NativeUnavailable) -> Backend:
        if self.wanted != "auto":
            raise error
        notice(f"The rules run in the interpreter, which is much slower. {error}")
        self.backend = self.interpreter
        return self.backend

    def __deepcopy__(self, memo: object) -> "Rules":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickled, (pickle.dumps(self.setting), self.wanted)


@lru_cache(maxsize=16)
def unpickled(setting: bytes, backend: str) -> Rules:
    """Many states or batches of one game may arrive in a process, which compiles it once."""
    return Rules(pickle.loads(setting), backend)
