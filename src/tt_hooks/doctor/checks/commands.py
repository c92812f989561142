"""Can each hook's command start, and will it go on starting?"""

from collections.abc import Iterator

from tt_hooks.doctor.analysis.command_findings import findings_about
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding


def check(context: HostContext) -> Iterator[Finding]:
    for hook in context.loaded_commands:
        yield from findings_about(context, hook)
