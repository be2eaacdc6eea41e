"""Bots that are data for native code of their own, such as a trained net. See `runtime/agents.h`."""

import ctypes
import weakref
from array import array
from ctypes import CFUNCTYPE, byref, c_float, c_int, c_int64, c_uint64, c_void_p
from threading import RLock
from typing import Any, NamedTuple, Protocol

from rulekit.backends.native import Native, NativeUnavailable
from rulekit.backends.native.stepper import NativeMachine
from rulekit.bots.decision import Decision, state_of, streams_of
from rulekit.bots.records import interruptibly, record
from rulekit.engine.access import machine_of, witness_of
from rulekit.engine.actions import Action
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.ir.statements import Watch

# The files of `runtime/` that make a game an `Environment`.
ENVIRONMENT = ("agents.h", "policies.h", "environment.h")
# For rules that the interpreter plays.
_spare = weakref.WeakKeyDictionary[Rules, Native]()


class Joined(NamedTuple):
    """The address of an `Agent`, the struct that it opens, and what a machine must watch for it."""

    functions: int
    bot: Any
    watch: Watch


class Agent(Protocol):
    """It can be pickled, so that every worker plays with the same one."""

    @property
    def simulations(self) -> int: ...

    def join(self, rules: Rules) -> Joined: ...


class _OnlyNative(NativeUnavailable):
    def __init__(self, bot: str, advice: str) -> None:
        Exception.__init__(self, f"`{bot}` {'searches' if bot == 'mcts' else 'plays'} in native code only. {advice}")


def native_of(rules: Rules, bot: str) -> Native:
    """The back end for a bot that has no form in Python, with the rules built. Raises `NativeUnavailable`."""
    if rules.wanted == "interpreter" and bot == "mcts":
        raise _OnlyNative(bot, "Leave out `--backend interpreter`, or take `casual` or a strategy.")
    backend = rules.backend if isinstance(rules.backend, Native) else _spare.setdefault(rules, Native(rules.program))
    try:
        backend.stepper()
    except NativeUnavailable as error:
        raise _OnlyNative(bot, str(error)) from None
    return backend


def environment_of(backend: Native) -> c_void_p:
    function = backend.library(ENVIRONMENT).rk_environment
    function.restype = c_void_p
    return c_void_p(function())


class _Functions(ctypes.Structure):
    _fields_ = (
        ("open", CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_void_p)),
        ("close", CFUNCTYPE(None, c_void_p)),
        ("begin", CFUNCTYPE(None, c_void_p)),
        ("hear", CFUNCTYPE(None, c_void_p, c_void_p, c_int64)),
        ("choose", CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_void_p)),
        ("appraise", CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)),
    )


class Mind:
    """An agent that is asked from Python, one state at a time. It chooses as it would in a batch.

    It is quickest when it is asked about one game after another, each from its start to its end.
    """

    def __init__(self, rules: Rules, backend: Native, agent: Agent) -> None:
        self._rules, self._joined, self._searches = rules, agent.join(rules), agent.simulations > 0
        self._functions, self._line = _Functions.from_address(self._joined.functions), record(stop=0)
        self._describe, self._pause = backend.library(ENVIRONMENT).rk_describe, (c_int64 * 8)()
        self.address = self._functions.open(byref(self._joined.bot), environment_of(backend), byref(self._line))
        if not self.address:
            raise MemoryError
        weakref.finalize(self, self._functions.close, self.address).atexit = False
        self._functions.begin(self.address)
        self._stand_in = backend.stepper().start(0, False, Watch.NOTHING)
        self._lock, self._story, self._heard = RLock(), list[Any](), 0

    def _take_up(self, state: State) -> Any:
        """Tells the mind what it has missed, and gives the machine."""
        if self._joined.watch:
            story = witness_of(state).events
            if story is not self._story:
                self._functions.begin(self.address)
                self._story, self._heard = story, 0
            news = array("q", [n for site, values in story[self._heard :] for n in (site, len(values), *values)])
            self._functions.hear(self.address, *news.buffer_info())
            self._heard = len(story)
        machine = machine_of(state)
        if not isinstance(machine, NativeMachine):
            counters, real, machine = self._rules.program.counters, machine, self._stand_in
            machine.restore(real.position())
            for place, count in enumerate(real.read(counters)):
                machine.write(counters, place, count)
        self._describe(machine.block, self._pause)
        return machine.block

    def __call__(self, decision: Decision) -> Action:
        if len(decision.actions) == 1:
            return decision.actions[0]
        streams = streams_of(decision)
        stream = c_uint64(streams[decision.seat + 1])

        def choose() -> int:
            with self._lock:
                machine, self._line.stop = self._take_up(state_of(decision)), 0
                return int(self._functions.choose(self.address, self._pause, machine, byref(stream)))

        action = interruptibly(choose, self._line) if self._searches else choose()
        if action < 0:
            raise MemoryError
        streams[decision.seat + 1] = stream.value
        return self._rules.vocabulary.choices[action]

    def payoffs(self, state: State) -> list[float]:
        """What the player who must choose expects each seat to get, from what that player knows."""
        assert state.player is not None
        payoffs = (c_float * self._rules.program.players)()
        with self._lock:
            self._take_up(state)
            if not self._functions.appraise(self.address, self._pause, payoffs):
                raise MemoryError
        return list(payoffs)
