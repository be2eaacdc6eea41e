"""Machines with several compilers, and the habits of Windows as far as they can be tried anywhere."""

import ctypes
import errno
import os
import shutil
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

import rulekit
from rulekit.backends.native.build import toolchain
from rulekit.cli.process import reader_has_gone
from rulekit.diagnostics import notices
from rulekit.diagnostics.shell import shell_line, shell_words

posix = pytest.mark.skipif(os.name != "posix", reason="the stand-ins for compilers are shell scripts")
SOURCE = '__attribute__((visibility("default"))) int answer(void) { return 42; }'
WITHOUT_ZIG = 'for a; do shift; case $a in cc|-m*|ziglang|-fbracket*) ;; *) set -- "$@" "$a";; esac; done'


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves the machine with only the compilers that are given, as scripts. Gives what the library answers."""
    real, path = shutil.which("cc"), os.environ["PATH"]
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(notices, "_given", set())
    monkeypatch.setattr(toolchain, "find_spec", lambda _: None)

    def build(**scripts):
        for name, body in scripts.items():
            (tmp_path / name).write_text(f"#!/bin/sh\nPATH='{path}'\n{body}\n{WITHOUT_ZIG}\n{real} \"$@\"\n")
            (tmp_path / name).chmod(0o755)
        if "python" in scripts:
            monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
            monkeypatch.setattr(toolchain, "find_spec", lambda _: SimpleNamespace(origin=sys.executable))
        (tmp_path / "a.c").write_text(SOURCE)
        compiler = toolchain.find_compiler()
        compiler.build(tmp_path / "a.c", compiler.flags(SOURCE), tmp_path / "a.so")
        return ctypes.CDLL(str(tmp_path / "a.so")).answer()

    return build


@posix
def test_each_compiler_is_tried_in_turn(install, capsys):
    nonsense = 'while [ "$1" != -o ]; do shift; done; echo nonsense > "$2"; exit'
    assert install(cc="echo 'xcrun: error: no developer tools'; exit 1", gcc=nonsense, python="") == 42
    assert capsys.readouterr().err == ""


@posix
def test_an_assembler_that_cannot_pad_jumps_is_asked_again_without(install, monkeypatch, tmp_path):
    monkeypatch.setattr(
        toolchain, "_processor", lambda: {"vendor_id": "GenuineIntel", "cpu family": "6", "model": "85"}
    )
    old = (
        'case "$*" in *32B*) touch asked; echo "as: unrecognized option -mbranches-within-32B-boundaries"; exit 1; esac'
    )
    assert install(gcc=old) == 42
    assert (tmp_path / "asked").exists()


@posix
def test_when_all_fail_each_says_why(install):
    with pytest.raises(toolchain.NativeUnavailable, match=r"cc` failed: error: one\. .*clang` failed: error: two\. "):
        install(cc="echo error: one; exit 1", clang="echo error: two; exit 1")


@posix
def test_the_first_build_of_zig_is_announced_and_may_take_long(install, monkeypatch, capsys):
    monkeypatch.setattr(toolchain, "_SILENT_SECONDS", 0.05)
    monkeypatch.setattr(toolchain, "_PREPARING_SECONDS", 1234)
    limits, run = [], toolchain._run
    monkeypatch.setattr(toolchain, "_run", lambda *given: limits.append(given[3]) or run(*given))
    assert install(python="[ -e warm ] || sleep 0.3; touch warm") == 42
    assert limits == [1234, 180]
    assert "only once" in capsys.readouterr().err


def test_the_shell_of_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_words(r'"C:\Program Files\LLVM\clang.exe" -IC:\x') == [r"C:\Program Files\LLVM\clang.exe", r"-IC:\x"]
    assert shell_words(r"C:\Users\O'Neil\gcc.exe") == [r"C:\Users\O'Neil\gcc.exe"]
    words = ["rulekit", r"games\a.yaml", "my game.yaml", "a,b", 'name="x"', "my games\\"]
    assert shell_line(words) == r'rulekit games\a.yaml "my game.yaml" "a,b" "name=""x""" "my games\\"'
    assert reader_has_gone(OSError(errno.EINVAL, "Invalid argument"))


@pytest.mark.skipif(not find_spec("ziglang"), reason="needs the extra `cc`")
def test_ziglang_builds_the_learned_bot(monkeypatch):
    """It is the compiler of most designers, and lacks some built-ins of gcc."""
    monkeypatch.setenv("CC", shell_line([sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline"]))
    game = rulekit.load("pig", params={"target": 11}, backend="native")
    assert rulekit.simulate(game, 10, 1, bots="learned", jobs=1)["outcomes"]["error"] == 0
