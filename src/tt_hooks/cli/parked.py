"""Says which hooks only tt still holds, for someone who is about to do without tt."""

from typing import Any

from tt_hooks.changes.sealed import SWITCHED_OFF
from tt_hooks.cli.console import Console
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Status
from tt_hooks.hosts import all_hosts
from tt_hooks.switching.parked import all_parked
from tt_hooks.wording import count


def show_parked(environment: Environment, console: Console) -> list[dict[str, Any]]:
    """Returns them as JSON."""
    try:
        hooks = list(all_parked(all_hosts(environment), environment.data_folder))
    except TtError as error:
        console.aside(console.mark(Status.WARN), f" {error}. It stays. {error.hint}")
        return []
    kept = environment.data_folder / SWITCHED_OFF
    if hooks:
        console.say(console.mark(Status.WARN), f" Still off, and kept only in {kept}: {count(len(hooks), 'hook')}.")
        for hook in hooks:
            console.say(f"  {hook.source.path}  {hook.event}  ", hook.text)
        console.say("  Before you delete tt, find each in `tt hooks`, and run `tt hooks on` or `tt hooks remove`.")
    elif kept.exists():
        console.say(f"What `tt hooks off` switched off in a host stays off. {kept} stays too, and is safe to delete.")
    return [
        {"host": hook.source.host, "event": hook.event, "command": hook.text, "file": hook.source.path}
        for hook in hooks
    ]
