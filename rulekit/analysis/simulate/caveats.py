"""What the figures of a run can and cannot show, for the terminal and the page alike."""

from typing import Any


def what_play_shows(document: dict[str, Any]) -> str:
    bots = set(document["bots"])
    if document["metrics"]["decisions"]["max"] == 0:
        return "No player had a choice in these games, so the figures hold however people play."
    if bots <= {"random", "casual"}:
        return (
            "Random play shows that the rules run, but not how long or how fair the game is when people try to win: "
            "`rulekit playtest` does."
        )
    return "These figures hold for these bots, and people may play otherwise: `rulekit playtest` tries several ways."


def open_games(document: dict[str, Any]) -> int:
    """The games that might have gone to anyone."""
    return int(document["outcomes"]["unfinished"] + document["outcomes"]["error"])
