"""One fault gets one finding, even where both reading a hook and running it show it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tt_hooks.findings import Finding, Id

_FAILURES = (Id.RUN_CRASHES, Id.RUN_BLOCKS)
_CAUSES = (Id.PROGRAM_MISSING, Id.VARIABLE_UNSET, Id.DEVICE_UNAVAILABLE, Id.SHELL_SYNTAX)


def without_repeats(findings: Sequence[Finding], from_runs: Sequence[Finding]) -> list[Finding]:
    """What a run showed stays, with the worse status, and at the script's line that reading found."""
    merged = list(findings)
    for seen in (found for found in from_runs if found.status.is_problem and found in findings):
        read = next((found for found in merged if found not in from_runs and _is_same(found, seen)), None)
        if read and seen in merged:
            status = min(read.status, seen.status, key=lambda status: status.rank)
            merged[merged.index(seen)] = replace(seen, status=status, file=read.file, line=read.line, keys=read.keys)
            merged.remove(read)
    return merged


def _is_same(read: Finding, seen: Finding) -> bool:
    if (read.host, read.name) != (seen.host, seen.name) or not read.status.is_problem:
        return False
    if read.id is seen.id:
        return True
    if seen.id not in _FAILURES or read.id not in _CAUSES or read.file is None:
        return False
    # Shells, Python and Node all name the file and then the line at which they failed.
    place = re.compile(rf"{re.escape(read.file.name)}\D{{1,9}}{read.line}\b")
    return any(map(place.search, seen.evidence))
