"""tt events"""

import json
import sys
from collections import deque
from collections.abc import Iterable

import click

from tt_hooks.activity.journals import Event, read_events, subject_of, time_of
from tt_hooks.cli.console import Console
from tt_hooks.cli.history import check_readable, label_option, since_option, why_empty
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.environment import Environment
from tt_hooks.redaction import mask_secrets

_SUBJECTS = ("path", "name")


@tt_command("events")
@click.option("--last", type=click.IntRange(min=1), metavar="N", help="Only the newest N events.")
@since_option
@label_option
@json_option
def command(
    environment: Environment, console: Console, last: int | None, since: float | None, labels: set[str]
) -> bool:
    """List what agents did in this repository, oldest first.

    \b
    Example:
      tt events --last 20
      tt events --since 2h --json
    """
    check_readable(environment, console)
    events: Iterable[Event] = (
        event
        for event in read_events(environment.data_folder, environment.project)
        if (not labels or event["host"] in labels) and (since is None or time_of(event).timestamp() >= since)
    )
    event = None
    for event in deque(events, min(last, sys.maxsize)) if last else events:
        show_event(console, event)
    if event is None and not console.as_json:
        console.aside(why_empty(environment, since, labels))
    return True


def show_event(console: Console, event: Event) -> None:
    if console.as_json:
        print(json.dumps({key: mask_secrets(str(event[key])) if key in _SUBJECTS else event[key] for key in event}))
        return
    origin = next((f" ({mark})" for mark in ("imported", "demo") if mark in event), "")
    line = f"{event['host']:<15}{event['kind']:<14}{subject_of(event)}".rstrip()
    console.say((f"{time_of(event).astimezone():%Y-%m-%d %H:%M:%S}  ", "dim"), line, (origin, "dim"), wrap=False)
