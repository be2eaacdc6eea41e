"""The Language Server Protocol, over standard input and output."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulekit.checks import Checked
from rulekit.diagnostics import Diagnostic, Span, related_to, span_of
from rulekit.document.files import SHEET_SUFFIXES, SUFFIXES
from rulekit.document.scenario_files import is_scenarios
from rulekit.lsp import answers
from rulekit.lsp.buffers import Buffer, Buffers, check_buffer
from rulekit.lsp.cursor import Cursor, locate
from rulekit.lsp.positions import offset_of, range_of
from rulekit.lsp.symbols import Role, Symbol

# Seconds: the lull in typing after which a file is checked, and how long a hover waits for that check.
_LULL, _PATIENCE = 0.25, 5
_Kind = types.CompletionItemKind
_ICONS: dict[Role, types.CompletionItemKind] = {
    "key": _Kind.Property,
    "keyword": _Kind.Keyword,
    "local": _Kind.Variable,
    "variable": _Kind.Variable,
    "attribute": _Kind.Field,
    "param": _Kind.Constant,
    "member": _Kind.EnumMember,
    "kind": _Kind.Enum,
    "function": _Kind.Function,
    "file": _Kind.File,
}


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("rulekit", version("rulekit-games"), text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.buffers = Buffers()
        self.checks: dict[str, asyncio.Task[Checked]] = {}
        # Checks take turns on one thread, so that completion need not wait for them.
        self.checker = ThreadPoolExecutor(1)
        self.was_shut_down = self.was_told_to_exit = False

    def width(self, text: str) -> int:
        return int(self.workspace.position_codec.client_num_units(text))

    def take(self, uri: str) -> None:
        """Notes the editor's text of a file."""
        path = to_fs_path(uri) or uri
        self.buffers.put(uri, path, self.workspace.get_text_document(uri).source)
        self.recheck([uri, *self.buffers.built_on(path)])

    def recheck(self, uris: list[str]) -> None:
        for uri in uris:
            if outdated := self.checks.get(uri):
                outdated.cancel()
            self.checks[uri] = asyncio.ensure_future(self._check(uri))

    async def _check(self, uri: str) -> Checked:
        await asyncio.sleep(_LULL)
        buffer, edition = self.buffers[uri], self.workspace.get_text_document(uri).version
        try:
            checked = await asyncio.wrap_future(self.checker.submit(check_buffer, buffer, self.buffers.files()))
        except Exception as error:
            self.report_server_error(error, type(error))  # type: ignore[arg-type]
            checked = Checked([])
        found = [self._diagnostic(buffer, each) for each in checked.diagnostics]
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, edition))
        if buffer.is_rules and checked.document and not buffer.whole:
            # Names to fall back on, should the next keystroke break the file.
            self.buffers.symbols(buffer, 0)
        return checked

    def _diagnostic(self, buffer: Buffer, found: Diagnostic) -> types.Diagnostic:
        span, message, related = span_of(found), found.message, list(related_to(found))
        if found.file != buffer.source.name:
            # A mistake in a base, a part or a sheet is shown where that is named.
            own, text = Path(found.file).name, buffer.source.text
            line = re.search(rf"^[^#\n]*?(?<![\w.-])({re.escape(own)})", text, re.M)
            line = line or re.search(r"^(extends\b.*)", text, re.M) or re.search(r"^(include\b.*)", text, re.M)
            related.insert(0, (message, span))
            message = f"in {own}, {span.source.place(span.start)}: {message}"
            span = Span(buffer.source, *(line.span(1) if line else (0, 0)))
        return types.Diagnostic(
            range_of(span, self.width),
            f"{message}\n{found.hint}",
            types.DiagnosticSeverity.Error if found.severity == "error" else types.DiagnosticSeverity.Warning,
            found.code,
            source="rulekit",
            related_information=[types.DiagnosticRelatedInformation(self.location(at), text) for text, at in related],
        )

    def location(self, span: Span) -> types.Location:
        name = span.source.name
        opened = (uri for uri, buffer in self.buffers.items() if buffer.source.name == name)
        return types.Location(next(opened, None) or Path(name).absolute().as_uri(), range_of(span, self.width))

    def cursor(self, uri: str, position: types.Position) -> tuple[Buffer, Cursor] | None:
        """Nothing in a file that is neither rules, nor scenarios, nor new."""
        if not (buffer := self.buffers.get(uri)):
            return None
        cursor = locate(buffer.source.text, offset_of(buffer.source, position, self.width))
        if is_scenarios(buffer.source.name):
            is_code = not cursor.at_key and cursor.path[-1:] in (("given",), ("expect",))
            return (buffer, replace(cursor, path=("setup",))) if is_code else None
        return (buffer, cursor) if buffer.is_rules or ":" not in buffer.source.text else None

    async def meanings(self, uri: str, position: types.Position) -> tuple[list[Symbol], Span] | None:
        checked = None
        if task := self.checks.get(uri):
            await asyncio.wait([task], timeout=_PATIENCE)
            checked = task.result() if task.done() and not task.cancelled() and task is self.checks.get(uri) else None
        if not (found := self.cursor(uri, position)):
            return None
        buffer, cursor = found
        symbols = self.buffers.symbols(buffer, cursor.start)
        meant = answers.meanings(symbols, checked, self.buffers.files(), buffer.source, cursor)
        return meant, Span(buffer.source, cursor.start, cursor.end)


server = Server()


@server.feature(types.SHUTDOWN)
def _shut_down(params: None) -> None:
    server.was_shut_down = True


@server.feature(types.EXIT)
def _exit(params: None) -> None:
    server.was_told_to_exit = True


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.take(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.take(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    # A base may have changed on disk.
    if params.text_document.uri in server.buffers:
        server.take(params.text_document.uri)


@server.feature(types.INITIALIZED)
def _watch_files(params: types.InitializedParams) -> None:
    """Sheets are saved by another program, which only the editor can tell us of."""
    workspace = server.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        watchers = [types.FileSystemWatcher(f"**/*{suffix}") for suffix in (*SHEET_SUFFIXES, *SUFFIXES[:2])]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watching]))


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _files_changed(params: types.DidChangeWatchedFilesParams) -> None:
    paths = {to_fs_path(change.uri) or change.uri for change in params.changes}
    server.recheck(sorted({uri for path in paths for uri in server.buffers.built_on(path)}))


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    if buffer := server.buffers.pop(uri, None):
        server.checks.pop(uri).cancel()
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        server.recheck(server.buffers.built_on(buffer.source.name))


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["."]))
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    if not (found := server.cursor(params.text_document.uri, params.position)):
        return []
    buffer, cursor = found
    typed = Span(buffer.source, cursor.start, offset_of(buffer.source, params.position, server.width))
    has_colon = re.match(r" *[:(]", buffer.source.text[cursor.end :])
    offered = answers.completions(server.buffers.symbols(buffer, cursor.start), buffer.source, cursor)
    replaced = range_of(typed, server.width)
    return [
        types.CompletionItem(
            symbol.name,
            kind=_ICONS[symbol.role],
            detail=symbol.what.replace("`", "") or None,
            documentation=symbol.doc or None,
            sort_text=f"{rank:06}",
            text_edit=types.TextEdit(replaced, symbol.name + ": " * (symbol.role == "key" and not has_colon)),
        )
        for rank, symbol in enumerate(offered)
    ]


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    found = await server.meanings(params.text_document.uri, params.position)
    if not found or not (texts := [_told(symbol) for symbol in found[0] if symbol.what or symbol.doc]):
        return None
    contents = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(texts))
    return types.Hover(contents, range_of(found[1], server.width))


def _told(symbol: Symbol) -> str:
    text = f"`{symbol.name}`{f': {symbol.what}' * bool(symbol.what)}\n\n{symbol.doc}".strip()
    # A game's notes are text: they may not become links, pictures or HTML.
    return re.sub(r"(?<!`)`[^`\n]+`(?!`)|([][<\\`])", lambda found: f"\\{found[1]}" if found[1] else found[0], text)


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def _definition(params: types.DefinitionParams) -> list[types.Location] | None:
    found = await server.meanings(params.text_document.uri, params.position)
    return [server.location(symbol.span) for symbol in found[0] if symbol.span] or None if found else None
