"""What is not recorded, because it is switched off or because no hook hears of it."""

from collections.abc import Iterator

from tt_hooks.doctor.subject import Machine
from tt_hooks.findings import Finding, Status


def check(machine: Machine) -> Iterator[Finding]:
    if machine.has_tt and (off := machine.config.capture_off):
        message = f"Switched off in tt's config, and so not recorded: {', '.join(off)}."
        yield Finding("capture", Status.INFO, message, file=machine.environment.config_file)
    for subject in machine.subjects:
        if subject.has_tt:
            yield subject.finding("capture", Status.INFO, f"Hooks cannot see {subject.host.invisible_activity}.")
