"""Holds the facts of a script against what one host sends and obeys for one event and matcher."""

from collections.abc import Callable, Iterator, Sequence

from tt_hooks.findings import Id, Status
from tt_hooks.hosts.payloads import Field

from .. import read
from ..facts import Facts, Gap, Setting, with_every_program
from ..values import Place
from . import dependencies, inputs, outputs
from .contract import Answer, Contract, Fault
from .script import Script

__all__ = ["Answer", "Contract", "Fault", "Field", "examine", "judge"]

Reread = Callable[[Callable[[Setting], Setting]], Facts]

_CHECKS = (
    inputs.keys,
    inputs.second_reads,
    inputs.quoted_keys,
    inputs.tools,
    inputs.variables,
    inputs.devices,
    dependencies.bashisms,
    outputs.exits,
    outputs.lost_refusals,
    outputs.answers,
    outputs.unserialised,
    outputs.advice,
    outputs.loops,
    outputs.path,
)


def examine(command: str | Sequence[str], setting: Setting, contract: Contract) -> list[Fault]:
    return judge(read(command, setting), contract, lambda change: read(command, change(setting)))


def judge(facts: Facts, contract: Contract, reread: Reread) -> list[Fault]:
    """`reread` gives the facts of the same script in a changed setting, to show what it was written for."""
    faults: dict[tuple[Id, str], Fault] = {}
    try:
        for fault in _faults(Script(facts, contract), reread):
            faults.setdefault((fault.id, fault.cause), fault)
    except RecursionError:
        return [_not_analysed(Gap("its conditions are too tangled to follow", Place(None, 1)))]
    return list(faults.values())


def _faults(script: Script, reread: Reread) -> Iterator[Fault]:
    gaps = [gap for gap in script.gaps if gap.takes_payload or gap.hides_code]
    gaps += (gap for gap in script.gaps if gap.may_crash)
    if script.facts.is_cut_short:
        gaps = script.facts.gaps[-1:]
    for gap in gaps[:1]:
        yield _not_analysed(gap)
    if script.facts.is_cut_short:
        return
    for check in _CHECKS:
        yield from check(script)
    if any(start.is_missing for start in script.facts.starts):
        with_programs = reread(with_every_program)
        if not with_programs.is_cut_short:
            yield from dependencies.programs(script, Script(with_programs, script.contract))
    if script.facts.may_want_argument and not script.facts.keys and not any(gap.hides_code for gap in gaps):
        with_argument = reread(lambda setting: setting._replace(passes_argument=True))
        if not with_argument.is_cut_short:
            yield from inputs.argument(script, Script(with_argument, script.contract))


def _not_analysed(gap: Gap) -> Fault:
    return Fault(Id.COMMAND_NOT_ANALYSED, Status.SKIP, gap.at, f"was not analysed in full: {gap.reason}")
