"""Finds the headings of a sheet, what each column is for, and which rows are members."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

from rulekit.diagnostics import Problem, Reporter, Span, listing, slip_for
from rulekit.diagnostics.span import SheetSource
from rulekit.document.nodes import Scalar
from rulekit.document.sheets.grid import Grid
from rulekit.document.sheets.vocabulary import BUILT_IN_KINDS, WORD, Uses, member_name, singulars, slug

# The headings stand in one of the first rows.
HEADINGS_WITHIN = 50
# In the order in which they are preferred.
_NAMES = ("name", "card_name", "card", "title", "id")
# Such a heading goes before one that is named after the deck, whatever else the two rows hold.
_PREFERRED = 1_000_000
_COUNTS = ("count", "qty", "quantity", "copies")
_PROSE = {"text": "doc", "description": "doc", "doc": "doc", "label": "label", "assumed": "assumed"}
_LIKE_A_COUNT = re.compile(
    r"amount|num(ber)?|qnty|qt|cnt|freq(uency)?|how_many|in_deck|.*(count|copies|qty|quantity).*"
)
_TOTALS = ("total", "totals", "grand_total", "subtotal", "sum")
_ABILITY = re.compile(rf"(before|after|modify)\s+({WORD})(.*)", re.I | re.S)
_PLAINLY_CODE = re.compile(r"[-+]=|[a-z]\(|^value [-+*]|\bcancel$")
_SIGNATURE = re.compile(r"([^()]+?) *(\(.*\))\s*(->.*)?", re.S)


def merit(row: Iterable[str], owner: str) -> int:
    """How well a row would do as the headings for the deck or kind `owner`. It is 0 with no heading for the names."""
    words = [slug(text) for text in row if 0 < len(text) < 100]
    fit = 2 * sum(word in (*_COUNTS, *_PROSE) for word in words) + sum(word.isidentifier() for word in words)
    if set(words).intersection(_NAMES):
        return _PREFERRED + fit
    # A title may be `Chips` too, and so may a member's type.
    if len(words) > 1 and _is_named_after(words[0], owner) and not any(map(str.isdecimal, words)):
        return fit
    return 0


def _is_named_after(word: str, owner: str) -> bool:
    """Whether a heading is `Chip`, `Chips` or `Chip name`, for the deck `chips`."""
    return not set(singulars(word.removesuffix("_name"))).isdisjoint(singulars(slug(owner)))


@dataclass
class Column:
    number: int
    # The key that its cells get in a member, at the place of the heading.
    key: Scalar
    is_code: bool = False

    @property
    def is_prose(self) -> bool:
        return self.key.text in _PROSE.values()


class Table:
    def __init__(self, grid: Grid, owner: str, is_deck: bool) -> None:
        self.grid, self.is_deck = grid, is_deck
        if not grid.rows:
            raise Problem.at(grid.place(), "E081", "this sheet is empty", "Check that it was saved.")
        early = sorted(grid.rows)[:HEADINGS_WITHIN]
        self.top = max(early, key=lambda row: merit(grid.rows[row].values(), owner))
        self.headings = grid.rows[self.top]
        if not merit(self.headings.values(), owner):
            widest = max(early, key=lambda row: len(grid.rows[row]))
            found = listing(" ".join(text.split())[:30] for text in grid.rows[widest].values())
            hint = (
                f"Write `Name` above the column with the names, and a heading above each other. This row has {found}."
            )
            place = grid.place(widest, min(grid.rows[widest]))
            raise Problem.at(place, "E081", "no column has the heading `Name`", hint)
        self.source = SheetSource.of(grid.name, grid.tab, grid.rows, self.headings)
        self._words = {number: slug(text) for number, text in self.headings.items()}
        named = [(_NAMES.index(word), number) for number, word in self._words.items() if word in _NAMES]
        self.names = min(named)[1] if named else min(self.headings)
        self._counts = next((number for number, word in self._words.items() if word in _COUNTS), 0)

    def text(self, row: int, column: int) -> str:
        return self.grid.rows[row].get(column, "")

    def place(self, row: int, column: int) -> Span:
        return self.source.cell(row, column)

    @cached_property
    def body(self) -> list[int]:
        """The rows below the headings, but for comments and the headings over again."""
        return [
            row
            for row, cells in sorted(self.grid.rows.items())
            if row > self.top and cells != self.headings and not re.match(r"#(?: |$)|//", cells[min(cells)])
        ]

    def columns(self, uses: Uses) -> list[Column]:
        """The columns that mean something to the rules. The others are the designer's notes."""
        found = []
        for number, heading in sorted(self.headings.items()):
            if number != self.names and (key := self._key(" ".join(heading.split()), number, uses)):
                is_code = key == "effect" or "(" in key or " " in key
                found.append(Column(number, Scalar(key, self.place(self.top, number), "quoted"), is_code))
        return found

    def _key(self, heading: str, column: int, uses: Uses) -> str | None:
        word, heading = slug(heading), normalize("NFC", heading)
        if word in _PROSE:
            return _PROSE[word]
        if word in _COUNTS and (self.is_deck or "count" in uses.attributes):
            return "count"
        if ability := _ABILITY.fullmatch(heading):
            when, what, rest = ability.groups()
            event = what.lower()
            is_known = event in uses.keys or event in uses.attributes or (event in ("move", "setup") and not rest)
            if is_known or "(" in rest or when.islower():
                return f"{when.lower()} {uses.words.get(event, event)}{self._parameters(rest, column, uses)}"
        if word in uses.attributes:
            return uses.attributes[word]
        if called := _SIGNATURE.fullmatch(heading):
            name = uses.attributes.get(slug(called[1]))
            # `on_death(victim)` takes an argument, and `Cost (gold)` only says what it counts.
            if name and (name.lower() in uses.called or heading[called.end(1)] == "("):
                return name + self._parameters(heading[called.start(2) :], column, uses)
            return name
        return None

    def _parameters(self, text: str, column: int, uses: Uses) -> str:
        """What a heading has in brackets, in the letter case of the code below it, or of the rules."""
        if text == text.lower():
            return text
        below = set(re.findall(WORD, " ".join(self.text(row, column) for row in self.body)))

        def spelt(word: re.Match[str]) -> str:
            written, lower = word[0], word[0].lower()
            if written in below or (written in BUILT_IN_KINDS and lower not in below):
                return written
            return lower if lower in below or lower in ("from", "to") else uses.words.get(lower, lower)

        return re.sub(WORD, spelt, text)

    def members(self, columns: list[Column], reporter: Reporter) -> dict[str, int]:
        """The row of each member, by its name."""
        self._check_headings(columns)
        found: dict[str, int] = {}
        for row in self.body:
            with reporter.recovering():
                if name := self._member(row, columns, reporter):
                    if name in found:
                        first = "first used here", self.place(found[name], self.names)
                        hint = f"Rename one of the two, or join this row with row {found[name]}."
                        if self.is_deck:
                            hint += " For several copies of one card, use a column `Count`."
                        raise Problem.at(self.place(row, self.names), "E082", f"`{name}` is used twice", hint, first)
                    found[name] = row
        if not self.body:
            message = "the sheet has no rows below its headings"
            raise Problem.at(self.place(self.top, self.names), "E081", message, "Add a row for each member.")
        return found

    def _check_headings(self, columns: list[Column]) -> None:
        seen = {self._words[self.names]: self.names}
        twins = [(number, word) for number, word in self._words.items() if word in seen and number != self.names]
        for number, key in (*twins, *((column.number, column.key.text) for column in columns)):
            if key != "doc" and seen.setdefault(key, number) != number:
                first = "the first", self.place(self.top, seen[key])
                hint = "Remove one of them, or give it a heading that the rules do not read."
                raise Problem.at(self.place(self.top, number), "E081", f"two columns give the `{key}`", hint, first)

    def _member(self, row: int, columns: list[Column], reporter: Reporter) -> str | None:
        cells, text = self.grid.rows[row], self.text(row, self.names)
        if max(cells) > self.grid.widths.get(self.top, max(cells)):
            hint = "A cell with a comma in it needs double quotes round it. A further column needs a heading."
            raise Problem.at(self.place(row, max(cells)), "E082", "this row has more cells than the headings", hint)
        filled = [column.number for column in columns if column.number in cells]
        leave_out = "To leave a row out, start it with `# `."
        if (not text or slug(text) in _TOTALS) and self._sums_up(row, columns):
            return None
        if not text and not filled:
            return None
        if not text:
            raise Problem.at(self.place(row, filled[0]), "E082", "this row has no name", f"Give it one. {leave_out}")
        place = self.place(row, self.names)
        if not (name := member_name(text)):
            raise Problem.at(place, "E082", "a name needs a letter or a digit", f"Add one. {leave_out}")
        if name in _TOTALS and row == self.body[-1]:
            raise Problem.at(
                place, "E082", "this looks like a row of totals", f"If it is a member, move it up. {leave_out}"
            )
        if len(cells) == 1 and len(self.headings) > 2 and (self.is_deck or row - 1 not in self.grid.rows):
            message = f"this row has only a name, and could be a {'card' if self.is_deck else 'member'} or a heading"
            hint = f"If it is to be in the game, fill in one more of its cells. {leave_out}"
            reporter.report(place, "W840" if row - 1 in self.grid.rows else "E082", message, hint)
        return name

    def _sums_up(self, row: int, columns: list[Column]) -> bool:
        """Whether a row is the last, and its count (or with none, another of its numbers) is the sum of the others."""
        numbers = [column.number for column in columns if column.number in self.grid.rows[row]]
        for column in ([self._counts] if self._counts in numbers else numbers) if row == self.body[-1] else ():
            *above, total = (re.fullmatch(r"(-?[0-9]{1,9})(?:[.,]0+)?", self.text(one, column)) for one in self.body)
            if total and any(above) and int(total[1]) == sum(int(found[1]) for found in above if found):
                return True
        return row == self.body[-1] and self.text(row, self._counts).upper().startswith("=SUM(")

    def _holds_code(self, column: int) -> bool:
        return any(_PLAINLY_CODE.search(self.text(row, column)) for row in self.body)

    def doubts(self, columns: list[Column], uses: Uses) -> Iterator[tuple[Span, str, str]]:
        """Headings that the rules pass over, though they look meant for them."""
        keys = {column.key.text.lower() for column in columns}
        missing = sorted(uses.attributes.keys() - uses.keys - keys - set(self._words.values()))
        for number in sorted(self.headings.keys() - {column.number for column in columns} - {self.names}):
            word, place = self._words[number], self.place(self.top, number)
            message = f"nothing reads the column `{self.headings[number][:80]}`"
            counts = (
                self.is_deck
                and "count" not in keys
                and all(self.text(row, number)[:1] in "0123456789" for row in self.body)
            )
            if counts and (_LIKE_A_COUNT.fullmatch(word) or slip_for(word, _COUNTS)):
                yield place, f"{message}, so the deck has one of each card", "For copies, call the column `Count`."
            elif _ABILITY.match(word.replace("_", " ", 1)) and self._holds_code(number):
                hint = "An ability names a function, a phase or an attribute of the rules, as in `after die(card)`."
                yield place, message, hint
            elif len(word) > 3 and (meant := slip_for(word, (one for one in missing if len(one) > 3))):
                yield place, message, f"Did you mean `{uses.attributes[meant]}`?"
