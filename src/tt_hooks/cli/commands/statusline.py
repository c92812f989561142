"""tt statusline"""

import click

from tt_hooks.cli.console import Console
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.runtime.payload import Payload, receive
from tt_hooks.runtime.status_line import StatusLine
from tt_hooks.runtime.storage import RefusedError


@tt_command("statusline")
@json_option
def command(environment: Environment, console: Console) -> bool:
    """Print hook health, notes delivered and estimated savings for the session named on standard input.

    `tt install --statusline` gives the host a quicker way to the same line.

    \b
    Example:
      echo '{"session_id": "48a1f4af-..."}' | tt statusline --json
    """
    status = StatusLine(_payload(console), str(environment.data_folder))
    if not status.session:
        raise click.UsageError('Standard input must be JSON with a "session_id".')
    console.say(str(status), wrap=False)
    console.json(
        session=status.session,
        health=status.health,
        failures=status.failures,
        notes=status.notes,
        saved_tokens=status.saved_tokens,
        saved_dollars=status.saved_dollars and round(status.saved_dollars, 4),
        estimate=True,
    )
    return True


def _payload(console: Console) -> Payload:
    try:
        return Payload({}) if console.is_interactive else receive()
    except RefusedError as error:
        raise TtError(f"Standard input was refused: {error}.") from None
