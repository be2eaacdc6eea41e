"""Finds the best play that it can, and plays the games that the findings rest on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

from rulekit.analysis.figures import Figure, widened
from rulekit.analysis.playtest.bench import Bench
from rulekit.analysis.playtest.experiment import Design
from rulekit.analysis.playtest.sample import Sample, is_team, scale_of
from rulekit.analysis.playtest.subjects import Item, Subjects
from rulekit.analysis.simulate.groups import MOST_GROUPS, too_many
from rulekit.bots.learning.store import learned
from rulekit.bots.learning.trained import Trained
from rulekit.bots.learning.training import scaled
from rulekit.bots.lineup import Given, Lineup
from rulekit.diagnostics import RulesError
from rulekit.diagnostics.notices import notice
from rulekit.diagnostics.progress import reporting_to
from rulekit.engine.rules import Rules

# At an effort of 1: the most games of the main run, and the seconds of one core that it may take.
_GAMES, _SECONDS = 60_000, 24.0
_LEAST_GAMES, _LEAST_SECONDS = 4_000, 1.0
# The effort of each further training seed, against that of the first.
_FURTHER = 0.35
# In standard deviations of a result: between two players, a share of 35%.
_FAR_WORSE = 0.3
# With these games a share is known to within 2 points. A game with no chance has no fine shares to tell.
_ENOUGH_SEARCHED, _ENOUGH_IF_FIXED = 2_500, 200
# An option is looked into if it is taken this often, and is on offer at this share of all choices. Where a game is as
# good as decided a bot takes anything, so even an option that is never worse is not always taken.
MOSTLY, _USUALLY = 0.7, 0.4


@dataclass(eq=False)
class Play:
    """One way to play, in all seats: undisturbed in `games`, and with a few choices made at random in `meddled`."""

    name: str
    bot: Given
    kind: Literal["random", "trained", "search", "other"]
    games: Sample | None = None
    meddled: Sample | None = None
    # In one seat after another, with the best in the rest.
    as_guest: Sample | None = None

    @property
    def described(self) -> str:
        words = {"random": "random play", "trained": "another training seed", "search": "a search"}
        return words.get(self.kind, f"`{self.name}`")

    @property
    def quick_bot(self) -> Given:
        """Experiments need many games, so a net leaves out its search there."""
        return self.bot.searching(0) if isinstance(self.bot, Trained) and self.bot.policy.budget else self.bot

    @property
    def drawn(self) -> Sample | None:
        """The games in which draws of cards are measured."""
        return self.games if self.quick_bot is self.bot or not self.meddled else self.meddled


Measure = Callable[[Play], Figure | None]


class Study:
    """`bots` stands in for training. After an interruption, whatever was measured can still be read."""

    def __init__(self, rules: Rules, bench: Bench, effort: float, bots: Given | None = None) -> None:
        self.rules, self.subjects, self._bench = rules, Subjects(rules), bench
        self._effort, self._bots, self.first_training_seed = effort, bots, 0
        self.random = self.best = Play("random", "random", "random")
        self.plays = [self.random]
        # `learned`, if it searches and is too slow for figures. Its net then gives them, and it only checks them.
        self.searcher: Play | None = None
        # Games in which one seat always takes an option (True), or never does if it can help it (False).
        self.singled: dict[tuple[Item, bool], Sample] = {}
        self._series, self._done = 0, 0.0
        self._advance: Callable[[float], None] = lambda done: None

    def run(self, advance: Callable[[float], None], seats_only: bool = False) -> None:
        """`advance` gets the share that is done."""
        self._advance = advance
        self._measure(self.random, "games", 0.4, 0.02)
        if not self.main.games:
            return
        by = self.rules.setting.by
        if by is not None and len(self.main.grouping(by).members) > MOST_GROUPS:
            raise too_many(by)
        if not self.has_choices:
            self._measure(self.random, "games", 1, 0.98)
            return
        rivals = self._given() if self._bots else self._trained()
        best = self._best_of(rivals) if rivals else self.random
        others = [play for play in rivals if play is not best and play.kind == "trained"]
        self._measure(best, "games", 1, 0.1)
        if self.searcher and best.kind == "trained":
            best = self._search_or(best, self.searcher)
        for play in others:
            self._measure(play, "games", 0.4, 0.08 / len(others))
        if seats_only:
            return
        self._measure(best, "meddled", 1, 0.1)
        for play in [*others, self.random] if best is not self.random else ():
            self._measure(play, "meddled", 0.4, 0.08 / (len(others) + 1))
        for item in self.favourites():
            self._single_out(item, insists=True)
            self._single_out(item, insists=False)

    @contextmanager
    def _stage(self, share: float) -> Iterator[None]:
        with reporting_to(lambda done: self._advance(self._done + share * done)):
            yield
        self._done += share

    def _play(self, bots: list[Given], size: float, design: Design | None = None, **more: object) -> Sample:
        effort, self._series = scaled(self._effort), self._series + 1
        games = max(int(_GAMES * size * effort**0.6), _LEAST_GAMES)
        seconds = max(_SECONDS * size * effort, _LEAST_SECONDS)
        design = replace(design or Design(), is_team=self.is_team)
        return self._bench.play(self.subjects, bots, self._series, games, seconds, design, **more)  # type: ignore[arg-type]

    def _measure(self, play: Play, which: Literal["games", "meddled"], size: float, share: float) -> None:
        def keep(sample: Sample) -> None:
            setattr(play, which, sample)
            if which == "games" and size == 1:
                self.best = play

        with self._stage(share):
            meddle = which == "meddled"
            self._play([play.quick_bot if meddle else play.bot], size, meddle=meddle, keep=keep)

    def _given(self) -> list[Play]:
        assert self._bots
        lineup = Lineup(self.rules, self._bots)
        if lineup.policies[0] and lineup.policies[0].kind == "random":
            return []
        self.plays.append(Play(lineup.names[0], lineup.given[0], "other"))
        return self.plays[1:]

    def _trained(self) -> list[Play]:
        """The first is the bot `learned`. The file's strategies may yet beat it."""
        efforts = [self._effort, *[self._effort * _FURTHER] * 2]
        for number, effort in enumerate(efforts):
            with self._stage(0.55 * effort / sum(efforts)):
                seed, jobs = self.first_training_seed + number, self._bench.jobs
                bot = learned(self.rules, effort, seed, ranked=not number, jobs=jobs)
            name = f"learned (seed {number})" if number else "learned"
            if bot.policy.budget:
                self.searcher, name, bot = Play(name, bot, "search"), "learned:0", bot.searching(0)
            self.plays.append(Play(name, bot, "trained"))
        self.plays += [Play(name, name, "other") for name in self.rules.model.strategies]
        return self.plays[1:]

    def _best_of(self, rivals: list[Play]) -> Play:
        """The first is the host, until a guest clearly does better."""
        with self._stage(0.06):
            was_team = self.is_team
            self._meet(rivals[0])
            if self.is_team != was_team:  # random play never won, and so did not show that all win together
                self._meet(rivals[0])
            leads = {play: lead for play in rivals[1:] if (lead := self.lead(play, rivals[0])) and lead.exceeds(0, 2.5)}
            if not leads:
                return rivals[0]
            best = max(leads, key=lambda play: leads[play].value)
            self._meet(best)
            return best

    def _search_or(self, net: Play, searcher: Play) -> Play:
        """The search plays better, so it gives the figures if it is quick enough."""
        self.plays.append(searcher)
        self._measure(searcher, "games", 0.7, 0.0)
        if not searcher.games or searcher.games.games < (_ENOUGH_IF_FIXED if self.is_fixed else _ENOUGH_SEARCHED):
            self._visit(searcher, net, 0.4)
            return net
        self.best, self.searcher, net.kind = searcher, None, "other"
        with self._stage(0.0):
            self._meet(searcher)
        return searcher

    def _meet(self, host: Play) -> None:
        for play in list(self.plays):
            play.as_guest = None
            if play is host and not self.is_team:
                continue
            try:
                self._visit(play, host, 0.1)
            except RulesError as error:
                if play is host or play.kind != "other":
                    raise
                notice(f"The strategy `{play.name}` is left out, since it has a fault: {error.diagnostics[0].message}.")
                self.plays.remove(play)

    def _visit(self, guest: Play, host: Play, size: float) -> None:
        bots = [guest.bot, *[guest.bot if self.is_team else host.bot] * (self.rules.program.players - 1)]
        with reporting_to(lambda done: None):
            guest.as_guest = self._play(bots, size, rotate=True)

    def _single_out(self, item: Item, insists: bool) -> None:
        with self._stage(0.005):
            keep = partial(self.singled.__setitem__, (item, insists))
            self._play([self.best.quick_bot], 0.1, Design(singled=item.number, insists=insists), rotate=True, keep=keep)

    # What the games say of the game as a whole.

    @property
    def main(self) -> Sample:
        assert self.best.games
        return self.best.games

    @property
    def samples(self) -> list[Sample]:
        return [sample for play in self.plays for sample in (play.games, play.meddled, play.as_guest) if sample]

    @property
    def is_given(self) -> bool:
        return self._bots is not None

    @property
    def is_repeatable(self) -> bool:
        reports = [play.bot.report for play in self.plays if isinstance(play.bot, Trained)]
        return all(report.get("training", {}).get("repeatable", True) for report in reports)

    @property
    def has_choices(self) -> bool:
        return any(sample.column("decisions").any() for sample in self.samples)

    @property
    def is_fixed(self) -> bool:
        """With no chance and no secrets, perfect play always ends alike, and bots only repeat their favourite lines."""
        program = self.rules.program
        return bool(program.verbs) and not (program.outcomes or program.has_secrets)

    @property
    def beats_random(self) -> bool:
        lead = self.lead(self.random, self.best) if self.best is not self.random else None
        return bool(lead and (-lead).exceeds(0, 2.6))

    @property
    def is_team(self) -> bool:
        return is_team(self.rules, self.samples)

    @property
    def scale(self) -> int:
        return scale_of(self.rules, self.samples)

    def lead(self, guest: Play, host: Play) -> Figure | None:
        """How much better than the host a guest does."""
        sample, scale = guest.as_guest, self.scale
        if not sample or not sample.games:
            return None
        if not self.is_team:
            return sample.edge(sample.guests(), scale)
        hosted = host.as_guest
        return sample.result(sample.everyone(), scale) - hosted.result(hosted.everyone(), scale) if hosted else None

    def favourites(self) -> list[Item]:
        """The options that the best play mostly takes, of those that it usually could.

        One that random play mostly takes too, such as placing a stone in place of passing, is many options in one.
        So is playing some card or other.
        """
        main, at_random, found = self.main, self.random.games or self.main, list[Item]()
        details = self.subjects.of_kind("detail")
        with_cards = {item.verb for item in details if item.card}
        for item in details + [verb for verb in self.subjects.of_kind("verb") if verb.name not in with_cards]:
            taken, offers = main.taken(item)
            is_new = all(item.verb != other.verb for other in found) and at_random.taken(item)[0] < MOSTLY
            if is_new and taken >= MOSTLY and offers >= max(_USUALLY * main.course["decisions"], 30):
                found.append(item)
        return found

    def figure(self, measure: Measure) -> Figure | None:
        """Under the best play, with the spread between training seeds in its interval."""
        own = measure(self.best)
        return own and widened(own, [figure for play in self.peers if (figure := measure(play))])

    @cached_property
    def peers(self) -> list[Play]:
        """The other training seeds, but for any that plays far worse than the best."""
        least = -_FAR_WORSE * self.main.spread(self.scale)
        seeds = [play for play in self.plays if play.kind == "trained" and play is not self.best]
        return [play for play in seeds if (lead := self.lead(play, self.best)) and lead.value > least]


def on_games(measure: Callable[[Sample], Figure | None], which: str = "games") -> Measure:
    """A measure of one of a play's samples, which gives None where that is missing."""
    return lambda play: measure(sample) if (sample := getattr(play, which)) and sample.games else None
