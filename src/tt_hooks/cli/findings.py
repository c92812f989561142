"""Shows findings, for people or as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from tt_hooks.cli.console import Console, Styled
from tt_hooks.doctor.runner import Verdict
from tt_hooks.errors import place
from tt_hooks.findings import Finding, Id, Status
from tt_hooks.redaction import CommandLine, Verbatim
from tt_hooks.wording import count

_INDENT = " " * 6
_LONGEST_COMMAND = 110


def show_findings(
    console: Console, findings: Sequence[Finding], headings: Mapping[str | None, str], verbose: bool
) -> None:
    """One section for each heading, which is keyed by host. The section with the worst problem comes first."""
    worst_first = sorted(findings, key=lambda found: found.status.rank)
    sections = {host: [found for found in worst_first if found.host == host] for host in headings}
    for host in sorted(sections, key=lambda host: _worst_problem(sections[host])):
        ordered = sections[host]
        if ordered:
            console.say((headings[host], "bold"))
            for found, following in zip(ordered, [*ordered[1:], None], strict=True):
                _show(console, found, following, verbose)
            console.say()


def _worst_problem(findings: Sequence[Finding]) -> int:
    return min((found.status.rank for found in findings if found.status.is_problem), default=Status.OK.rank)


def show_verdict(console: Console, verdict: Verdict) -> None:
    totals = Counter(found.status for found in verdict.findings)
    nouns = {Status.ERROR: "crashed check", Status.FAIL: "failure", Status.WARN: "warning"}
    parts = [count(totals[status], noun) for status, noun in nouns.items() if totals[status]] or ["No problems found"]
    others = {
        "passed": totals[Status.OK],
        "not checked": totals[Status.SKIP],
        "ignored by your config": verdict.ignored,
    }
    rest = ", ".join(f"{number} {label}" for label, number in others.items() if number)
    if not verdict.ok:
        worst = Status.FAIL
    elif totals[Status.WARN]:
        worst = Status.WARN
    else:
        worst = Status.OK
    console.say(console.mark(worst), " ", (", ".join(parts), "bold"), f"; {rest}." if rest else ".")


def finding_as_json(found: Finding) -> dict[str, Any]:
    return {
        "id": found.id,
        "status": found.status.value,
        "host": found.host,
        "file": found.file,
        "line": found.line,
        "message": found.message,
        "fix": found.fix and {"text": found.fix.text, "command": _fix_command(found)},
        "hook": found.hook and CommandLine(found.hook),
        "name": found.name,
        "owner": found.owner,
        "evidence": found.evidence,
    }


def _show(console: Console, found: Finding, following: Finding | None, verbose: bool) -> None:
    console.say("  ", console.mark(found.status), f" {found.message} ", (f"[{found.id}]", "dim"))
    is_routine = found.status is Status.OK and found.id != Id.RUN
    # In a run of findings with one cause, the place and the remedy are given once.
    repeats = following and (following.id, following.fix, following.file) == (found.id, found.fix, found.file)
    if found.file and (verbose or not is_routine):
        console.say(_INDENT, (place(found.file, found.line), "dim"), *_command(console, found, verbose))
    for line in found.evidence if verbose else ():
        console.say(_INDENT, (line, "dim"))
    if found.fix and (found.status.is_problem or verbose) and not repeats:
        command = _fix_command(found)
        to_paste = [("  $ ", "bold"), (command, "bold")] if command else []
        console.say(_INDENT, console.glyph("→", "->"), f" {found.fix.text}", *to_paste)


def _command(console: Console, found: Finding, verbose: bool) -> list[Styled]:
    if not found.hook or (found.id in (Id.TRUST, Id.RUNTIME) and not verbose):
        return []
    # Masked before it is cut, since half a secret is no longer recognised.
    text = console.safe(CommandLine(found.hook))
    return ["  ", text if verbose or len(text) <= _LONGEST_COMMAND else Verbatim(f"{text[:_LONGEST_COMMAND]}...")]


def _fix_command(found: Finding) -> str | None:
    if found.fix and found.fix.command:
        return CommandLine(found.fix.command)
    return "tt doctor --fix" if found.fix and found.fix.repair else None
