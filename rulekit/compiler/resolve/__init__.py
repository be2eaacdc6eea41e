"""The resolver: what every name means, who calls whom, and the type of every expression.

It reads all code, also what nothing calls, and reports nothing. Whether a mistake is an error depends on whether its
line can run under this setting, and only the lowering, which knows the range of every value, can tell that.
"""

from rulekit.compiler.resolve.resolved import Resolved
from rulekit.compiler.resolve.tree import BUILT_IN_VALUES, BuiltInValue, Piece, Signature, Symbol

__all__ = ["BUILT_IN_VALUES", "BuiltInValue", "Piece", "Resolved", "Signature", "Symbol"]
