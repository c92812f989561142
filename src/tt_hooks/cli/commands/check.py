"""tt check"""

from typing import Any

import click

from tt_hooks.cli.console import Console
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Status
from tt_hooks.learnings import checking
from tt_hooks.learnings.changes import changes_since
from tt_hooks.learnings.checking import Flag, Kind
from tt_hooks.learnings.store import library_of, problems_in
from tt_hooks.wording import count

_HEADINGS = {
    Kind.TOUCHED: "Notes that the change touches",
    Kind.MAY_CONTRADICT: "Notes that it may contradict",
    Kind.GONE: "Notes whose files are gone",
}


@tt_command("check")
@click.option("--base", metavar="REF", help="Also look at the commits since this branch left REF.")
@click.option("--strict", is_flag=True, help="Exit 1 if anything is listed.")
@json_option
def command(environment: Environment, console: Console, base: str | None, strict: bool) -> bool:
    """List the learnings that your uncommitted change touches or may contradict, and those whose files are gone.

    \b
    Example:
      tt check
      tt check --base main
    """
    if not environment.project.is_repository:
        raise TtError(f"{environment.root} is not in a git repository, so there is no change to check.")
    library, changes = library_of(environment), changes_since(environment, base)
    notes, problems = library.active, problems_in(environment, library)
    flags = checking.flags_for(environment, notes, changes)
    for kind, heading in _HEADINGS.items():
        _show(console, heading, [flag for flag in flags if flag.kind is kind])
    for problem in problems:
        console.say(console.mark(Status.WARN), f" Skipped {problem}")
    if notes and changes.too_large:
        amount = count(len(changes.too_large), "file")
        example = changes.too_large[-1]
        console.say(
            console.mark(Status.SKIP), f" Too large to read, and checked by path only: {amount}, such as {example}."
        )
    summary = f"Checked {count(len(notes), 'note')} against {count(len(changes.files), 'changed file')}"
    advice = ". Read one with `tt ask ID`; if it no longer holds, correct it with `tt note --replaces ID`."
    console.say(summary + (advice if flags else ": nothing to look at."))
    is_ok = not (strict and (flags or problems))
    console.json(
        ok=is_ok, flags=list(map(_as_json, flags)), skipped=list(map(str, problems)), too_large=changes.too_large
    )
    return is_ok


def _show(console: Console, heading: str, flags: list[Flag]) -> None:
    if flags:
        console.say((heading, "bold"))
        for flag in flags:
            console.say(f"  {flag.note.id}  {flag.note.title}")
            console.say((f"      {flag.reason}: {flag.path}{f':{flag.line}' if flag.line else ''}", "dim"))
        console.say()


def _as_json(flag: Flag) -> dict[str, Any]:
    note = {"id": flag.note.id, "title": flag.note.title}
    return {"kind": flag.kind.value, **note, "reason": flag.reason, "path": flag.path, "line": flag.line}
