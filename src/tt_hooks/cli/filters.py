"""The options that choose a part of the history."""

import re
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

import click

_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400, "y": 365 * 86_400}
_SPAN = re.compile(r"(\d{1,6}) ?([mhdwy])")


def moment(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    """Reads a span back from now, or a date or time, which is local unless it says otherwise."""
    if text is None:
        return None
    if span := _SPAN.fullmatch(text.strip()):
        return max(0.0, time.time() - int(span[1]) * _SECONDS[span[2]])
    try:
        return max(0.0, datetime.fromisoformat(re.sub("Z$", "+00:00", text.strip())).timestamp())
    except (ValueError, OverflowError, OSError):
        raise click.BadParameter(
            f"{text!r} is neither a span (30m, 12h, 7d, 4w, 1y) nor a date (2026-01-31)."
        ) from None


since_option = click.option(
    "--since", metavar="WHEN", callback=moment, help="Only from then on: 12h, 7d, 4w, 1y, or a date such as 2026-01-31."
)


def label_option(function: Callable[..., Any]) -> Callable[..., Any]:
    """Passes `labels`: the `host` values of the chosen events, empty when none was chosen."""
    from tt_hooks.activity.journals import UNKNOWN_HOST
    from tt_hooks.hosts import HOST_TYPES
    from tt_hooks.learnings.caller import MCP, TERMINAL

    labels = (*(label for kind in HOST_TYPES for label in kind.labels), TERMINAL, MCP, UNKNOWN_HOST)
    choices = {kind.program: kind.labels for kind in HOST_TYPES} | {label: (label,) for label in labels}
    return click.option(
        "--host",
        "labels",
        multiple=True,
        type=click.Choice(list(choices)),
        callback=lambda _context, _option, chosen: {label for choice in chosen for label in choices[choice]},
        help="Only this host. May be repeated.",
    )(function)
