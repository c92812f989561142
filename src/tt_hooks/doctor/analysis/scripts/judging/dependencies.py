"""Programs that are missing, and what becomes of a guard without them."""

from __future__ import annotations

from collections.abc import Iterator

from tt_hooks.findings import Id, Status

from ..values import When
from .contract import Fault
from .script import Script


def programs(script: Script, with_programs: Script) -> Iterator[Fault]:
    missing = [start for start in script.facts.starts if start.is_missing and script.reaching(start.when)]
    if not missing or any(gap.hides_code for gap in script.gaps):
        return
    outcome = None
    if _can_refuse(with_programs) and not _can_refuse(script):
        outcome = ", so it refuses nothing"
    elif _always_refuses(script) and not _always_refuses(with_programs):
        outcome = ", so it refuses everything"
    probed = {start.program for start in script.facts.starts if start.is_probe}
    for start in missing:
        is_handled = start.program in probed or start.is_tested or _has_another_way(script, start.when, with_programs)
        if outcome or not is_handled:
            status = Status.WARN if outcome or script.is_certain(start.when) else Status.INFO
            yield Fault(
                Id.PROGRAM_MISSING,
                status,
                start.at,
                f"needs `{start.program}`, which is not on PATH{outcome or ''}",
                "Install it.",
                start.program,
            )


def bashisms(script: Script) -> Iterator[Fault]:
    for word, at, when in script.facts.bashisms:
        if script.reaching(when):
            cause = f"uses `{word}`, which is bash syntax, in a script that is run by dash"
            advice = "Start the script with bash, and give it the first line `#!/usr/bin/env bash`."
            yield Fault(Id.SHELL_SYNTAX, Status.WARN, at, cause, advice)


def _has_another_way(script: Script, when: When, with_programs: Script) -> bool:
    """Whether it starts something in the missing program's place."""
    usual = {start.at for start in with_programs.facts.starts if with_programs.reaching(start.when)}
    return any(not s.is_missing and s.at not in usual and script.reaching(s.when) for s in script.facts.starts)


def _can_refuse(script: Script) -> bool:
    return any(next(script.refusals(case), None) for case in script.situations)


def _always_refuses(script: Script) -> bool:
    return any(not case.undecided(a + b) for case in script.situations for _, a, b in script.refusals(case))
