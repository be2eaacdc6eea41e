"""Compiles scenarios. All those of one setting share a program, whose first choice picks the `given` to run."""

from dataclasses import dataclass, replace

from rulekit.compiler import Options
from rulekit.diagnostics import Problem, Reporter, RulesError, Span
from rulekit.engine.access import machine_of, play_option
from rulekit.engine.rules import Rules, Setting
from rulekit.engine.state import State
from rulekit.engine.witness import MANUAL
from rulekit.ir.program import ACTIONS, DECISIONS
from rulekit.language import syntax
from rulekit.model import SettingError
from rulekit.model.data import Code, Model
from rulekit.testing.scenarios import Scenario
from rulekit.testing.spelling import check_names


@dataclass(eq=False)
class Stage:
    rules: Rules
    options: Options
    scenarios: list[Scenario]
    # The number of the probe for each condition.
    probes: dict[syntax.Expression, int]

    def start(self, scenario: Scenario) -> State:
        """The scenario at its first pause, with manual chance."""
        state = State(self.rules, MANUAL)
        # The pick is no part of the game, so it must not be counted.
        counters = self.rules.program.counters
        machine_of(state).write(counters, ACTIONS, -1)
        machine_of(state).write(counters, DECISIONS, -(len(self.scenarios) > 1))
        play_option(state, state.actions()[self.scenarios.index(scenario)])
        return state


def probe(node: syntax.Expression) -> Code:
    return Code((syntax.Evaluate(node.span, node),), node.span, node.span.text)


def stage_all(game: Setting, scenarios: list[Scenario], backend: str) -> dict[Scenario, Stage]:
    """Raises `RulesError` with every mistake in the scenarios, or in the rules under their settings."""
    reporter = Reporter()
    models: dict[object, Model] = {}
    groups: dict[object, tuple[Setting, Model, list[Scenario]]] = {}
    for scenario in scenarios:
        params = {name: value.text for name, value in scenario.params.items()}
        setting = replace(game, players=int(scenario.players.text) if scenario.players else None, params=params)
        written = setting.players, *params.items()
        with reporter.recovering():
            model = models[written] = models.get(written) or _model(setting, scenario, reporter)
            values = [getattr(param.value, "name", param.value) for param in model.params.values()]
            meant = model.player_count, *values, *(pair for pair in params.items() if pair[0] not in model.params)
            groups.setdefault(meant, (setting, model, []))[2].append(scenario)
    stages = {}
    for setting, model, group in groups.values():
        try:
            stage = _stage(setting, model, group, backend)
        except RulesError as error:
            for diagnostic in error.diagnostics:
                reporter.add(diagnostic)
            continue
        check_names(stage.rules, group, reporter)
        stages.update(dict.fromkeys(group, stage))
    reporter.raise_errors()
    return {scenario: stages[scenario] for scenario in scenarios}


def _model(setting: Setting, scenario: Scenario, reporter: Reporter) -> Model:
    try:
        return setting.model()
    except (SettingError, RulesError) as error:
        whole = error
    # To point at the line to blame, try each part of the setting alone.
    parts = [(replace(setting, params={}), scenario.players.span if scenario.players else scenario.span)]
    parts += [(replace(setting, params={name: value.text}), value.span) for name, value in scenario.params.items()]
    hint = "Correct the scenario's `players` or `params`. `rulekit show` prints what the game has."
    for part, span in [*parts, (setting, scenario.span)]:
        try:
            part.model()
        except SettingError as error:
            raise Problem.at(span, "E703", str(error).rstrip("."), hint) from None
        except RulesError as error:
            for found in error.diagnostics:
                reporter.add(replace(found, _span=span) if found.file.startswith("--set ") else found)
            raise Problem from None
    raise whole


def _stage(setting: Setting, model: Model, scenarios: list[Scenario], backend: str) -> Stage:
    span = scenarios[0].span
    picks = [
        # No rules file can spell these verbs.
        syntax.Option(one.span, syntax.Name(one.span, f"#{place}"), (), None, _opening(one.given, one.span))
        for place, one in enumerate(scenarios)
    ]
    setup = model.setup or Code((syntax.Keyword(span, "pass"),), span, "")
    given = Code((syntax.Choose(span, tuple(picks), False, False, None),), span, "", base=setup)
    conditions = list(dict.fromkeys(node for one in scenarios for step in one.steps for node in step.conditions))
    # Negating a condition has the compiler check that it is true or false.
    probes = tuple(probe(syntax.Unary(node.span, "not", node)) for node in conditions)
    options = Options(given=given, probes=probes)
    return Stage(Rules(setting, backend, options), options, scenarios, {node: n for n, node in enumerate(conditions)})


def _opening(given: syntax.Block | None, span: Span) -> syntax.Block:
    if given is None:
        return (syntax.Evaluate(span, syntax.Call(span, syntax.Name(span, "base"), (), ())),)
    return given or (syntax.Keyword(span, "pass"),)
