"""Whether the skill through which an agent runs tt is still there."""

from collections.abc import Iterator

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import REINSTALL, Finding, Id, Status
from tt_hooks.installer import ownership


def check(subject: HostContext) -> Iterator[Finding]:
    if not any(ownership.bears_our_mark(place.skill_file) for place in ownership.all_targets(subject.host)):
        message = f"tt's skill is missing, so {subject.host.skill_prefix}tt does not run it."
        yield subject.finding(Id.SKILL, Status.WARN, message, REINSTALL)
