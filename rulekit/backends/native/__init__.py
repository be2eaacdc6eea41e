"""The fast back end: the IR as C, built once and loaded with ctypes."""

from rulekit.backends.native.build.toolchain import NativeUnavailable
from rulekit.backends.native.library import Native

__all__ = ["Native", "NativeUnavailable"]
