"""How much YAML one game may be."""

from dataclasses import dataclass, field

from rulekit.diagnostics import Problem, Span

MAX_BYTES = 8 * 1024 * 1024
MAX_NODES = 1_000_000
MAX_NESTING = 64
MAX_BASES = 16
MAX_PARTS = 64


@dataclass
class Budget:
    """What is left for the files of one game. Nodes and characters count as if every alias were written out."""

    bytes: int = MAX_BYTES
    nodes: int = MAX_NODES
    characters: int = MAX_BYTES
    # The files of the sheets whose bytes are paid for.
    sheets: set[str] = field(default_factory=set)


def too_large(span: Span, counting: str) -> Problem:
    message = f"the rules are over the limit of {MAX_BYTES >> 20} MiB, counting {counting}"
    return Problem.at(span, "E501", message, "Let `for:` and `parts:` generate what repeats.")


def too_many_nodes(span: Span) -> Problem:
    message = f"the rules are over the limit of {MAX_NODES:,} keys and values, counting every use of an alias"
    return Problem.at(span, "E502", message, "Let `for:` and `parts:` generate what repeats.")


def too_deep(span: Span) -> Problem:
    message = f"lists and keys are nested deeper than the limit of {MAX_NESTING} levels"
    return Problem.at(span, "E503", message, "Look for brackets that are never closed, or flatten the data.")
