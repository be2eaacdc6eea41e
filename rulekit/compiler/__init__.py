"""Names, types and secrecy, and the lowering of a model to the IR."""

from rulekit.compiler.options import Options, Usage
from rulekit.compiler.pipeline import Compiled, compile_model

__all__ = ["Compiled", "Options", "Usage", "compile_model"]
