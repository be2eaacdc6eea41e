"""Colours. None of them carries a meaning alone: a number, a name or a legend goes with each."""

from rulekit.model.data import Constant, Member, Model

INK, MUTED = "#1f2733", "#566170"
# White text on any of these has a contrast of 4.5 or more.
_STRONG = ("#1c62b7", "#c4471c", "#17784f", "#8e44ad", "#8a6a00", "#b8336a", "#0e7583", "#6d4c41")
# For the kinds of space: a fill, and a darker shade for lines.
_TINTS = (
    ("#fde39b", "#a87900"),
    ("#cfe2fb", "#2f6cbc"),
    ("#e6d5f7", "#8250b8"),
    ("#c9ebcb", "#2f8540"),
    ("#fbd0c4", "#c24e2d"),
    ("#bfebea", "#1b8583"),
    ("#f9d3e6", "#b8417c"),
    ("#e4d5c0", "#85623a"),
    ("#e3eeb0", "#6f8213"),
    ("#d5d9e0", "#596273"),
)
# A member that is named for a colour would look wrong in any other.
_NAMED = {
    "red": "#c62828",
    "orange": "#b85400",
    "yellow": "#8f7400",
    "green": "#22783a",
    "blue": "#1c62b7",
    "purple": "#7b3fa8",
    "pink": "#c2387f",
    "brown": "#6d4c41",
    "black": "#1b1b1b",
}
BLUE, GREEN, RED = 1, 3, 4


def strong(number: int) -> str:
    """The colour of a seat, or of anything else that is counted from 0."""
    return _STRONG[number % len(_STRONG)]


def tint(number: int) -> tuple[str, str]:
    return _TINTS[number % len(_TINTS)]


def mix(start: str, end: str, share: float) -> str:
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def heat(share: float) -> str:
    """From cream to deep orange. Dark text can be read on all of it."""
    return mix("#fffbee", "#fdc463", share * 2) if share < 0.5 else mix("#fdc463", "#ee6a3c", share * 2 - 1)


def constants(model: Model, member: Member) -> dict[str, Constant]:
    """The attributes of a member that read no state."""
    found = {name: one.values.get(member.number) for name, one in model.attributes.get(member.kind, {}).items()}
    return {name: value for name, value in found.items() if isinstance(value, int | Member | tuple)}


def player_of(model: Model, member: Member) -> Member | None:
    """The player that a member is, or that one of its attributes names."""
    values = (member, *constants(model, member).values())
    return next((value for value in values if isinstance(value, Member) and value.kind is model.player), None)


def named(member: Member) -> str | None:
    return _NAMED.get(member.name)
