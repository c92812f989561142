"""What this console can show."""

import sys
from collections.abc import Iterator

from tt_hooks.doctor.context import MachineContext
from tt_hooks.findings import Finding, Id, Status


def check(context: MachineContext) -> Iterator[Finding]:
    encoding = sys.stdout.encoding or "ascii"
    if "✓".encode(encoding, "ignore"):
        yield Finding(Id.CONSOLE, Status.OK, f"The console takes {encoding}.", is_routine=True)
    else:
        message = f"The console takes {encoding}; tt escapes what that cannot show."
        yield Finding(Id.CONSOLE, Status.INFO, message, is_routine=True)
