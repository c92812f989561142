"""Choosing a part of the history, and saying what is missing from it."""

import re
import time
from datetime import datetime

import click

from tt_hooks.activity.adoption import likely_ours
from tt_hooks.activity.journals import UNKNOWN_HOST, journal_folder, unreadable_journals
from tt_hooks.cli.console import Console
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.learnings.caller import MCP, TERMINAL
from tt_hooks.wording import DAY, count

_SECONDS = {"m": 60, "h": 3600, "d": DAY, "w": 7 * DAY, "y": 365 * DAY}
_SPAN = re.compile(r"(\d{1,6}) ?([mhdwy])")


def moment(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    """Reads a span back from now, or a date or time, which is local unless it says otherwise."""
    if text is None:
        return None
    if span := _SPAN.fullmatch(text.strip()):
        return max(0.0, time.time() - int(span[1]) * _SECONDS[span[2]])
    try:
        seconds = max(0.0, datetime.fromisoformat(re.sub("Z$", "+00:00", text.strip())).timestamp())
        datetime.fromtimestamp(seconds)  # It has to be a date in local time too.
        return seconds
    except (ValueError, OverflowError, OSError):
        raise click.BadParameter(
            f"{text!r} is neither a span (30m, 12h, 7d, 4w, 1y) nor a date (2026-01-31)."
        ) from None


since_option = click.option(
    "--since", metavar="WHEN", callback=moment, help="Only from then on: 12h, 7d, 4w, 1y, or a date such as 2026-01-31."
)


_LABELS = (*(label for kind in HOST_TYPES for label in kind.labels), TERMINAL, MCP, UNKNOWN_HOST)
_CHOICES = {kind.program: kind.labels for kind in HOST_TYPES} | {label: (label,) for label in _LABELS}

label_option = click.option(
    "--host",
    "labels",
    multiple=True,
    type=click.Choice(list(_CHOICES)),
    callback=lambda _context, _option, chosen: {label for choice in chosen for label in _CHOICES[choice]},
    help="Only this host. May be repeated.",
)
"""Passes `labels`: the `host` values of the chosen events, empty when none was chosen."""


def check_readable(environment: Environment, console: Console) -> None:
    """Keeps a history that cannot be read from passing for a quiet one."""
    folder = journal_folder(environment.data_folder, environment.project)
    try:
        left_out = unreadable_journals(folder)
    except OSError as error:
        reason = f"the history cannot be read ({error.strerror})"
        raise TtError(reason, file=folder, hint="Check its owner and permissions.") from None
    if left_out:
        amount = count(len(left_out), "journal")
        console.aside(("warning: ", "yellow"), f"Leaving out {amount} that cannot be read, such as {left_out[0]}.")
    mention_left_behind(environment, console, is_empty=not folder.exists())


def mention_left_behind(environment: Environment, console: Console, *, is_empty: bool) -> None:
    """A guess is worth a line only where there is nothing else to show."""
    for found in likely_ours(environment):
        if found.is_sure or is_empty:
            console.aside(f"{found.message} To bring them along: {found.command}")


def why_empty(environment: Environment, since: float | None, labels: set[str]) -> str:
    if labels or since is not None:
        return f"No event in {environment.root} fits these options."
    return f"Nothing has been recorded in {environment.root}. `tt doctor` tells whether hooks work."
