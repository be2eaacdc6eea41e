"""Machines that a seat cannot tell from the real one."""

from rulekit.backends.machine import Machine
from rulekit.engine.histories import History, Recollection, answers_of
from rulekit.engine.views import build_view, instances, sees
from rulekit.engine.witness import EVERYTHING, Witness
from rulekit.ir.statements import Watch


def guessed(witness: Witness, seat: int, stream: int) -> tuple[Machine, tuple[int, ...] | None]:
    """A machine that watches everything, and if it comes from a whole history, that history's answers."""
    rules, recollection = witness.rules, witness.recollection(seat)
    if not recollection:
        return _dealt(witness, seat, stream), None
    history = recollection.pick(stream)
    if not recollection.is_lost:
        machine = rules.start(0, True, EVERYTHING)
        for answer in answers_of(history):
            machine.step(answer)
        if build_view(rules.program, machine, seat) == build_view(rules.program, witness.machine, seat):
            return machine, answers_of(history)
    return _patched(witness, seat, stream, history), None


def guessed_positions(witness: Witness, seat: int, stream: int) -> list[bytes]:
    """The guesses for a search to pick from. There are none if it can make its own, with the entry `guess`."""
    recollection: Recollection | None = witness.recollection(seat)
    if not recollection:
        return []
    if not recollection.is_lost:
        return [history[-1].end for history in recollection.pool]
    pool = enumerate(recollection.pool)
    return [_patched(witness, seat, (stream + n) % 2**64, history).position() for n, history in pool]


def _dealt(witness: Witness, seat: int, stream: int) -> Machine:
    machine = witness.machine.copy()
    machine.set_chance(stream, False)
    machine.call("guess", seat + 1)
    return machine


def _patched(witness: Witness, seat: int, stream: int, history: History) -> Machine:
    """When no history fits: cards that are dealt afresh, and the hidden variables of one that fitted for longest."""
    machine, earlier = _dealt(witness, seat, stream), witness.rules.start(0, True, Watch.NOTHING)
    for answer in answers_of(history):
        earlier.step(answer)
    for slots in (slots for slots in witness.rules.program.variables if slots.shape in ("value", "list")):
        for array in (slots.values, slots.sizes) if slots.shape == "list" else (slots.values,):
            each = array.size // len(instances(slots))
            for index, value in enumerate(earlier.read(array)):
                if not sees(slots, index // each, seat):
                    machine.write(array, index, value)
    return machine
