"""tt report"""

import errno
import os
import sys
import tempfile
import webbrowser
from pathlib import Path

import click

from tt_hooks.activity.folders import INDEX, private_folder, report_file
from tt_hooks.activity.report import OPENING, render
from tt_hooks.cli.activity import chosen_stats, read_health
from tt_hooks.cli.console import Console
from tt_hooks.cli.filters import label_option, since_option
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.cli.streams import writing_to
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.platform import search_path
from tt_hooks.runtime import system
from tt_hooks.runtime.storage import Replacement


@tt_command("report")
@since_option
@label_option
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Where to write it, or - for stdout. By default it goes in tt's data folder.",
)
@click.option("--open", "in_browser", is_flag=True, help="Also open it in a browser.")
@json_option
def command(
    environment: Environment,
    console: Console,
    since: float | None,
    labels: set[str],
    output: Path | None,
    in_browser: bool,
) -> bool:
    """Write one self-contained HTML page about this repository's hooks and activity.

    \b
    Example:
      tt report --open
      tt report --since 30d --output activity.html
    """
    to_stdout = output == Path("-")
    if to_stdout and (console.as_json or in_browser):
        raise click.UsageError("--output - cannot be combined with --json or --open.")
    stats = chosen_stats(environment, console, since, labels)
    page = render(environment.root.name, stats, labels, read_health(environment), console.safe).encode()
    if to_stdout:
        with writing_to(sys.stdout):
            sys.stdout.buffer.write(page)
        return True
    try:
        file = _save_as(output.absolute(), page) if output else _save_privately(environment, page)
    except OSError as error:
        reason = f"the report cannot be written ({error.strerror})"
        raise TtError(reason, file=output, hint="Choose another place with --output.") from None
    console.say("Wrote ", (str(file), "bold"))
    with search_path.absolute_only():
        if in_browser and not webbrowser.open(file.as_uri()):
            console.say("No browser could be opened from here.")
    console.json(ok=True, path=file)
    return True


def _save_as(file: Path, page: bytes) -> Path:
    if file.is_file() and system.read(str(file), len(OPENING)) not in (b"", OPENING.encode()):
        raise TtError("it is not one of tt's reports, so it was left alone", file=file, hint="Choose another name.")
    try:
        # A named pipe that nobody reads would hold up a plain open for ever.
        with open(file, "wb", opener=_open_without_waiting) as report:
            report.write(page)
    except OSError as error:
        if error.errno == errno.ENXIO:
            raise TtError("nothing is reading from it", file=file, hint="Name a file, or - for stdout.") from None
        raise
    return file


def _open_without_waiting(name: str, flags: int) -> int:
    if sys.platform == "win32":
        return os.open(name, flags, 0o666)
    descriptor = os.open(name, flags | os.O_NONBLOCK, 0o666)
    os.set_blocking(descriptor, True)
    return descriptor


def _save_privately(environment: Environment, page: bytes) -> Path:
    file = report_file(environment.data_folder, environment.project.key)
    try:
        private_folder(environment.data_folder, INDEX)
        with Replacement(str(file)) as draft:
            draft.write(page)
    except OSError:
        # An agent's sandbox leaves only the project and the temporary folder writable.
        descriptor, name = tempfile.mkstemp(prefix="tt-report-", suffix=".html")
        with os.fdopen(descriptor, "wb") as temporary:
            temporary.write(page)
        return Path(name)
    return file
