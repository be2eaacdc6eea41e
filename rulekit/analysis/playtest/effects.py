"""Findings on cards, options and openings. Each rests on an experiment, and none on a correlation."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, takewhile
from math import inf
from statistics import median

from rulekit.analysis.figures import Figure, bar_for
from rulekit.analysis.playtest.experiment import SHARE
from rulekit.analysis.playtest.judging import RISK, SMALL, Finding, Judge, names, percent
from rulekit.analysis.playtest.sample import Sample
from rulekit.analysis.playtest.study import Measure, Play, on_games
from rulekit.analysis.playtest.subjects import Item, Subjects
from rulekit.bots.learning.trained import Trained
from rulekit.diagnostics.shell import shell_line
from rulekit.document.nodes import Mapping, Node, Scalar
from rulekit.engine.phrases import series
from rulekit.ir.types import Kind
from rulekit.model.data import Member

# An option is dead if it is taken less often than this, over at least so many offers.
_HARDLY_EVER, _FEWEST_OFFERS = 0.01, 200
_DOING_NOTHING = ("pass", "done", "skip", "end_turn")
_MOST_DECKS, _MOST_NAMED, _MOST_TIED = 3, 6, 9
_UNLEARNT = "If it takes skill to use {}, the bots may not have learnt it: raise `--effort`."
# An option that is taken less often is dominant only if always taking it costs nothing at all.
_NEARLY_ALWAYS = 0.93


def effect_of(item: Item, scale: int, sign: int = 1) -> Measure:
    def effect(sample: Sample) -> Figure | None:
        found = sample.effect(item, scale)
        return -found if found and sign < 0 else found

    return on_games(effect, "drawn" if item.kind == "card" else "meddled")


def effects_of(judge: Judge, items: list[Item], scale: int) -> dict[Item, Figure]:
    """The strongest first."""
    found = {item: figure for item in items if (figure := judge.study.figure(effect_of(item, scale)))}
    return dict(sorted(found.items(), key=lambda pair: -pair[1].value))


def openings_of(judge: Judge) -> list[Item]:
    """None in a game with secrets, where the best opening is a matter of the hand."""
    if judge.study.rules.program.has_secrets:
        return []
    subjects, meddled = judge.study.subjects, judge.study.best.meddled
    numbers = range(subjects.first_opening, subjects.item_count) if meddled else ()
    return [subjects.opening(number) for number in numbers if meddled and meddled.items["chance"][number]]


def card_items(subjects: Subjects, best: Play) -> list[Item]:
    """For each card, the way of getting it that is measured: choosing it from a supply, or else drawing it."""
    chosen: dict[tuple[str | None, str | None], Item] = {}
    for item in subjects.of_kind("card"):
        if effect_of(item, SHARE)(best):
            chosen[item.deck, item.card] = item
    if best.meddled:
        gaining = best.meddled.gains()
        for item in reversed(subjects.of_kind("detail")):
            if item.card and item.verb in gaining and effect_of(item, SHARE)(best):
                chosen[item.deck, item.card] = item
    return list(chosen.values())


def _by_deck(judge: Judge, items: list[Item]) -> list[dict[Item, Figure]]:
    """The effects that are known, for each deck and way of getting or using its cards."""
    items = sorted(items, key=lambda item: (item.deck or "", item.verb or ""))
    decks = [effects_of(judge, list(own), judge.scale) for _, own in groupby(items, lambda one: (one.deck, one.verb))]
    decks = [{item: effect for item, effect in deck.items() if effect.error < inf} for deck in decks]
    return [deck for deck in decks if len(deck) > 1]


def card_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    items = card_items(judge.study.subjects, judge.study.best)
    uses = [item for item in judge.study.subjects.of_kind("detail") if item.card and item not in items]
    decks, found = _by_deck(judge, items), list[Finding]()

    def extremes(deck: dict[Item, Figure], among: list[Item], what: str) -> list[Finding]:
        own = [one for sign in (1, -1) if (one := _extreme(judge, deck, sign, bar_for(len(among), RISK), what))]
        return own[:1] if len(deck) == 2 else own

    for deck in decks:
        name = next(iter(deck)).deck
        reach = max(abs(effect.value) + 2 * effect.error for effect in deck.values())
        own = extremes(deck, items, f" of `{name}`" * (len(decks) > 1))
        if not own and len(deck) == sum(item.deck == name for item in items) and reach < 0.15 * judge.spread:
            # In a draft all see the same cards, so a card's worth shows only in who keeps it.
            for used in _by_deck(judge, [item for item in uses if item.deck == name]):
                own += [replace(one, topic="options") for one in extremes(used, uses, f" to `{next(iter(used)).verb}`")]
            if not own and judge.main.results[judge.scale].std():
                size = judge.change(Figure(reach, 0), interval=False).removeprefix("+")
                sound.append(f"Getting any one card of `{name}` moves {judge.goal} by {size} at most.")
        found += own
    yield from sorted(found, key=lambda finding: -finding.importance)[: _MOST_DECKS + 1]


def best_cards_of(judge: Judge, kind: Kind, member: str) -> str:
    """A sentence on the cards that have a group's value as an attribute, as a faction's cards do."""
    model, value = judge.study.rules.model, Member(kind, kind.members.index(member) + 1)
    own = {
        (name, deck.kind.members[number - 1])
        for name, deck in model.decks.items()
        for attribute in model.attributes.get(deck.kind, {}).values()
        for number, found in attribute.values.items()
        if found == value
    }
    items = [item for item in card_items(judge.study.subjects, judge.study.best) if (item.deck, item.card) in own]
    bar = bar_for(len(items), RISK)
    best = [_card(item) for item, effect in effects_of(judge, items, judge.scale).items() if effect.exceeds(0, bar)][:3]
    return f"Its strongest card{' is' if len(best) == 1 else 's are'} {names(best)}." if best else ""


def _card(item: Item) -> str:
    return item.label.removeprefix(f"{item.verb} ") if item.verb else item.label


def _extreme(judge: Judge, deck: dict[Item, Figure], sign: int, bar: float, where: str) -> Finding | None:
    """The strongest card of a deck, or the weakest, with those that cannot be told from it."""
    ranked = [(item, effect if sign > 0 else -effect) for item, effect in list(deck.items())[::sign]]
    own = {item: effect_of(item, judge.scale, sign)(judge.study.best) for item in deck}
    clear = [
        (item, effect)
        for item, effect in ranked
        if effect.value > SMALL * judge.spread and effect.exceeds(0) and (alone := own[item]) and alone.exceeds(0, bar)
    ]
    if not clear:
        return None
    (first, effect), rest = clear[0], [figure.value for item, figure in ranked if item is not clear[0][0]]
    tied = [item for item, _ in takewhile(lambda pair: not (effect - pair[1]).exceeds(0), clear)]
    if len(tied) > min(len(deck) / 2, _MOST_TIED):  # they are ordinary cards, beside some at the other end
        return None
    usual = median(rest)
    stands_out = len(tied) <= 2 and effect.value - usual > 4.5 * median(abs(value - usual) for value in rest)
    stands_out &= len(rest) <= len(tied) or effect.value - usual > 1.4 * (rest[len(tied) - 1] - usual)
    # The best of many noisy figures looks better than it is.
    is_apart = all((effect - other).exceeds(0) for item, other in ranked if item not in tied)
    stands_out &= is_apart
    # What another training seed does not show may only be what this one happened to learn.
    stands_out &= all(play.kind != "trained" for play in judge.failures(effect_of(first, judge.scale, sign)))
    which = ("strongest", "weakest")[sign < 0]
    if len(tied) == 1 and is_apart:
        headline = f"`{_card(first)}` is the {which} card{where}{', by far' * stands_out}."
    else:
        verb = f"{'is' if len(tied) == 1 else 'are'}{' among' * (not is_apart)}"
        headline = f"{names(list(map(_card, tied)), 5)} {verb} the {which} cards{where}."
    how = f"Choosing `{first.label}` in place of an average option" if first.verb else f"Drawing `{first.label}`"
    detail = (
        f"{how} changes {judge.goal} by {judge.change(deck[first])}{', against an average draw' * (not first.verb)}."
    )
    close = [item for item, other in clear[1:_MOST_NAMED] if other.value > effect.value / 2]
    if after := [f"`{_card(item)}` {judge.change(deck[item], False)}" for item in close]:
        detail += f" Next {'is' if len(after) == 1 else 'are'} {series(after)}."
    weight = 12 + judge.weight(effect.value) if stands_out else 7 + min(judge.weight(effect.value) / 3, 7)
    checked = judge.check(effect_of(first, judge.scale, sign), bar)
    if checked["standing"] == "unclear" and not stands_out:
        return None
    return Finding(
        "cards",
        headline,
        detail,
        weight * (1 if sign > 0 else 0.8),
        _remedy(judge, first, sign) * stands_out,
        **checked,
    )


def _remedy(judge: Judge, item: Item, sign: int) -> str:
    advice = f"If that is not meant, make it {'weaker' if sign > 0 else 'stronger'}"
    node: Node | None = judge.study.rules.document.root
    for key in (path := ["decks", item.deck or "", "cards", item.card or "", "cost"]):
        node = node.get(key) if isinstance(node, Mapping) else None
    if not isinstance(node, Scalar) or not node.text.isdecimal() or (sign < 0 and not int(node.text)):
        return f"{advice}."
    low, high = (int(node.text), 2 * int(node.text) + 2) if sign > 0 else (0, int(node.text))
    words = ["tune", judge.study.rules.setting.game, "--over", f"{'.'.join(path)}={low}..{high}", "--goal", path[3]]
    return f"{advice}, or let `{shell_line(['rulekit', *words])}` look for another cost."


def loss_of(judge: Judge, item: Item, insists: bool) -> Figure | None:
    """How much worse one does who always takes an option, or who takes it only where there is no other."""
    sample, usual = judge.study.singled.get((item, insists)), judge.main
    if not sample or not sample.games:
        return None
    if not judge.is_team:
        return -sample.edge(sample.guests(), judge.scale)
    return usual.result(usual.everyone(), judge.scale) - sample.result(sample.everyone(), judge.scale)


def option_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    study, main = judge.study, judge.main
    if not study.best.meddled or not study.beats_random:
        return
    items = [item for item in study.subjects.of_kind("verb", "detail") if main.taken(item)[1]]
    bar = bar_for(len(items), RISK)
    dominant = [finding for item in study.favourites() if (finding := _dominant(judge, item, bar))]
    unused = [item for item in items if (use := main.taken(item))[0] < _HARDLY_EVER and use[1] >= _FEWEST_OFFERS]
    verbs = {item.verb for item in unused if item.kind == "verb"}
    # A verb such as `pass` is there for when nothing else can be done.
    unused = [item for item in unused if main.items["forced"][item.number] < _HARDLY_EVER * main.games]
    # What a strategy never does says more about its author than about the game.
    unused = [item for item in unused if item.name not in _DOING_NOTHING and isinstance(study.best.bot, Trained)]
    # A card that is never thrown away is a good one, so only one that is never gained counts.
    gaining = study.best.meddled.gains()
    unused = [
        item
        for item in unused
        if item.kind == "verb" or (item.verb not in verbs and (not item.card or item.verb in gaining))
    ]
    harms = {item: effect_of(item, judge.scale, -1)(study.best) for item in unused}
    dead = sorted((item for item, harm in harms.items() if harm and harm.exceeds(0, bar)), key=lambda item: item.kind)
    yield from dominant
    if dead and not dominant:
        yield _dead(judge, dead[::-1], bar)
    elif not dominant and len(items) > 1 and all(_HARDLY_EVER <= main.taken(one)[0] < _NEARLY_ALWAYS for one in items):
        sound.append("Each kind of action has its moments.")
    yield from _opening(judge)


def _dominant(judge: Judge, item: Item, bar: float) -> Finding | None:
    """Dominant is what one can always take, and cannot do without. Pig's `roll` is not: one must stop some time."""
    study, loss, waste = judge.study, loss_of(judge, item, insists=False), loss_of(judge, item, insists=True)
    if not loss or not waste or loss.value < 3 * SMALL * judge.spread or not loss.exceeds(0, bar):
        return None
    taken, offers = judge.main.taken(item)
    if waste.value > (2 * SMALL * judge.spread if taken >= _NEARLY_ALWAYS else 0) + waste.error:
        return None

    def favour(play: Play) -> Figure | None:
        """Another trained bot must come to take it too. Random play can only show that it pays."""
        if play is study.best:
            return Figure(taken - 0.55, 0)
        if play.kind == "trained":
            return Figure(play.games.taken(item)[0] - 0.55, 0) if play.games else None
        gain = effect_of(item, judge.scale)(play)
        return Figure(1, 0) if gain and gain.exceeds(0) else Figure(0, 0) if gain and (-gain).exceeds(0) else None

    detail = (
        f"{judge.play} takes it {percent(taken)} of the time, and it is on offer at "
        f"{offers / judge.main.course['decisions']:.0%} of all choices. "
        f"Always taking it costs next to nothing, and doing without it changes {judge.goal} by {judge.change(-loss)}."
    )
    step = f"Make it cost something, or make the other options better. {_UNLEARNT.format('those')}"
    weight = 20 + 25 * offers / judge.main.course["decisions"] * taken**10
    return Finding("options", f"`{item.label}` is a dominant action.", detail, weight, step, **judge.check(favour))


def _dead(judge: Judge, dead: list[Item], bar: float) -> Finding:
    first = dead[0]
    (taken, offers), effect = judge.main.taken(first), judge.study.figure(effect_of(first, judge.scale))
    assert effect
    detail = (
        f"{judge.play} took `{first.label}` at {percent(taken) if taken else 'none'} of {offers:,} chances. "
        f"Taking it in place of an average option changes {judge.goal} by {judge.change(effect)}."
    )
    headline = f"{names([item.label for item in dead])} {'is' if len(dead) == 1 else 'are'} hardly ever worth taking."
    checked = judge.check(effect_of(first, judge.scale, -1), bar)
    step = f"Unless it is there as a trap or a threat, make it better or leave it out. {_UNLEARNT.format('it')}"
    return Finding("options", headline, detail, 16 if first.kind == "verb" or first.card else 9, step, **checked)


def _opening(judge: Judge) -> Iterator[Finding]:
    effects = effects_of(judge, openings_of(judge), judge.scale)
    if len(effects) < 3:
        return
    (first, effect), (_, second), *_ = effects.items()
    bar = bar_for(len(effects), RISK)
    if effect.exceeds(0, bar) and (effect - second).exceeds(2 * SMALL * judge.spread):
        detail = (
            f"It changes {judge.goal} by {judge.change(effect)}, against an average one of {len(effects)} openings."
        )
        checked = judge.check(effect_of(first, judge.scale), bar)
        yield Finding("openings", f"The best opening is `{first.label}`.", detail, 8, **checked)
