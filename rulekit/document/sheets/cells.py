"""What the cells of a column hold: numbers, truths, words, lists, amounts or code. The whole column decides."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Literal
from unicodedata import normalize

from rulekit.diagnostics import Problem, Reporter, Span, did_you_mean, slip_for
from rulekit.diagnostics.wording import differ_in_long_words
from rulekit.document.nodes import Entry, Lost, Mapping, Node, Scalar, Sequence
from rulekit.document.sheets.table import Column, Table
from rulekit.document.sheets.vocabulary import BUILT_IN_KINDS, Declared, Uses, member_name, singulars, slug
from rulekit.document.sheets.workbook import DATE, NO_VALUE

_ERROR = re.compile(r"#(?:[A-ZÄÖÜ¡¿/0]{2,12}[!?]|N/[AD]|NV|GETTING_DATA|#{2,})|Err:[0-9]{3}")
_MONTH = "(?:jan|feb|mar|mär|mrz|apr|may|mai|jun|jul|aug|sept?|oct|okt|nov|dec|dez)"
_DATE = re.compile(
    rf"(?:[0-9]{{4}}([-/.])[0-9]{{1,2}}\1[0-9]{{1,2}}|[0-9]{{1,2}}([-/.])[0-9]{{1,2}}\2[0-9]{{2,4}})"
    r"(?:[ T][0-9:. APMZ]+)?"
    rf"|[0-9]{{1,2}}(?:[-/ ]|\. ?){_MONTH}\.?(?:[-/ ][0-9]{{2,4}})?|{_MONTH}[-/ ][0-9]{{1,4}}(?:, [0-9]{{4}})?"
    r"|[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?: ?[AP]M)?",
    re.I,
)
_WHOLE = re.compile(r"([-+−]?) ?([0-9]{1,18}|[0-9]{1,3}(?:[ \xa0\u202f'’][0-9]{3}){1,5})(?:[.,](?!000$)0+)?")
_TWO_READINGS = re.compile(r"[-+−]?[1-9][0-9]{0,2}(?:[.,][0-9]{3})+(?:[.,]0+)?")
_OTHER_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:E[-+]?[0-9]+)? ?[%$€£¥]?\)?", re.I)
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]{1,15})?[eE]\+0?[0-9]")
_BLANKS = ("-", "–", "—", "n/a", "N/A")
_TRUTHS = {
    **dict.fromkeys(["true", "yes", "y", "x", "✓", "✔", "wahr", "vrai", "verdadero", "vero", "waar"], "true"),
    **dict.fromkeys(["false", "no", "n", "falsch", "faux", "falso", "onwaar"], "false"),
}
_PHRASE = re.compile(r"[^\x00-/:-@\[-^`{-\xa0]+(?>(?:[ \xa0]+|[-'’]|'-|\s*&\s*)[^\x00-/:-@\[-^`{-\xa0]+)*+[+'’!.]?")
_STATEMENT = re.compile(r"(?:end +(?:turn|game)|pass|me|self)$|(?:not|return|yield|tally|choose) |.* if .* else ")
_LONGEST_PHRASE = 200
_AMOUNT = re.compile(r"(?P<what>[^\W\d][\w ]*?) *: *(?P<many>-?[0-9]+)|(?P<many2>-?[0-9]+) +(?P<what2>[^\W\d][\w ]*)")


@dataclass
class _Item:
    """One value in a cell. `text` is as the language writes it, and for a word, in lower case."""

    sort: Literal["number", "word", "code"]
    text: str
    span: Span


def check_cell(table: Table, row: int, column: int, is_prose: bool = False) -> None:
    """Raises the error for a cell that the spreadsheet has spoilt."""
    text, fault = table.text(row, column), table.grid.faults.get((row, column))
    if _ERROR.fullmatch(text):
        fault = f"the spreadsheet shows the error `{text}` here", "Correct its formula, or type the value."
    elif not fault and not is_prose:
        fault = DATE if _DATE.fullmatch(text) else NO_VALUE if text.startswith("=") else None
    if fault:
        raise Problem.at(table.place(row, column), "E083", *fault)


def is_code(text: str) -> bool:
    """Whether a cell can be nothing else."""
    return not all(_WHOLE.fullmatch(piece) or _is_phrase(piece) for piece in _pieces(text))


def _pieces(text: str, brackets: str = "[]") -> list[str]:
    """The items of a list, which needs no brackets."""
    inner = text.strip().removeprefix(brackets[0]).removesuffix(brackets[1])
    return [piece.strip() for piece in re.split("[,;|\n]", inner) if piece.strip()]


def _is_phrase(text: str) -> bool:
    if len(text) > _LONGEST_PHRASE or re.fullmatch(r"[-0-9 ]+", text):
        return False
    return bool(_PHRASE.fullmatch(text) and not _STATEMENT.match(text))


class Cells:
    """Reads columns. `new_kinds` gets the kinds that their words make, and `open_kinds` are those made earlier."""

    def __init__(self, uses: Uses, declared: Declared, open_kinds: set[str], reporter: Reporter) -> None:
        self._uses, self._declared, self._open, self._reporter = uses, declared, open_kinds, reporter
        self._guesses = count()  # each reads every name of a kind
        self.new_kinds: dict[str, Entry] = {}
        # The names of the sheets' members by their cells, which may hold any sign.
        self.labels: dict[str, str] = {}

    def read(self, table: Table, column: Column, rows: list[int]) -> dict[int, Node]:
        """The value in each row that has one."""
        found: dict[int, Node] = {}
        items: dict[int, list[_Item]] = {}
        are_lists = self._uses.is_list(column.key.text) and not column.is_code and column.key.text != "count"
        for row in rows:
            if (text := table.text(row, column.number)) and (column.is_prose or text not in _BLANKS):
                span = table.place(row, column.number)
                found[row] = Lost("", span)
                with self._reporter.recovering():
                    check_cell(table, row, column.number, column.is_prose)
                    if column.is_prose or column.is_code:
                        found[row] = Scalar(text, span, "literal")
                    elif amounts := self._amounts(text, span):
                        found[row] = amounts
                    else:
                        items[row] = list(self._items(text, span))
                        are_lists |= len(items[row]) != 1 or (text[0] == "[" and items[row][0].sort != "code")
        every = [item for row in items.values() for item in row]
        with self._reporter.recovering():
            self._settle_words(table, column, every)
            for row, values in items.items():
                nodes: list[Node] = [Scalar(item.text, item.span, "literal") for item in values if item.text]
                is_list = are_lists and not any(item.sort == "code" for item in values)
                listed = [node for node in nodes if isinstance(node, Scalar) and node.text != "none"]
                if is_list:
                    found[row] = Sequence([*listed], found[row].span)
                elif nodes:
                    found[row] = nodes[0]
                else:
                    del found[row]
        return found

    def _amounts(self, text: str, span: Span) -> Mapping | None:
        """`2 wood, 1 stone` or `wood: 2, stone: 1`, of things that the rules declare."""
        pieces = [len(piece) <= _LONGEST_PHRASE and _AMOUNT.fullmatch(piece) for piece in _pieces(text, "{}")]
        if not all(pieces) or text.lower() in self.labels:
            return None
        pairs = [(member_name(one["what"] or one["what2"]), int(one["many"] or one["many2"])) for one in pieces if one]
        if _STATEMENT.match(text[:_LONGEST_PHRASE]) or not any(self._declared.kinds_with(name) for name, _ in pairs):
            return None
        totals = Counter[str]()
        for name, many in pairs:
            totals[self._declared.spelling(name) or name] += many
        return Mapping({name: Entry(Scalar(name, span), Scalar(str(n), span)) for name, n in totals.items()}, span)

    def _items(self, text: str, span: Span) -> Iterator[_Item]:
        if whole := _WHOLE.fullmatch(normalize("NFKC", text)):
            yield _Item("number", _number(whole), span)
        elif _EXPONENT.fullmatch(text) and (number := Decimal(text.replace(",", "."))) == int(number):
            yield _Item("number", str(int(number)), span)
        elif text.lower() in self.labels:
            yield _Item("word", self.labels[text.lower()], span)
        elif _TWO_READINGS.fullmatch(text):
            hint = "Write the digits alone, as in `1000`. In a list, put a space after each comma."
            raise Problem.at(span, "E083", f"`{text}` is a different number in different countries", hint)
        elif _OTHER_NUMBER.fullmatch(text):
            hint = "The rules count in whole numbers with no unit. Use a smaller unit, such as halves or per cent."
            if re.fullmatch("[0-9]+,[0-9]+", text):
                hint = f"For a list, write `{text.replace(',', ', ')}`. {hint}"
            raise Problem.at(span, "E083", f"`{text[:40]}` is not a plain whole number", hint)
        elif text in _TRUTHS:
            yield _Item("word", text, span)
        elif is_code(text) or self._subtracts(text):
            yield _Item("code", text, span)
        else:
            at = 0
            for piece in _pieces(text):
                start = text.index(piece, at)
                at = start + len(piece)
                place = Span(span.source, span.start + start, span.start + at)
                if whole := _WHOLE.fullmatch(piece):
                    yield _Item("number", _number(whole), place)
                elif (
                    name := "none"
                    if piece.lower() == "none"
                    else slug(piece)
                    if slug(piece) in _TRUTHS
                    else member_name(piece)
                ):
                    yield _Item("word", name, place)
                else:
                    raise Problem.at(
                        place, "E083", f"`{piece[:40]}` is no number, word or code", "Write a word for it."
                    )

    def _subtracts(self, text: str) -> bool:
        """`bonus-1` is code, and `Half-Elf` is a word."""
        terms = text.split("-")
        return len(terms) > 1 and all(term.isdecimal() or term in self._declared.others.values() for term in terms)

    def _settle_words(self, table: Table, column: Column, items: list[_Item]) -> None:
        """Turns each word into a truth or a name, and declares those that are new."""
        words = [item for item in items if item.sort == "word" and item.text != "none"]
        distinct = dict.fromkeys(item.text for item in words)
        numbers = [item for item in items if item.sort == "number"]
        kind = self._kind_for(column)
        is_written = kind in self._declared.members and kind not in self._open
        known = dict.fromkeys(filter(self._is_known, distinct))
        are_truths = all(word in _TRUTHS and (word in ("true", "false") or word not in known) for word in distinct)
        # Beside 0 and 1, `X` is more likely a cost than a tick.
        with_bits = distinct and "x" not in distinct and all(item.text in ("0", "1") for item in numbers)
        if are_truths and not is_written and (with_bits or not numbers) and column.key.text != "count":
            for item in (*words, *numbers):
                item.text = "true" if item.text == "1" else "false" if item.text == "0" else _TRUTHS[item.text]
            return
        if sum(item.sort == "code" for item in items) >= len(words):
            for item in words:  # among code, a word is code too
                item.sort, item.text = "code", self._declared.spelling(item.text) or item.span.text
            return
        stranger = next((item for item in words if item.text not in known), None)
        if stranger and (numbers or column.key.text == "count"):
            message = f"`{stranger.span.text[:40]}` is not a number" + ", as others in this column are" * bool(numbers)
            hint = "Write a whole number, or leave the cell blank. Words can go in a column of their own."
            raise Problem.at(stranger.span, "E083", message, hint)
        owners = Counter(
            owner for word in known for owner in self._declared.kinds_with(word) if owner not in self._open
        )
        owner, many = next(iter(owners.most_common(1)), ("", 0))
        if is_written:
            self._refer(words, kind)
        elif kind not in self._open and (not stranger or 2 * many > len(distinct)):
            self._refer(words, owner)
        else:
            self._declare(words, kind, column)

    def _is_known(self, word: str) -> bool:
        """Whether the rules themselves declare a word, or a sheet has a row for it."""
        kinds = self._declared.kinds_with(word)
        return not self._open.issuperset(kinds) if kinds else self._declared.spelling(word) is not None

    def _kind_for(self, column: Column) -> str:
        """`Keywords` takes the kind `Keyword` or `Keywords` if there is one, and otherwise makes the second."""
        name = "".join(word[:1].upper() + word[1:] for word in column.key.text.split("_"))
        kinds = {slug(kind).replace("_", ""): kind for kind in self._declared.members if self._declared.members[kind]}
        if written := next((kinds[one] for one in singulars(name.lower()) if one in kinds), None):
            return written
        return f"{name}_" if name in BUILT_IN_KINDS or name in self._declared.others.values() else name

    def _refer(self, words: list[_Item], kind: str) -> None:
        declared = self._declared
        members = declared.members.get(kind, {})
        for item in words:
            if item.text in members:
                item.text = self._unambiguous(kind, members[item.text])
            elif spelt := declared.spelling(item.text):
                item.text = spelt
            else:
                message = f"`{item.span.text[:40]}` is not a member of `{kind}`"
                otherwise = (
                    "Add it there. If this column has words of its own, list them under `kinds`, by its heading."
                )
                hint = did_you_mean(item.text, members.values(), otherwise) if next(self._guesses) < 20 else otherwise
                self._reporter.report(item.span, "E083", message, hint)
                item.text = "none"

    def _declare(self, words: list[_Item], kind: str, column: Column) -> None:
        entry = Entry(Scalar(kind, column.key.span), Mapping({}, column.key.span))
        members, known = self.new_kinds.setdefault(kind, entry).value, self._declared.members[kind]
        assert isinstance(members, Mapping)
        self._open.add(kind)
        times = Counter(item.text for item in words)
        common = [word for word in times if times[word] > 1 or word in self._uses.words][:100]
        for item in words:
            word, label = item.text, " ".join(item.span.text.split())
            if word not in known:
                name = known[word] = self._uses.words.get(word, word)
                prose = {"label": Entry(Scalar("label", item.span), Scalar(label, item.span, "literal"))}
                members.entries[name] = Entry(
                    Scalar(name, item.span), Mapping(prose if label != name else {}, item.span)
                )
                if len(times) < 200 and word not in common and (meant := _slip(word, common)):
                    message = f"`{label}` stands only here, and is not the same as `{meant}`"
                    self._reporter.report(
                        item.span,
                        "W840",
                        message,
                        "Correct it. If it is meant, list this column's words under `kinds`.",
                    )
            item.text = self._unambiguous(kind, known[word])

    def _unambiguous(self, kind: str, name: str) -> str:
        return f"{kind}.{name}" if len(self._declared.kinds_with(name.lower())) > 1 else name


def _number(whole: re.Match[str]) -> str:
    return str(int(re.sub("[^0-9]", "", whole[2])) * (-1 if whole[1] in ("-", "−") else 1))


def _slip(word: str, others: list[str]) -> str | None:
    """`beest` for `beast`, but not `tier_2` for `tier_1`, or `uncommon` for `common`."""
    near = (one for one in others if abs(len(one) - len(word)) < 2 and differ_in_long_words(one, word))
    return slip_for(word, near)
