"""What commands share: their common options, their consent and their exit statuses."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import click

from tt_hooks.changes.privileges import refuse_root_in_another_home
from tt_hooks.cli import streams
from tt_hooks.cli.console import Console, home_folder
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, explained

FAILED, BUG, INTERRUPTED, CUT_SHORT = 1, 3, 130, 141


def _set_encoding(_context: click.Context, _option: click.Parameter, ascii_only: bool) -> None:
    streams.choose_encoding(ascii_only)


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
            with clear_errors(as_json):
                streams.fill_closed_input()
                environment = _environment()
                if not _is_read_only(name, options):
                    refuse_root_in_another_home(environment)
                ok = function(environment, Console(as_json), **options)
            sys.exit(0 if ok else FAILED)

        return click.command(name)(ascii_option(run))

    return decorate


def _is_read_only(name: str, options: dict[str, Any]) -> bool:
    """Even a command that reports may write: an index, a receipt or a scratch project."""
    if options.get("dry_run") or options.get("check"):
        return True
    return name in ("hooks", "diff", "log", "instructions") or (
        name == "doctor" and not (options["fix"] or options["run"])
    )


@contextmanager
def clear_errors(as_json: bool = False) -> Iterator[None]:
    """Turns whatever goes wrong into a message and an exit status."""
    try:
        try:
            yield
        finally:
            streams.flush()
    except (click.ClickException, click.exceptions.Exit):
        raise
    except (KeyboardInterrupt, click.Abort):
        _fail(as_json, TtError("Interrupted."), INTERRUPTED)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        streams.abandon_broken()
        sys.exit(CUT_SHORT)
    except Exception as error:
        if known := explained(error):
            _fail(as_json, known, FAILED)
        import traceback

        bug = TtError("This is a bug in tt.", hint="Please report it with the lines above.")
        _fail(as_json, bug, BUG, traceback.format_exc().splitlines())


def _fail(as_json: bool, error: TtError, status: int, trace: Sequence[str] = ()) -> NoReturn:
    # Where even this cannot be written, the status still tells.
    with suppress(OSError):
        console = Console(as_json)
        for line in trace:
            console.aside(line)
        console.error(error)
    streams.abandon_broken()
    sys.exit(status)


def _environment() -> Environment:
    if home_folder() is None:
        raise TtError(
            "There is no home folder to work in.", hint="Set HOME, or USERPROFILE on Windows, to a full path."
        )
    try:
        return Environment.current()
    except FileNotFoundError:
        raise TtError("The current folder no longer exists.", hint="Change to one that does.") from None
