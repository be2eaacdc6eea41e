"""Which values depend on secrets.

Each expression and local has a `Secrecy` that follows everything it was computed from. A level only rises, and a rise
is passed on, so the order in which code is lowered does not matter.
"""

from typing import Final, Literal

from rulekit.ir.expressions import Expr, same

NOBODY: Final = "nobody"

# None is public. An expression is the one player who knows.
Level = Expr | Literal["nobody"] | None


class Secrecy:
    """`shown` says that every secret in it comes from a variable or zone that the code has just shown to all.

    That is enough to spare a `say` its warning. It does not lower the level: another player's copy may have been read.
    """

    __slots__ = ("_followers", "_renaming", "level", "shown")

    def __init__(self, *sources: "Secrecy") -> None:
        self.level: Level = None
        self.shown = True
        self._followers: list[Secrecy] = []
        self._renaming: tuple[Expr, Expr] | None = None
        for source in sources:
            self.follow(source)

    def follow(self, source: "Secrecy") -> None:
        source._followers.append(self)
        self.rise(source.level, source.shown)

    def passed(self, outer_me: Expr, inner_me: Expr) -> "Secrecy":
        """The same inside a function, which has its own name for `me`, and none for any other player."""
        inner = Secrecy()
        inner._renaming = outer_me, inner_me
        inner.follow(self)
        return inner

    def rise(self, level: Level, shown: bool = False) -> None:
        waiting = [(self, level)]
        while waiting:
            node, level = waiting.pop()
            if level is None:
                continue
            if node._renaming and isinstance(level, Expr):
                level = node._renaming[1] if same(level, node._renaming[0]) else NOBODY
            covered = node.level == NOBODY or (isinstance(level, Expr) and node.only(level))
            if covered and (shown or not node.shown):
                continue
            node.level = level if node.level is None else node.level if covered else NOBODY
            node.shown &= shown
            waiting += [(follower, node.level) for follower in node._followers]

    def only(self, player: Expr) -> bool:
        """Whether this is a secret of that player."""
        return isinstance(self.level, Expr) and same(self.level, player)

    def known_to(self, player: Expr) -> bool:
        return self.level is None or self.only(player)
