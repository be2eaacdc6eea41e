"""Plays scenarios, each to its end or to the first step that fails."""

from dataclasses import dataclass, field, replace

from rulekit.backends.machine import Faulted
from rulekit.compiler import Options
from rulekit.diagnostics import Diagnostic, Problem, Span, listing, span_of, with_related
from rulekit.document import Scalar
from rulekit.engine.access import fault_of, find_option, machine_of, play_option, rules_of
from rulekit.engine.actions import Action, words
from rulekit.engine.faults import IllegalAction, broken_invariant, diagnose
from rulekit.engine.replays import pass_untold_depths
from rulekit.engine.rules import Setting
from rulekit.engine.state import Result, State
from rulekit.engine.views import sees
from rulekit.language import syntax
from rulekit.testing.scenarios import SEAT, Scenario, Step
from rulekit.testing.spelling import seats_in, variables
from rulekit.testing.staging import Stage, stage_all
from rulekit.testing.values import values_behind

_CERTAIN = "Chance with only one possible outcome takes no step."
_MEND = "Mend the rules, or the scenario if the rules are right."


@dataclass(frozen=True)
class Verdict:
    """`log` is the narration up to a failure."""

    scenario: Scenario
    failure: Diagnostic | None = None
    log: list[str] = field(default_factory=list)


def play_scenarios(game: Setting, scenarios: list[Scenario], backend: str) -> list[Verdict]:
    """Raises `RulesError` for mistakes in the scenarios. They are short, so under `auto` nothing is built for them."""
    stages = stage_all(game, scenarios, "interpreter" if backend == "auto" else backend)
    return [_Player(stage, scenario).play() for scenario, stage in stages.items()]


def trouble(state: State, options: Options) -> Diagnostic | None:
    """The fault that stopped a game, or else the first invariant that it breaks, with the values behind that."""
    if fault := fault_of(state):
        return fault
    fault = broken_invariant(rules_of(state).program, machine_of(state))
    if fault and fault.code == "E611":
        for code in rules_of(state).model.invariants.values():
            if code.span == span_of(fault) and isinstance(last := code.body[-1], syntax.Evaluate):
                return replace(fault, hint=_with_values(last.value, state, options, fault.hint))
    return fault


def _with_values(condition: syntax.Expression, state: State, options: Options, hint: str) -> str:
    values = values_behind(condition, state, options)
    return f"Here {', '.join(values)}.\n{hint}" if values else hint


def _or_nobody(names: list[str]) -> str:
    return listing(names) or "nobody"


class _Player:
    def __init__(self, stage: Stage, scenario: Scenario) -> None:
        self.stage, self.scenario, self.state = stage, scenario, stage.start(scenario)
        self.program, self.seats = stage.rules.program, stage.rules.model.player.members

    def play(self) -> Verdict:
        try:
            self._pass_depths()
            self._look(self.scenario.span, "at the start of this scenario")
            for step in self.scenario.steps:
                getattr(self, "_choose" if SEAT.fullmatch(step.kind) else f"_{step.kind}")(step)
        except Problem as problem:
            # The first line tells of the pick among the scenarios.
            return Verdict(self.scenario, problem.diagnostic, self.state.log(None)[1:])
        return Verdict(self.scenario)

    def _look(self, span: Span, when: str) -> None:
        if fault := trouble(self.state, self.stage.options):
            raise Problem(with_related(fault, when, span))

    def _pass_depths(self) -> None:
        pass_untold_depths(self.state, (item.text for step in self.scenario.steps for item in step.items))

    def _apply(self, action: Action, span: Span) -> None:
        play_option(self.state, action)
        self._pass_depths()
        self._look(span, "after this step")

    @property
    def _due(self) -> str | None:
        player = self.state.player
        return None if self.state.over else "chance" if player is None else self.seats[player]

    def _situation(self) -> str:
        if result := self.state.result:
            winners = _or_nobody([self.seats[seat] for seat in result.winners])
            return f"the game is over, {'unfinished' if result.outcome == 'unfinished' else f'won by {winners}'}"
        return f"the game waits for {self._due}"

    def _offer(self) -> str:
        if self.state.over:
            return _MEND
        who = "Chance can give" if self._due == "chance" else f"{self._due} can choose"
        place = self.program.sites[machine_of(self.state).site].span
        return f"{who} {listing(map(str, self.state.actions()), 'or', 24)} ({place})."

    def _await(self, who: str, span: Span) -> None:
        if self._due != who:
            advice = ""
            if who == "chance":
                advice = f"\n{_CERTAIN}"
            elif self._due == "chance":
                advice = "\nAdd a `chance` step before this one, or `skip: chance`."
            raise Problem.at(span, "E704", f"this step is for {who}, but {self._situation()}", self._offer() + advice)

    def _find(self, text: str, span: Span, code: str) -> Action:
        try:
            return find_option(self.state, text)
        except IllegalAction as refusal:
            if text == "any" and code == "E704":
                return self.state.actions()[0]
            hint = str(refusal) + f"\n{_CERTAIN}" * (self._due == "chance")
            raise Problem.at(span, code, f"`{text}` is not possible here", hint) from None

    def _possible(self, item: Scalar) -> Action | None:
        try:
            return find_option(self.state, item.text)
        except IllegalAction:
            return None

    def _choose(self, step: Step) -> None:
        for item in step.items:
            self._await(step.kind, item.span)
            self._apply(self._find(item.text, item.span, "E704"), item.span)

    def _chance(self, step: Step) -> None:
        """Each pause takes as many words as its outcomes have, so a handful of dice can be written in any way."""
        rest = [(word, item.span) for item in step.items for word in words(item.text)]
        while rest:
            first, span = rest[0]
            self._await("chance", span)
            size = 1 if first == "any" else len(self.state.actions()[0].arguments)
            self._apply(self._find(" ".join(word for word, _ in rest[:size]), span, "E704"), span)
            del rest[:size]

    def _skip(self, step: Step) -> None:
        # The first outcome every time could go round for ever, as in "roll until a six", so take each in turn.
        count = 0
        while self._due == "chance":
            outcomes = self.state.actions()
            self._apply(outcomes[count % len(outcomes)], step.span)
            count += 1

    def _expect(self, step: Step) -> None:
        for condition in step.conditions:
            try:
                broken = machine_of(self.state).call(f"probe {self.stage.probes[condition]}")
            except Faulted as faulted:
                raise Problem(diagnose(self.program, faulted.fault)) from None
            if broken:
                hint = _with_values(condition, self.state, self.stage.options, f"Now {self._situation()}. {_MEND}")
                raise Problem.at(condition.span, "E705", "this does not hold", hint)

    def _under_way(self, step: Step) -> None:
        if self.state.over:
            hint = "Check the end with `winners` or `outcome`."
            raise Problem.at(step.span, "E705", f"nothing is on offer: {self._situation()}", hint)

    def _options(self, step: Step) -> None:
        self._under_way(step)
        listed = [self._find(item.text, item.span, "E705") for item in step.items]
        if extra := [str(action) for action in self.state.actions() if action not in listed]:
            raise Problem.at(step.span, "E705", f"the rules also offer {listing(extra)}", self._offer())

    def _allowed(self, step: Step) -> None:
        self._under_way(step)
        for item in step.items:
            self._find(item.text, item.span, "E705")

    def _refused(self, step: Step) -> None:
        self._under_way(step)
        model = self.stage.rules.model
        for item in step.items:
            name = words(item.text)[0]
            is_verb = any(verb.name == name for verb in self.program.verbs)
            is_outcome = name in model.members or name.lstrip("-").isdecimal() or name in ("true", "false", "none")
            # At the wrong kind of pause everything would be refused, and the step would test nothing.
            if (not is_outcome) if self._due == "chance" else (is_outcome and not is_verb):
                message = f"`{item.text}` is not in question here: {self._situation()}"
                raise Problem.at(item.span, "E705", message, self._offer())
            if self._possible(item) is not None:
                raise Problem.at(item.span, "E705", f"the rules allow `{item.text}` here", self._offer())

    def _waits_for(self, step: Step) -> None:
        if self._due != step.items[0].text:
            raise Problem.at(step.span, "E705", self._situation(), self._offer())

    def _seen_by(self, step: Step) -> None:
        for name, items in step.pairs:
            slots, instance = variables(self.program)[name.text]
            seers = [seat for place, seat in enumerate(self.seats) if sees(slots, instance, place)]
            if sorted(seers) != (sorted(self.seats) if "all" in seats_in(items) else seats_in(items)):
                raise Problem.at(name.span, "E705", f"`{name.text}` is seen by {_or_nobody(seers)}", _MEND)

    def _metrics(self, step: Step) -> None:
        counts = dict(zip(self.program.counter_names, machine_of(self.state).read(self.program.counters), strict=True))
        for name, (wanted,) in step.pairs:
            if name.text in self.stage.rules.model.metrics:
                self._result(name.span, f"`{name.text}` is measured at the end, but ")
            if counts[name.text] != int(wanted.text):
                raise Problem.at(wanted.span, "E705", f"`{name.text}` is {counts[name.text]}, not {wanted.text}", _MEND)

    def _result(self, span: Span, lead: str = "the game should be over, but ") -> Result:
        if not (result := self.state.result):
            raise Problem.at(span, "E705", f"{lead}it waits for {self._due}", self._offer())
        return result

    def _winners(self, step: Step) -> None:
        result = self._result(step.span)
        winners = sorted(self.seats[seat] for seat in result.winners)
        if result.outcome == "unfinished" or winners != seats_in(step.items):
            raise Problem.at(step.span, "E705", self._situation(), _MEND)

    def _payoffs(self, step: Step) -> None:
        payoffs = self._result(step.span).payoffs
        if list(payoffs) != [int(item.text) for item in step.items]:
            raise Problem.at(step.span, "E705", f"the payoffs are {', '.join(f'{p:.10g}' for p in payoffs)}", _MEND)

    def _outcome(self, step: Step) -> None:
        outcome = self._result(step.span).outcome
        if outcome != step.items[0].text:
            raise Problem.at(step.span, "E705", f"the outcome is `{outcome}`", f"Now {self._situation()}. {_MEND}")
