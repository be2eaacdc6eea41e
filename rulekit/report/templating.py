"""Fills the templates. Every value is escaped, and cleared of characters that HTML or XML cannot hold."""

from base64 import b64encode
from functools import cache
from hashlib import sha256

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rulekit.diagnostics import printable
from rulekit.engine.phrases import counted, spaced


def clean(text: str) -> str:
    return printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def percent(share: float) -> str:
    """Never rounds a rare thing to 0%, or an almost sure one to 100%."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    return "over 99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def amount(value: float | None) -> str:
    """Whole numbers in full, and others to about three digits."""
    if value is None:
        return "–"
    size = abs(value)
    digits = 0 if value == int(value) or size >= 1000 else 1 if size >= 10 else 2 if size >= 0.1 else 3
    return (f"{value:.2g}" if 0 < size < 0.001 else f"{value:,.{digits}f}").replace("-", "−")


def span(low: float | None, high: float | None) -> str:
    """An interval, with more decimals if its ends would look the same."""
    if low is None or high is None:
        return "–"
    ends = [amount(low), amount(high)]
    for digits in range(1, 7):
        if ends[0] == ends[1] and low != high:
            ends = [f"{end:,.{digits}f}".replace("-", "−") for end in (low, high)]
    return " to ".join(ends)


def _finalize(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return clean(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def asset(name: str) -> Markup:
    """A style sheet or script of our own."""
    return Markup(_loader().get_source(_environment(), name)[0])


def _digest(script: str) -> str:
    return b64encode(sha256(script.encode()).digest()).decode()


@cache
def _loader() -> ChoiceLoader:
    return ChoiceLoader([PackageLoader("rulekit.report"), PackageLoader("rulekit", "table/templates")])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=_loader(),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(percent=percent, amount=amount, counted=counted, spaced=spaced, digest=_digest)
    environment.globals.update(asset=asset, span=span)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
