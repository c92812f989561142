"""What is not recorded, because it is switched off or because no hook hears of it."""

from collections.abc import Iterator

from tt_hooks.doctor.context import MachineContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.instructions import personas

_ID = Id.CAPTURE
_NAMED = 3


def check(machine: MachineContext) -> Iterator[Finding]:
    if machine.has_tt and (off := machine.config.capture_off):
        message = f"Switched off in tt's config, and so not recorded: {', '.join(off)}."
        yield Finding(_ID, Status.INFO, message, file=machine.environment.config_file)
        if "agent" in off:
            yield from _unseen_personas(machine)
    for subject in machine.subjects:
        if subject.has_tt:
            yield subject.finding(_ID, Status.INFO, f"Hooks cannot see {subject.host.invisible_activity}.")


def _unseen_personas(machine: MachineContext) -> Iterator[Finding]:
    if defined := personas(machine.environment):
        names = ", ".join(persona.name for persona in defined[:_NAMED])
        rest = f" and {len(defined) - _NAMED} more" if len(defined) > _NAMED else ""
        message = f"Personas are defined while their capture is off, so their use is not recorded: {names}{rest}."
        fix = Fix("Remove `agent = false` from [capture] to count them.")
        evidence = tuple(str(persona.file) for persona in defined)
        yield Finding(_ID, Status.WARN, message, fix, file=machine.environment.config_file, evidence=evidence)
