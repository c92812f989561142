"""Findings as Markdown, for a CI job's summary. Whatever a repository wrote stands in a code span."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path

from tt_hooks.cli.console import Console
from tt_hooks.cli.streams import write_line
from tt_hooks.doctor.runner import Verdict
from tt_hooks.errors import place
from tt_hooks.findings import Finding, Status
from tt_hooks.wording import count

# GitHub drops a whole summary that passes 1 MiB.
_MOST_FINDINGS = 100
_LONGEST_TEXT = 600


def show_markdown(console: Console, verdict: Verdict, headings: Mapping[str | None, str], root: Path) -> None:
    shown = sorted((found for found in verdict.findings if found.status is not Status.OK), key=lambda f: f.status.rank)
    problems = sum(found.status.is_problem for found in shown)
    lines = [f"### tt doctor: {count(problems, 'problem') if problems else 'no problems found'}", ""]
    for found in shown[:_MOST_FINDINGS]:
        lines += _entry(console, found, headings[found.host], root)
    if len(shown) > _MOST_FINDINGS:
        lines += ["", f"And {len(shown) - _MOST_FINDINGS:,} more; `--json` has them all."]
    write_line(sys.stdout, "\n".join(lines))


def _entry(console: Console, found: Finding, heading: str, root: Path) -> list[str]:
    about = [heading]
    if found.name:
        about.append(code_span(console, found.name))
    if found.file:
        file = found.file.relative_to(root) if found.file.is_relative_to(root) else found.file
        about.append(code_span(console, place(file, found.line)))
    lines = [f"- **{found.status.value}** `{found.id}`: {', '.join(about)}", f"  - {code_span(console, found.message)}"]
    if found.fix:
        lines.append(
            "  - Fix: " + " ".join(code_span(console, text) for text in (found.fix.text, found.fix.command) if text)
        )
    return lines


def code_span(console: Console, text: str) -> str:
    """Escapes would not do: GitHub still makes links of addresses, @names and #numbers."""
    line = console.safe(text)
    shown = line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}..."
    fence = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    return f"{fence} {shown} {fence}"
