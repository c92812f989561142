"""Findings as Markdown, for a CI job's summary. Whatever a repository wrote stands in a code span."""

import re
from collections.abc import Mapping
from pathlib import Path

from tt_hooks.doctor.runner import Verdict
from tt_hooks.errors import place
from tt_hooks.findings import Finding, Status
from tt_hooks.redaction import printable
from tt_hooks.wording import count

# GitHub drops a whole summary that passes 1 MiB.
_MOST_FINDINGS = 100
_LONGEST_TEXT = 600


def as_markdown(verdict: Verdict, headings: Mapping[str | None, str], root: Path) -> str:
    shown = sorted((found for found in verdict.findings if found.status is not Status.OK), key=lambda f: f.status.rank)
    problems = sum(found.status.is_problem for found in shown)
    lines = [f"### tt doctor: {count(problems, 'problem') if problems else 'no problems found'}", ""]
    for found in shown[:_MOST_FINDINGS]:
        lines += _entry(found, headings[found.host], root)
    if len(shown) > _MOST_FINDINGS:
        lines += ["", f"And {len(shown) - _MOST_FINDINGS:,} more; `--json` has them all."]
    return "\n".join(lines)


def _entry(found: Finding, heading: str, root: Path) -> list[str]:
    about = [heading]
    if found.name:
        about.append(code_span(found.name))
    if found.file:
        file = found.file.relative_to(root) if found.file.is_relative_to(root) else found.file
        about.append(code_span(place(file, found.line)))
    lines = [f"- **{found.status.value}** `{found.id}`: {', '.join(about)}", f"  - {code_span(found.message)}"]
    if found.fix:
        lines.append("  - Fix: " + " ".join(code_span(text) for text in (found.fix.text, found.fix.command) if text))
    return lines


def code_span(text: str) -> str:
    """Escapes would not do: GitHub still makes links of addresses, @names and #numbers."""
    line = printable(text, Path.home())
    shown = line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}..."
    fence = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    return f"{fence} {shown} {fence}"
