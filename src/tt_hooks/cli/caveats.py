"""Shows what will not be as it was declared."""

from collections.abc import Sequence
from typing import Any

from tt_hooks.cli.console import Console
from tt_hooks.errors import place
from tt_hooks.findings import Status
from tt_hooks.manifests.translation import Caveat


def show_caveats(console: Console, caveats: Sequence[Caveat]) -> None:
    for caveat in caveats:
        title = caveat.declared.name + (f" on {caveat.host.title}" if caveat.host else "")
        where = place(caveat.declared.file, caveat.declared.line)
        console.say(console.mark(Status.WARN), f" {title}: {caveat.text} ", (f"({where})", "dim"))


def caveats_as_json(caveats: Sequence[Caveat]) -> list[dict[str, Any]]:
    return [
        {
            "hook": caveat.declared.name,
            "host": caveat.host and caveat.host.name,
            "file": caveat.declared.file,
            "line": caveat.declared.line,
            "message": caveat.text,
        }
        for caveat in caveats
    ]
