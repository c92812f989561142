"""tt report"""

import sys
import webbrowser
from pathlib import Path

import click

from tt_hooks.activity.report import render, save
from tt_hooks.cli.commands.stats import chosen_stats
from tt_hooks.cli.console import Console
from tt_hooks.cli.history import label_option, since_option
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.cli.streams import writing_to
from tt_hooks.doctor.health import read_health
from tt_hooks.doctor.recorded.following import failing_hooks
from tt_hooks.environment import Environment
from tt_hooks.platform import search_path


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
    failing, notes = failing_hooks(environment, since, labels)
    page = render(environment.root.name, stats, labels, read_health(environment), console.safe, failing, notes).encode()
    if to_stdout:
        with writing_to(sys.stdout):
            sys.stdout.buffer.write(page)
        return True
    file = save(environment, page, output)
    console.say("Wrote ", (str(file), "bold"))
    with search_path.absolute_only():
        if in_browser and not webbrowser.open(file.as_uri()):
            console.say("No browser could be opened from here.")
    console.json(ok=True, path=file)
    return True
