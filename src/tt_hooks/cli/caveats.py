"""Shows what will not be as it was declared."""

from collections.abc import Sequence
from typing import Any

from tt_hooks.cli.console import Console
from tt_hooks.errors import place
from tt_hooks.findings import Status
from tt_hooks.manifests.translation import Caveat


def show_caveats(console: Console, notes: Sequence[Caveat]) -> None:
    for note in notes:
        subject = note.declared.name + (f" on {note.host.title}" if note.host else "")
        where = place(note.declared.file, note.declared.line)
        console.say(console.mark(Status.WARN), f" {subject}: {note.text} ", (f"({where})", "dim"))


def caveats_as_json(notes: Sequence[Caveat]) -> list[dict[str, Any]]:
    return [
        {
            "hook": note.declared.name,
            "host": note.host and note.host.name,
            "file": note.declared.file,
            "line": note.declared.line,
            "message": note.text,
        }
        for note in notes
    ]
