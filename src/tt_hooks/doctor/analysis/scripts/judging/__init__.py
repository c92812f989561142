"""Holds the facts of a script against what one host sends and obeys for one event and matcher."""

from collections.abc import Iterator, Sequence

from tt_hooks.findings import Id, Status
from tt_hooks.hosts.payloads import Field

from .. import read
from ..facts import Facts, Gap, Setting
from ..values import Place
from . import dependencies, inputs, outputs
from .contract import Answer, Contract, Fault
from .script import Script

__all__ = ["Answer", "Contract", "Fault", "Field", "examine", "judge"]

_CHECKS = (
    inputs.keys,
    inputs.tools,
    inputs.variables,
    inputs.devices,
    outputs.exits,
    outputs.lost_refusals,
    outputs.answers,
    outputs.advice,
    outputs.loops,
    outputs.path,
)


def examine(command: str | Sequence[str], setting: Setting, contract: Contract) -> list[Fault]:
    facts = read(command, setting)
    if facts.is_cut_short or not any(start.is_missing for start in facts.starts):
        return judge(facts, contract)
    return judge(facts, contract, read(command, setting._replace(is_installed=lambda name: True)))


def judge(facts: Facts, contract: Contract, with_programs: Facts | None = None) -> list[Fault]:
    """`with_programs` holds the facts of the same script where no program is missing."""
    faults: dict[tuple[Id, str], Fault] = {}
    try:
        for fault in _faults(Script(facts, contract), with_programs):
            faults.setdefault((fault.id, fault.cause), fault)
    except RecursionError:
        return [_not_analysed(Gap("its conditions are too tangled to follow", Place(None, 1)))]
    return list(faults.values())


def _faults(script: Script, with_programs: Facts | None) -> Iterator[Fault]:
    gaps = [gap for gap in script.gaps if gap.takes_payload or gap.hides_code]
    if script.facts.is_cut_short:
        gaps = script.facts.gaps[-1:]
    for gap in gaps[:1]:
        yield _not_analysed(gap)
    if script.facts.is_cut_short:
        return
    for check in _CHECKS:
        yield from check(script)
    if with_programs and not with_programs.is_cut_short:
        yield from dependencies.programs(script, Script(with_programs, script.contract))


def _not_analysed(gap: Gap) -> Fault:
    return Fault(Id.COMMAND_NOT_ANALYSED, Status.SKIP, gap.at, f"was not analysed in full: {gap.reason}")
