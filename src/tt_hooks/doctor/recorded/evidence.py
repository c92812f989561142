"""One fault gets one finding, even where real sessions show it as well."""

from collections.abc import Sequence
from dataclasses import replace

from tt_hooks.findings import Finding, Id

# Faults that make a hook fail. Any other finding on the same hook says nothing of why it did.
_CAUSES = {
    Id.SCRIPT_MISSING,
    Id.PROGRAM_MISSING,
    Id.PATH_UNQUOTED,
    Id.PATH_RELATIVE,
    Id.VARIABLE_UNSET,
    Id.SCRIPT_NOT_EXECUTABLE,
    Id.SCRIPT_CRLF,
    Id.SHELL_SYNTAX,
    Id.GUARD_CANNOT_BLOCK,
    Id.PAYLOAD_KEY_UNKNOWN,
    Id.DEVICE_UNAVAILABLE,
    Id.RUNTIME,
    Id.RUN_CRASHES,
    Id.RUN_TIMES_OUT,
    Id.RUN_ENCODING,
    Id.OUTPUT_INVALID,
    Id.WINDOWS_BACKSLASHES,
    Id.WINDOWS_WRONG_SHELL,
    Id.WINDOWS_QUOTED_PROGRAM,
    Id.WINDOWS_STORE_PYTHON,
    Id.WINDOWS_CMD_SHIM,
    Id.WINDOWS_WSL_BASH,
}


def with_evidence(findings: Sequence[Finding]) -> list[Finding]:
    """Moves each recorded failure into the finding that names its cause, if there is one."""
    causes: dict[tuple[str | None, str | None], int] = {}
    for at, found in sorted(enumerate(findings), key=lambda pair: pair[1].status.rank):
        if found.id in _CAUSES and found.status.is_problem and found.name:
            causes.setdefault((found.host, found.name), at)
    kept = dict(enumerate(findings))
    for at, found in enumerate(findings):
        if found.id is Id.FAILED_RECENTLY and (cause := causes.get((found.host, found.name))) is not None:
            named = kept[cause]
            message = " ".join([named.message, *found.evidence])
            kept[cause] = replace(named, message=message, evidence=(*named.evidence, *found.evidence))
            del kept[at]
    return list(kept.values())
