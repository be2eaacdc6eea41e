"""A kit to print and cut out: every copy of every card, the boards, a list of components and the rules."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import ceil

from rulekit.diagnostics import Diagnostic
from rulekit.diagnostics.notices import notice
from rulekit.engine.replays import read_replay
from rulekit.engine.rules import Rules, Setting
from rulekit.model import SettingError
from rulekit.model.data import Deck, Member
from rulekit.model.looks import Look
from rulekit.report import palette
from rulekit.report.layout import STEP
from rulekit.report.templating import render
from rulekit.table import faces, handbook
from rulekit.table.boards import Boards
from rulekit.table.cutouts import cut_out
from rulekit.table.pages import picture_styles
from rulekit.table.stage import Stage

# In millimetres: what fits on both A4 and Letter, and how far apart the spaces of a board are at best and at least.
_SHEET_WIDTH, _SHEET_HEIGHT, _BOARD_WIDTH, _BOARD_HEIGHT, _ROOMY, _TIGHT = 195, 267, 190, 250, 32, 14
MOST_COPIES, _MOST_BOARD_PAGES = 10_000, 9


@dataclass
class Sheet:
    """Cards of one deck that touch, row by row."""

    back: faces.Face
    width: float
    height: float
    columns: int
    cards: list[faces.Face]

    @property
    def rows(self) -> int:
        return ceil(len(self.cards) / self.columns)


@dataclass(frozen=True)
class Tiling:
    """A board or a part of this size, cut into pages. If it is `turned`, its width runs down the page."""

    name: str
    boards: Boards
    width: float
    height: float
    across: int
    down: int
    turned: bool


@dataclass
class Kit:
    """With `since`, it has only what differs from that version. `changes` then says what to do with the old cards."""

    stage: Stage
    since: Stage | None = None
    # Whether the pictures of `since` are known. A saved game holds none.
    pictures: bool = True
    sheets: list[Sheet] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.warnings += self.stage.appearance.warnings
        self._long: list[handbook.Rule] = []
        decks = self.stage.rules.model.decks
        for deck in decks.values():
            if sum(deck.counts.values()) + self.copies > MOST_COPIES:
                why = f"with `{deck.name}` ({deck.span}), the kit would have over {MOST_COPIES:,} cards"
                raise SettingError(f"{why}, which is the limit. Give the cards a lower `count` with `--set`.")
            self._lay(deck)
        for name in self.since.rules.model.decks if self.since else ():
            self.changes += [f"Take out the deck {name}."] * (name not in decks)
        same = self.since and _board(self.since, self.pictures) == _board(self.stage, self.pictures)
        self.has_board = bool(self.stage.boards) and not same

    @property
    def copies(self) -> int:
        return sum(len(sheet.cards) for sheet in self.sheets)

    def _lay(self, deck: Deck) -> None:
        stage, cards = self.stage, []
        old = _printed(self.since, deck.name, self.pictures) if self.since else {}
        for name, (face, look, count) in _printed(stage, deck.name, self.pictures).items():
            _, was, had = old.pop(name, (face, look, 0))
            fresh = count if was != look else max(count - had, 0)
            cards += [face] * fresh
            if self.since and (was, had) != (look, count):
                gone = had if was != look else max(had - count, 0)
                steps = [f"take out {gone}"] * bool(gone) + [f"put in {fresh} new"] * bool(fresh)
                self.changes += [f"{face.name}: {' and '.join(steps)}."] * bool(steps)
            if fresh and not face.fits:
                self._overflows(Member(deck.kind, deck.kind.members.index(name) + 1), face)
        self.changes += [f"{face.name}: take out {had}." for face, _, had in old.values() if had]
        width, height = faces.size_of(stage.appearance, deck.name)
        columns, back = int(_SHEET_WIDTH // width), faces.back_of(stage.appearance, deck.name)
        each = columns * int(_SHEET_HEIGHT // height)
        self.sheets += [Sheet(back, width, height, columns, cards[n : n + each]) for n in range(0, len(cards), each)]

    def _overflows(self, card: Member, face: faces.Face) -> None:
        model, message = self.stage.rules.model, f"the text of `{card.name}` does not fit on its card"
        hint = "Give it a shorter `doc`, or its deck a larger `size` under `looks`. The rules reference has it whole."
        self.warnings.append(Diagnostic("W831", message, hint, model.declared.get(card, model.span)))
        self._long.append(handbook.Rule(face.name, " · ".join([*face.tags, face.text])))

    def _chapters(self) -> list[tuple[str, list[handbook.Rule]]]:
        found = [*handbook.chapters(self.stage), ("Cards whose text is cut short", self._long)]
        if self.since:
            old = dict(handbook.chapters(self.since))
            now = {heading: {rule.name for rule in rules} for heading, rules in found}
            gone = [(name, one) for name, rules in old.items() for one in rules if one.name not in now.get(name, ())]
            found = [(name, [one for one in rules if one not in old.get(name, ())]) for name, rules in found]
            found.append(("No longer in the game", [handbook.Rule(one.name or name) for name, one in gone]))
        return [(heading, rules) for heading, rules in found if rules]

    def _tilings(self) -> list[Tiling]:
        """The board, on the fewest pages that leave a space large enough for a piece. Then its parts that turn."""
        boards = self.stage.boards
        if not boards or not self.has_board:
            return []
        size = boards.picture.size
        ways = [(a, d, turned) for a in (1, 2, 3) for d in (1, 2, 3) for turned in (False, True)]

        def scale(way: tuple[int, int, bool]) -> float:
            across, down = (size.imag, size.real) if way[2] else (size.real, size.imag)
            return min(way[0] * _BOARD_WIDTH / across, way[1] * _BOARD_HEIGHT / down, _ROOMY / STEP)

        def cost(way: tuple[int, int, bool]) -> tuple[int, float]:
            return way[0] * way[1] if scale(way) * STEP >= _TIGHT else _MOST_BOARD_PAGES + 1, -scale(way)

        best = min(ways, key=cost)
        found = [Tiling("The board", cut_out(boards, None), size.real * scale(best), size.imag * scale(best), *best)]
        for disc in boards.picture.discs:
            part, name = cut_out(boards, disc), self.stage.appearance.name(disc.pivot.part.member)
            side = part.picture.size.real * scale(best)
            found.append(Tiling(name, part, side, side, ceil(side / _BOARD_WIDTH), ceil(side / _BOARD_HEIGHT), False))
        return found

    def html(self) -> str:
        stage = self.stage
        return render(
            "kit.html",
            kit=self,
            stage=stage,
            model=stage.rules.model,
            chapters=self._chapters(),
            pictures=picture_styles(stage),
            tilings=self._tilings(),
            page=(_BOARD_WIDTH, _BOARD_HEIGHT),
            decks=[] if self.since else [(name, _printed(stage, name).values()) for name in stage.rules.model.decks],
        )


def _printed(stage: Stage, deck: str, pictures: bool = True) -> dict[str, tuple[faces.Face, object, int]]:
    """By name, each card's face, all that is meant to show on paper, and its count. Code stays code there."""
    found, appearance = dict[str, tuple[faces.Face, object, int]](), stage.appearance
    declared = stage.rules.model.decks.get(deck)
    if not declared:
        return found
    back = replace(faces.back_of(appearance, deck), picture=""), pictures and _art(appearance.looks.of(deck))
    for card in stage.members(declared.kind):
        face, values = faces.face_of(appearance, card), palette.constants(appearance.model, card).values()
        # A colour that nobody chose follows the card's place in the deck, which a new card above it changes.
        chosen = [appearance.own_colour(one) for one in (card, *values) if isinstance(one, Member)]
        bare = replace(faces.face_of(appearance, card, pictured=False), key="", colour="", ink="")
        look = bare, list(filter(None, chosen)), pictures and _art(appearance.look(card)), back
        found[card.name] = face, look, declared.counts.get(card.number, 0)
    return found


def _art(look: Look) -> bytes | None:
    return look.picture.read_bytes() if look.picture else None


def _board(stage: Stage, pictures: bool) -> object:
    """All that shows of the boards on paper."""
    if not stage.boards:
        return None
    boards, picture = stage.boards, stage.boards.picture
    cells = [(one.space.at, one.fill, one.style, one.words) for one in boards.cells]
    paths = [(path.line, path.state, path.one_way) for path in picture.paths]
    files = {name: path for path, name in stage.appearance.picture_names.items()} if pictures else {}
    shown = [*(one.picture for one in boards.cells), *(name for name, _, _ in boards.backdrops)]
    art = [(place, files[name].read_bytes()) for place, name in enumerate(shown) if name in files]
    return cells, paths, picture.arrows, picture.captions, boards.rims, art


def make_kit(setting: Setting, since: str | None) -> Kit:
    """`since` is another rules file, a bundled game, or a replay, which holds the rules that it was played under."""
    rules = Rules(setting, "interpreter")
    if since is None:
        return Kit(Stage(rules))
    if saved := since.lower().endswith(".json"):
        old = read_replay(since).setting()
    else:
        allowed = Setting(since).model().player_counts
        old = Setting(since, rules.program.players if rules.program.players in allowed else None)
    return Kit(Stage(rules), Stage(Rules(old, "interpreter")), pictures=not saved)


def print_kit(
    game: str | os.PathLike[str],
    players: int | None = None,
    params: Mapping[str, object] | None = None,
    *,
    since: str | os.PathLike[str] | None = None,
) -> str:
    """The HTML of a kit to print. With `since`, only what differs from that game or replay. Raises as `load` does."""
    kit = make_kit(Setting.of(game, players, params), None if since is None else os.fspath(since))
    for warning in kit.warnings:
        notice(f"{warning.file}:{warning.line}: {warning.message}.")
    return kit.html()
