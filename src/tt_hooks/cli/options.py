"""What commands share: their common options, their consent and their exit statuses."""

import functools
import io
import os
import sys
from collections.abc import Callable
from typing import Any

import click

from tt_hooks.cli.console import Console
from tt_hooks.errors import TtError
from tt_hooks.platform import Environment

FAILED, BUG, INTERRUPTED, CUT_SHORT = 1, 3, 130, 141


def _set_encoding(_context: click.Context, _option: click.Parameter, ascii_only: bool) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii" if ascii_only else stream.encoding, errors="backslashreplace")


ascii_option = click.option(
    "--ascii", is_flag=True, is_eager=True, expose_value=False, callback=_set_encoding, help="Print ASCII only."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on stdout.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Go ahead without asking.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, as a diff, and stop.")


def host_option(function: Callable[..., Any]) -> Callable[..., Any]:
    """Passes `host_names`: the names of the chosen hosts, empty when none was chosen."""
    from tt_hooks.hosts import HOST_NAMES

    return click.option(
        "--host",
        "host_names",
        multiple=True,
        type=click.Choice(list(HOST_NAMES)),
        callback=lambda _context, _option, spellings: {HOST_NAMES[spelling] for spelling in spellings},
        help="Only this host. May be repeated.",
    )(function)


def tt_command(name: str) -> Callable[[Callable[..., bool]], click.Command]:
    """Makes a command of `function(environment, console, **options)`, which returns whether all is well."""

    def decorate(function: Callable[..., bool]) -> click.Command:
        @functools.wraps(function)
        def run(as_json: bool = False, **options: Any) -> None:
            sys.exit(_exit_status(function, Console(as_json), options))

        return click.command(name)(ascii_option(run))

    return decorate


def _exit_status(function: Callable[..., bool], console: Console, options: dict[str, Any]) -> int:
    try:
        is_well = function(_environment(), console, **options)
        sys.stdout.flush()
        return 0 if is_well else FAILED
    except TtError as error:
        console.error(error)
        return FAILED
    except (KeyboardInterrupt, click.Abort):
        console.error(TtError("Interrupted."))
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CUT_SHORT
    except click.ClickException:
        raise
    except Exception:
        import traceback

        for line in traceback.format_exc().splitlines():
            console.aside(line)
        console.error(TtError("This is a bug in tt.", hint="Please report it with the lines above."))
        return BUG


def _environment() -> Environment:
    try:
        return Environment.current()
    except FileNotFoundError:
        raise TtError("The current folder no longer exists.", hint="Change to one that does.") from None
