"""Between offsets in a text and an editor's lines and columns.

pygls would also break lines at form feeds and Unicode separators, which editors do not.
"""

from collections.abc import Callable

from lsprotocol import types

from rulekit.diagnostics import Source, Span

# How many columns a text takes, in the encoding that the editor has asked for.
Width = Callable[[str], int]


def offset_of(source: Source, position: types.Position, width: Width) -> int:
    if position.line >= len(source.line_starts):
        return len(source.text)
    offset, left = source.line_starts[position.line], position.character
    for character in source.line(position.line + 1):
        left -= width(character)
        if left < 0:
            break
        offset += 1
    return offset


def range_of(span: Span, width: Width) -> types.Range:
    def position(offset: int) -> types.Position:
        line, column = span.source.locate(offset)
        return types.Position(line - 1, width(span.source.line(line)[: column - 1]))

    return types.Range(position(span.start), position(span.end))
