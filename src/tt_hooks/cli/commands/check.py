"""tt check"""

import sys
from typing import Any

import click

from tt_hooks.cli.console import Console
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.cli.streams import write_line
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Status
from tt_hooks.learnings import checking
from tt_hooks.learnings.changes import Changes, changes_since
from tt_hooks.learnings.checking import Flag
from tt_hooks.learnings.store import library_of, problems_in
from tt_hooks.wording import count


@tt_command("check")
@click.option("--base", metavar="REF", help="Also look at the commits since this branch left REF.")
@click.option("--markdown", is_flag=True, help="With --base: review the branch, its hooks and what it can affect.")
@click.option("--strict", is_flag=True, help="Exit 1 if any note is listed.")
@json_option
def command(environment: Environment, console: Console, base: str | None, markdown: bool, strict: bool) -> bool:
    """List the learnings that your uncommitted change touches or may contradict, and those whose files are gone.

    \b
    Example:
      tt check
      tt check --base main
      tt check --base main --markdown
    """
    if markdown and (base is None or console.as_json):
        raise click.UsageError("--markdown needs --base REF, and does not go with --json.")
    if not environment.project.is_repository:
        raise TtError(f"{environment.root} is not in a git repository, so there is no change to check.")
    library, changes = library_of(environment), changes_since(environment, base)
    notes, skipped = library.active, list(map(str, problems_in(environment, library)))
    flags = checking.flags_for(environment, notes, changes)
    is_ok = not (strict and (flags or skipped))
    result = {"ok": is_ok, "flags": list(map(_as_json, flags)), "skipped": skipped, "too_large": changes.too_large}
    if base is not None and (markdown or console.as_json):
        from tt_hooks.cli.review import review_as_json
        from tt_hooks.review import review_of
        from tt_hooks.review.markdown import as_markdown

        review = review_of(environment, changes)
        if markdown:
            write_line(sys.stdout, as_markdown(review, base, changes, flags, skipped, environment.root))
            return is_ok
        result |= review_as_json(review, changes)
    _report(console, len(notes), changes, flags, skipped)
    console.json(**result)
    return is_ok


def _report(console: Console, notes: int, changes: Changes, flags: list[Flag], skipped: list[str]) -> None:
    for kind, heading in checking.HEADINGS.items():
        _show(console, heading, [flag for flag in flags if flag.kind is kind])
    for problem in skipped:
        console.say(console.mark(Status.WARN), f" Skipped {problem}")
    if notes and changes.too_large:
        amount = count(len(changes.too_large), "file")
        example = changes.too_large[-1]
        console.say(
            console.mark(Status.SKIP), f" Too large to read, and checked by path only: {amount}, such as {example}."
        )
    summary = f"Checked {count(notes, 'note')} against {count(len(changes.files), 'changed file')}"
    advice = ". Read one with `tt ask ID`; if it no longer holds, correct it with `tt note --replaces ID`."
    console.say(summary + (advice if flags else ": nothing to look at."))


def _show(console: Console, heading: str, flags: list[Flag]) -> None:
    if flags:
        console.say((heading, "bold"))
        for flag in flags:
            console.say(f"  {flag.note.id}  {flag.note.title}")
            console.say((f"      {flag.reason}: {flag.path}{f':{flag.line}' if flag.line else ''}", "dim"))
            if flag.moved_to:
                console.say(f"      It moved to {flag.moved_to}. Put that under `touches` in {flag.note.path}")
        console.say()


def _as_json(flag: Flag) -> dict[str, Any]:
    note = {"id": flag.note.id, "title": flag.note.title}
    moved = {"moved_to": flag.moved_to} if flag.moved_to else {}
    return {"kind": flag.kind.value, **note, "reason": flag.reason, "path": flag.path, "line": flag.line, **moved}
