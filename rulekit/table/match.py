"""One game at the table, with no HTTP in it: `frame(seat, since)` shows it, and `act(seat, step, move)` plays it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rulekit.engine import seeds
from rulekit.engine.access import find_option, history_of, machine_of, play_option
from rulekit.engine.replays import Parted, Replay, ending
from rulekit.engine.state import State
from rulekit.engine.witness import MANUAL
from rulekit.present.parts import Menu, part_of
from rulekit.present.story import Story
from rulekit.table import prompts
from rulekit.table.film import Film
from rulekit.table.players import Players
from rulekit.table.reel import Reel
from rulekit.table.saving import LONGEST_NOTE, MOST_NOTES, Note, notes_in_frames
from rulekit.table.stage import Stage


class Refused(Exception):
    """A request changes nothing. The message tells the player why."""


@dataclass(frozen=True)
class _Choice:
    """The game just before a seat chose."""

    seat: int
    moments: int
    streams: list[int]
    forced: bool


class Match:
    """Starts a game, or plays a saved one as far as the rules allow. `parted` then says where they do not.

    `step` grows with every change, so a request that carries an older one is known to be stale.
    """

    def __init__(
        self, stage: Stage, players: Players, streams: list[int], saved: Replay | None = None, step: int = 0
    ) -> None:
        self.stage, self.rules, self.players, self.streams, self.step = stage, stage.rules, players, streams, step
        self.notes: list[Note] = []
        self.parted: Parted | None = None
        # How often frames were taken away, and who has agreed to the undo that the first of them asks for.
        self.cuts, self.undoing = 0, list[int]()
        self._reel, self._choices = Reel(self.rules, stage.values.probes), list[_Choice]()
        self._films: dict[int | None, Film] = {}
        self._menu: Menu | None = None
        self._blank = Replay.of(State(self.rules, MANUAL))
        try:
            for state in (saved or self._blank).play(self.rules):
                self.state = state
                self._follow()
        except Parted as parted:
            self.parted = parted
        self._settle()

    def _follow(self) -> None:
        state = self.state
        self._reel.follow(state)
        self._menu, self.undoing = None, []
        if state.player is not None:
            forced = len(machine_of(state).options()) == 1
            self._choices.append(_Choice(state.player, len(self._reel.moments), self.streams.copy(), forced))

    def _settle(self) -> None:
        """Chance falls as it does in `rulekit run` with the same seed."""
        state = self.state
        while state.player is None and not state.over:
            play_option(state, state.actions()[seeds.by_weight(machine_of(state).weights(), self.streams)])
            self._follow()

    def play(self, action: int) -> None:
        play_option(self.state, find_option(self.state, action))
        self.step += 1
        self._follow()
        self._settle()

    def replay(self) -> Replay:
        return replace(self._blank, steps=self._reel.steps.copy(), result=ending(self.state))

    def state_after(self, steps: int) -> State:
        state = State(self.rules, MANUAL)
        for answer in history_of(self.state)[:steps]:
            play_option(state, answer)
        return state

    def film(self, seat: int | None) -> Film:
        if seat not in self._films:
            self._films[seat] = Film(self.stage, self._reel, seat)
        return self._films[seat]

    def frame(self, seat: int | None, since: int = 0, acting: Collection[int] | None = None) -> dict[str, Any]:
        """The frames from `since` on, as `seat` sees them. `acting` has the seats whose choice is offered."""
        acting, state, film = (
            [seat] if acting is None and seat is not None else acting or [],
            self.state,
            self.film(seat),
        )
        frames = film.frames()
        # A note can tell a secret, so the others read it only afterwards.
        notes = [note for note in self.notes if state.over or note.seat in acting]
        steps = self.menu().follow([]) if state.player in acting and self._idle_answer() is None else None
        return {
            "step": self.step,
            "since": since,
            "frames": frames[since:],
            "prompt": prompts.prompt(self.stage, machine_of(state), [], steps) if isinstance(steps, list) else None,
            "notes": notes_in_frames(notes, film),
            "can_undo": self._before(acting) is not None,
            "undoing": self.undoing.copy(),
        }

    def menu(self) -> Menu:
        self._menu = self._menu or Menu(self.rules.vocabulary, machine_of(self.state).options())
        return self._menu

    def _require_turn(self, seat: int | None, step: int) -> None:
        if self.state.over:
            raise Refused("The game is over.")
        if step != self.step:
            raise Refused("The game has moved on since that click, so nothing was played.")
        if seat != self.state.player:
            raise Refused(f"It is not your move: the game waits for p{(self.state.player or 0) + 1}.")

    def act(self, seat: int | None, step: int, move: str | Sequence[str]) -> dict[str, Any] | None:
        """Plays an action's text, or its parts. Parts that only begin one change nothing, and give the next prompt."""
        self._require_turn(seat, step)
        if isinstance(move, str):
            number = self.rules.vocabulary.parse(move)
            if number is None or number not in machine_of(self.state).options():
                raise Refused("That move is not allowed now.")
            self.play(number)
            return None
        found = self.menu().follow(move)
        if isinstance(found, int):
            self.play(found)
            return None
        if not found:
            before = self.menu().follow(move[:-1])
            steps = before if isinstance(before, list) else []
            raise Refused(prompts.why_not(self.stage, machine_of(self.state), steps, move[-1], len(move) == 1))
        return prompts.prompt(self.stage, machine_of(self.state), move, found)

    def thinking(self) -> Callable[[], tuple[int, list[int]]] | None:
        """If a bot must move: work for another thread, which gives the move and the streams after it."""
        seat, streams = self.state.player, self.streams.copy()
        if seat is None or seat in self.players.people:
            idle = self._idle_answer()
            return None if idle is None else lambda: (idle, streams)
        history = self.state.history
        return lambda: (self.players.choose(history, streams), streams)

    def _idle_answer(self) -> int | None:
        """A forced pass in a bot's turn is made for a lone person. Among people, its speed would tell a secret."""
        seat, machine = self.state.player, machine_of(self.state)
        if self.players.people != [seat] or not self._choices[-1].forced or self.state.actions()[0].arguments:
            return None
        current = next(one for one in self.rules.program.variables if (one.owner, one.name) == (None, "current_player"))
        return None if machine.read(current.values)[0] in (0, machine.player) else machine.options()[0]

    def advising(self, seat: int | None, step: int) -> Callable[[], dict[str, Any]]:
        """Work for another thread, which gives a hint."""
        self._require_turn(seat, step)
        history, rules = self.state.history, self.rules

        def advise() -> dict[str, Any]:
            found = self.players.advise(history)
            if not found:
                raise Refused("No bot here can give a hint: `mcts` cannot search this game, and it has no strategy.")
            verb = rules.vocabulary.verb_of(found[1])
            pairs = zip(verb.arguments, verb.decode(found[1]), strict=True)
            return {
                "bot": found[0],
                "step": step,
                "move": str(rules.vocabulary.choices[found[1]]),
                "text": Story(rules, None, words=self.stage.appearance.word).action(found[1]),
                "things": [part_of(argument.type, value) for argument, values in pairs for value in values],
            }

        return advise

    def _before(self, seats: Collection[int]) -> int | None:
        """The place of the last choice of two or more options that one of these seats has made."""
        made = len(self._choices) - (self.state.player is not None)
        real = (n for n in reversed(range(made)) if self._choices[n].seat in seats and not self._choices[n].forced)
        return next(real, None)

    def undo(self, seats: Sequence[int], step: int, agree: bool = True) -> None:
        """Asks to take back the last choice of these seats, or answers another's request. It needs every person."""
        if step != self.step:
            raise Refused("The game has moved on since that click, so nothing was taken back.")
        if not agree:
            self.undoing = []
            return
        place = self._before(self.undoing[:1] or seats)
        if place is None:
            raise Refused("You have no choice to take back.")
        self.undoing = list(dict.fromkeys([self._choices[place].seat, *self.undoing, *seats]))
        if set(self.undoing) >= set(self.players.people):
            self._go_back(place)

    def _go_back(self, place: int) -> None:
        """The same choices will then bring the same dice and cards."""
        choice = self._choices[place]
        del self._choices[place + 1 :]
        self._reel.cut(choice.moments)
        kept = len(self._reel.steps)
        self.state, self.streams = self.state_after(kept), choice.streams.copy()
        for film in self._films.values():
            film.cut()
        self.notes = [replace(note, step=min(note.step, kept)) for note in self.notes]
        self.step, self.cuts, self.undoing, self._menu = self.step + 1, self.cuts + 1, [], None

    def note(self, seat: int | None, viewer: int | None, frame: int, text: str) -> None:
        """Adds a note to the move that a frame of the `viewer`'s film shows."""
        if seat is None or not text.strip() or len(text) > LONGEST_NOTE:
            raise Refused(f"A note comes from a player, and has 1 to {LONGEST_NOTE:,} characters.")
        if sum(note.seat == seat for note in self.notes) >= MOST_NOTES:
            raise Refused(f"You have made {MOST_NOTES} notes in this game, which is the limit.")
        self.notes.append(Note(self.film(viewer).steps_at(frame), seat, text.strip()))
