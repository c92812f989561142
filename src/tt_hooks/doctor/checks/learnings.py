"""Whether this repository's learnings reach its agents."""

from collections.abc import Iterator

from tt_hooks.doctor.subject import Machine
from tt_hooks.findings import Finding


def check(machine: Machine) -> Iterator[Finding]:
    yield from ()
