"""One game between bots and people, told as it is played."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rulekit.bots.decision import Decision
from rulekit.bots.lineup import Lineup, names_in
from rulekit.cli.output import USAGE, Failure, check_target, say, writing
from rulekit.cli.terminal import narration
from rulekit.cli.terminal.narration import Teller
from rulekit.cli.terminal.person import Human, Quit, Undo, ask, clear_screen
from rulekit.diagnostics import Diagnostic, RulesError, span_of
from rulekit.diagnostics.shell import shell_line
from rulekit.engine.access import drop_witness, fault_of, find_option, play_option
from rulekit.engine.replays import BadReplay, Replay, read_replay
from rulekit.engine.rules import Rules
from rulekit.engine.state import State


def backend_for(wanted: str, bots: str) -> str:
    """One game is over in the interpreter before C is built, so `auto` builds it only for a bot that searches."""
    searches = any(name.partition(":")[0] == "mcts" for name in names_in(bots))
    return "interpreter" if wanted == "auto" and not searches else wanted


class _Moment(NamedTuple):
    """The game just before a person chose."""

    state: State
    streams: list[int]
    tellers: dict[int | None, Teller]


class Match:
    """`seat` is the one that the game is told to. With several people it is None, as it is for the referee."""

    state: State

    def __init__(self, rules: Rules, bots: str, seat: int | None, save: Path | None, silent: bool) -> None:
        human = Human(self._save_on_request, self._can_undo)
        self.rules, self.save, self._silent = rules, save, silent
        self.lineup = Lineup(rules, [human if name == "human" else name for name in names_in(bots)])
        self.people = [place for place, bot in enumerate(self.lineup.bots) if bot is human]
        if self.people and silent:
            raise Failure(USAGE, "`--json` cannot be used with `human`. Use `--save FILE`, then `replay FILE --json`.")
        if self.people and seat is not None and self.people != [seat]:
            raise Failure(USAGE, "a `human` sees the game from their own seat. Leave out `--as`.")
        if save:
            check_target(save, rules.setting.files.texts)
        self.lineup.prepare()
        self.seat = self.people[0] if len(self.people) == 1 else seat
        # The seats that look at the screen. Nothing that one of them may not know is printed while they do.
        self.audience = self.people or (None if seat is None else [seat])
        self.fault: Diagnostic | None = None
        self._hot_seat = len(self.people) > 1 and rules.program.has_secrets
        self._tellers: dict[int | None, Teller] = {None: Teller(rules, self.audience)}
        self._tellers |= {person: Teller(rules, [person]) for person in self.people if self._hot_seat}
        self._at_keyboard: int | None = None
        self._moments: list[_Moment] = []

    def play(self, streams: list[int]) -> None:
        """Plays on from `state` until the game ends, has a `fault`, or a person leaves."""
        self._streams = streams
        if self.people:
            say("Type the number or the text of an action. `help` lists the commands: undo, save, quit and more.\n")
        try:
            while not self.state.over:
                self._step()
            self.fault = fault_of(self.state, discreet=bool(self.audience))
        except Quit:
            pass
        except RulesError as error:
            self.fault = found = error.diagnostics[0]
            if self.audience and self.rules.program.has_secrets:
                self.fault = Diagnostic(
                    found.code, "a bot failed here", "To see why, leave out `--as`.", span_of(found)
                )
        finally:
            if self._at_keyboard is not None:
                clear_screen()
        if not self._silent:
            self._tellers[None].catch_up(self.state)

    def _step(self) -> None:
        state, seat = self.state, self.state.player
        assert seat is not None
        if not self._hot_seat and not self._silent:
            self._tellers[None].catch_up(state)
        if seat in self.people:
            self._hand_over(seat)
        elif self.lineup.playouts[seat]:
            sys.stdout.flush()
        try:
            action = find_option(state, self.lineup.bots[seat](Decision(state, self._streams)))
        except Undo:
            self._take_back(seat)
            return
        if seat in self.people:
            tellers = {listener: teller.copy() for listener, teller in self._tellers.items()}
            kept = state.copy()
            drop_witness(kept)  # it can be made again, and would keep the whole log once more
            self._moments.append(_Moment(kept, self._streams.copy(), tellers))
        play_option(state, action)

    def _hand_over(self, seat: int) -> None:
        """People who share a screen see only their own secrets, and only when they say that they are there."""
        if not self._hot_seat:
            return
        if seat != self._at_keyboard:
            if self._at_keyboard is not None:
                self._tellers[self._at_keyboard].catch_up(self.state)
                self._wait("Press Enter to hide this. ")
                clear_screen()
            self._at_keyboard = None
            self._wait(f"Pass the keyboard to p{seat + 1}, who presses Enter. ")
            self._at_keyboard = seat
        self._tellers[None].news(self.state)
        self._tellers[seat].catch_up(self.state)

    @staticmethod
    def _wait(prompt: str) -> None:
        if ask(prompt).lower().removeprefix("/") in ("quit", "exit"):
            raise Quit

    def _can_undo(self, seat: int) -> bool:
        return any(moment.state.player == seat for moment in self._moments)

    def _take_back(self, seat: int) -> None:
        """Goes back to this person's last choice of two or more options, or else to their first choice."""
        while True:
            self.state, self._streams, self._tellers = self._moments.pop()
            if self.state.player == seat and (len(self.state.actions()) > 1 or not self._can_undo(seat)):
                break
        say("Taken back. Choose again.")

    def write(self, path: Path) -> None:
        text = Replay.of(self.state).text()
        with writing(path) as file:
            file.write(text)

    def _save_on_request(self, name: str) -> None:
        if not name and not self.save:
            say("Name a file, as in `save game.json`.")
            return
        try:
            path = Path(os.path.expanduser(name)) if name or not self.save else self.save
            check_target(path, self.rules.setting.files.texts)
            if path != self.save and os.path.lexists(path) and not _is_replay(path):
                raise Failure(USAGE, f"`{path}` exists, and is not a saved game. Name another file.")
            self.write(path)
        except (Failure, ValueError) as failure:
            say(f"Not saved: {failure}")
        else:
            say(f"Saved. To play on: {playing_on(path, self.lineup.names)}")

    def conclude(self) -> None:
        if not self._hot_seat and (self.state.over or not self.people):
            narration.say_position(self.state, self.seat)
        narration.say_result(self.state, discreet=bool(self.audience))


def playing_on(path: Path, bots: Sequence[str]) -> str:
    return shell_line(["rulekit", "replay", str(path), "--bots", ",".join(bots)])


def _is_replay(path: Path) -> bool:
    try:
        return path.is_file() and bool(read_replay(path))
    except BadReplay:
        return False
