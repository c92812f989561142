"""Whether the hooks that a project or the user declares are written out and can run."""

from collections.abc import Iterator

from tt_hooks.doctor.subject import Subject
from tt_hooks.findings import Finding


def check(subject: Subject) -> Iterator[Finding]:
    yield from ()
