"""Shows findings, for people or as JSON."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from tt_hooks.cli.console import Console, Styled
from tt_hooks.cli.folding import Cause, fold, own_facts, urgency
from tt_hooks.cli.wrapping import room_on
from tt_hooks.doctor.names import TT
from tt_hooks.doctor.runner import Verdict
from tt_hooks.errors import place
from tt_hooks.findings import Finding, Fix, Id, Impact, Status
from tt_hooks.redaction import CommandLine, Verbatim
from tt_hooks.wording import count

T = TypeVar("T")

_INDENT = " " * 6
_LONGEST_COMMAND = 110
_MOST_SHOWN = 3
"""Of the places of one cause, and of the lesser causes with one id and remedy. The rest are only named."""
_IMPACTS = {Impact.LOCK_OUT: ": blocks your work", Impact.UNGUARDED: ": does not guard", Impact.OTHER: ""}


def show_findings(
    console: Console, findings: Sequence[Finding], headings: Mapping[str | None, str], verbose: bool
) -> None:
    """Lock-outs, then guards that do not guard, then the rest. Each has a section for each heading, keyed by host."""
    shown = findings if verbose else [found for found in findings if not found.is_routine]
    causes = fold(shown or findings)
    sections = [
        (heading + suffix, section)
        for impact, suffix in _IMPACTS.items()
        for host, heading in headings.items()
        if (section := [cause for cause in causes if (cause.first.impact, cause.first.host) == (impact, host)])
    ]
    for heading, section in sorted(sections, key=lambda pair: _worst_problem(pair[1][0].first)):
        console.say((heading, "bold"))
        _show_section(console, section, verbose)
        console.say()


def _worst_problem(found: Finding) -> tuple[Impact, int]:
    return urgency(found) if found.status.is_problem else (Impact.OTHER, Status.OK.rank)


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
        "fix": found.fix and {"text": found.fix.text, "command": _command_of(found.fix)},
        "hook": found.hook and CommandLine(found.hook),
        "name": found.name,
        "owner": found.owner,
        "left_by": found.left_by,
        "impact": None if found.impact is Impact.OTHER else found.impact.name.lower().replace("_", "-"),
        "way_out": found.way_out and {"text": found.way_out.text, "command": _command_of(found.way_out)},
        "evidence": found.evidence,
    }


def _show_section(console: Console, causes: Sequence[Cause], verbose: bool) -> None:
    kinds: dict[tuple[Id, Status, str | None], list[Cause]] = {}
    for cause in causes:
        first = cause.first
        kinds.setdefault((first.id, first.status, first.fix.text if first.fix else None), []).append(cause)
    for (id, status, _), alike in kinds.items():
        is_whole = verbose or status.is_failure or id is Id.RUN or not all(cause.names for cause in alike)
        shown, rest = _split(alike, is_whole)
        for cause in shown:
            _show_cause(console, cause, verbose)
        if names := list(dict.fromkeys(name for cause in alike[len(shown) :] for name in cause.names)):
            more = f" {rest} more like these, which --verbose shows: {', '.join(names)}. "
            console.say("  ", console.mark(status), more, (f"[{id}]", "dim"))


def _split(items: Sequence[T], is_whole: bool) -> tuple[Sequence[T], int]:
    """Those to show, and how many are left. One more takes no more room than saying that it is left out."""
    shown = items if is_whole or len(items) <= _MOST_SHOWN + 1 else items[:_MOST_SHOWN]
    return shown, len(items) - len(shown)


def _show_cause(console: Console, cause: Cause, verbose: bool) -> None:
    first = cause.first
    console.say("  ", console.mark(first.status), f" {cause.message} ", (f"[{first.id}]", "dim"))
    if first.status is Status.OK and first.id != Id.RUN and not verbose:
        return
    if cause.is_leftover and not verbose:
        console.say(_INDENT, first.message)
    headline = first.message if cause.is_leftover else cause.message
    shown, rest = _split(cause.findings, verbose)
    for found in shown:
        if cause.is_leftover and verbose:
            console.say(_INDENT, found.message)
        _show_place(console, found, verbose, with_command=len(cause.findings) == 1)
        if not verbose and (facts := own_facts(found)) and facts not in headline:
            console.say(_INDENT, "  ", facts)
        for line in found.evidence if verbose else ():
            console.say(_INDENT, (line, "dim"), wrap=False)
    if rest:
        others = cause.findings[len(shown) :]
        names = dict.fromkeys(found.name or place(found.file, found.line) for found in others if found.file)
        console.say(_INDENT, f"and {rest} more: {', '.join(names)}")
    if first.status.is_problem or verbose:
        unrepaired = (found for found in cause.findings if not (found.fix and found.fix.repair))
        fixes = [*(found.fix for found in shown), *(found.way_out for found in unrepaired)]
        for text, command in dict.fromkeys((fix.text, _command_of(fix)) for fix in fixes if fix):
            to_paste: list[Styled] = ["  ", (Verbatim(f"$ {console.safe(command)}"), "bold")] if command else []
            console.say(_INDENT, console.glyph("→", "->"), f" {text}", *to_paste)


def _show_place(console: Console, found: Finding, verbose: bool, with_command: bool) -> None:
    if not found.file:
        return
    parts: list[Styled] = [_INDENT]
    if found.name:
        parts += [found.name, f" ({found.owner})  " if found.owner and found.owner != TT else "  "]
    parts.append((console.safe(place(found.file, found.line)), "dim"))
    if found.hook and verbose:
        parts += ["  ", CommandLine(found.hook)]
    elif found.hook and with_command and found.owner != TT:
        room = min(_LONGEST_COMMAND, (room_on(sys.stdout) or sys.maxsize) - len(_INDENT))
        parts += ["  ", console.cut(CommandLine(found.hook), room)]
    console.say(*parts)


def _command_of(fix: Fix) -> str | None:
    if fix.command:
        return CommandLine(fix.command)
    return "tt doctor --fix" if fix.repair else None
