"""How large a game's components may be. Each limit is checked before the things it counts are made."""

from rulekit.diagnostics import Diagnostic, Problem, Span

PLAYERS = 30
MEMBERS = 32_767
CARDS = 32_767
STATE_SLOTS = 262_144
ALL_MEMBERS = 100_000
EDGES = 500_000
ATTRIBUTE_VALUES = 500_000
CODE_LINES = 200_000
METRICS = 1_000
NAME_LENGTH = 1_000
STEPS = 1_000_000
# For `limits.steps`. The count, with its slack, must fit 32 bits.
MOST_STEPS_ALLOWED = 500_000_000
DEPTH = 180
NESTED_LISTS = 8
NESTED_DECLARATIONS = 16
# A longer range in an attribute is left to run as code.
FOLDED_RANGE = 1_000


class TooLarge(Exception):
    """A limit on a running total is passed. Carrying on would only pass it again, so the build stops."""

    def __init__(self, span: Span, code: str, message: str, hint: str) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, message, hint, span)


class Allowance:
    """A running total with a limit."""

    def __init__(self, limit: int, things: str, code: str = "E523", hint: str = "") -> None:
        self.left = limit
        self._code = code
        self._message = f"the game needs more than {limit:,} {things}, which is the limit"
        self._hint = hint or "Make a board, or a range in a `for`, smaller."

    def spend(self, amount: int, span: Span) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooLarge(span, self._code, self._message, self._hint)


def over(things: str, limit: int = MEMBERS) -> str:
    return f"this makes more than {limit:,} {things}, which is the limit"


def too_many(span: Span, things: str, limit: int = MEMBERS) -> Problem:
    return Problem.at(span, "E520", over(things, limit), "Make fewer.")


def too_deep(span: Span) -> TooLarge:
    hint = "Declare things before the declarations that use them, or write the value out."
    return TooLarge(span, "E524", "this constant rests on too long a chain of others", hint)
