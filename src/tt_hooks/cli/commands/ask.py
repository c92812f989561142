"""tt ask"""

import json
from typing import Any

import click

from tt_hooks.cli.console import JSON_SCHEMA, Console
from tt_hooks.cli.history import mention_left_behind
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.environment import Environment
from tt_hooks.learnings import asking
from tt_hooks.learnings.caller import Caller
from tt_hooks.learnings.secrecy import without_secrets
from tt_hooks.learnings.store import library_of, problems_in
from tt_hooks.runtime.learnings.note import Note


@tt_command("ask")
@click.argument("words", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every note; with WORDS, every match.")
@click.option("--standing", is_flag=True, help="Only standing notes; without WORDS, all of them.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help=f"At most N notes.  [default: {asking.LIMIT}]")
@json_option
def command(
    environment: Environment, console: Console, words: tuple[str, ...], every: bool, standing: bool, limit: int | None
) -> bool:
    """Print the learnings that match WORDS, best first. A word may also be a path or a note's id.

    \b
    Example:
      tt ask refund rounding
      tt ask src/payments/refund.ts
      tt ask --all
    """
    if not (words or every or standing):
        raise click.UsageError("Give some words to look for, --all or --standing.")
    library = library_of(environment)
    mention_left_behind(environment, console, is_empty=not library.active)
    found = asking.find(environment, library, words) if words else library.active
    found = [note for note in found if note.standing or not standing]
    shown = found[: limit or (asking.LIMIT if words and not every else None)]
    marker = Caller.of_shell(environment).record_ask(shown)
    problems = problems_in(environment, library)
    # Notes go past the console, which would mask the innocent "token: lasts an hour".
    if console.as_json:
        notes, skipped = [_as_json(console, note) for note in shown], [console.safe(str(each)) for each in problems]
        result = {"ok": True, "receipt": marker, "notes": notes, "matches": len(found), "skipped": skipped}
        print(json.dumps({"schema": JSON_SCHEMA, **result}, indent=2))
        return True
    for problem in problems:
        console.aside(("skipped ", "yellow"), str(problem))
    print(*filter(None, (marker, asking.answer(shown, len(found), len(library.active)))), sep="\n")
    return True


def _as_json(console: Console, note: Note) -> dict[str, Any]:
    return {
        "id": note.id,
        "title": without_secrets(note.title),
        "body": without_secrets(note.body),
        "touches": list(map(without_secrets, note.touches)),
        "standing": note.standing,
        "path": console.safe(note.path),
    }
