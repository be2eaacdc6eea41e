"""Exact answers, from the graph of all positions that play can reach."""

from rulekit.analysis.solve.counting import count
from rulekit.analysis.solve.graph import Unsolvable
from rulekit.analysis.solve.solution import solve

__all__ = ["Unsolvable", "count", "solve"]
