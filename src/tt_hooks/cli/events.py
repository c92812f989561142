"""tt events"""

import json
from collections import deque
from collections.abc import Iterable
from datetime import datetime

import click

from tt_hooks.activity.journals import Event, read_events
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.platform import Environment


@tt_command("events")
@click.option("--last", type=click.IntRange(min=1), metavar="N", help="Only the newest N events.")
@json_option
def command(environment: Environment, console: Console, last: int | None) -> bool:
    """List what agents did in this repository, oldest first.

    \b
    Example:
      tt events --last 20
      tt events --json
    """
    events: Iterable[Event] = read_events(environment.data_folder, environment.project)
    event = None
    for event in deque(events, last) if last else events:
        if console.as_json:
            print(json.dumps(event))
        else:
            show_event(console, event)
    if event is None and not console.as_json:
        console.aside(f"Nothing has been recorded in {environment.root}. `tt doctor` tells whether hooks work.")
    return True


def show_event(console: Console, event: Event) -> None:
    time = datetime.fromisoformat(event["time"].replace("Z", "+00:00")).astimezone()
    detail = event.get("path") or event.get("name") or event.get("outcome") or ""
    console.say((f"{time:%Y-%m-%d %H:%M:%S}  ", "dim"), f"{event['host']:<15}{event['kind']:<14}{detail}".rstrip())
