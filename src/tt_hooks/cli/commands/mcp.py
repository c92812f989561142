"""tt mcp"""

from dataclasses import replace
from importlib import util
from pathlib import Path

import click

from tt_hooks.cli.console import Console
from tt_hooks.cli.options import tt_command
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError


@tt_command("mcp")
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The repository to serve, for an app that starts servers elsewhere.",
)
def command(environment: Environment, console: Console, project: Path | None) -> bool:
    """Serve ask, note and doctor over MCP on standard input and output, for apps without hooks.

    \b
    Example:
      tt mcp --project ~/code/shop
    """
    if not util.find_spec("mcp"):
        hint = 'Install tt again from its clone, with the extra: uv tool install --force ".[mcp]"'
        raise TtError("The MCP server is an extra that is not installed.", hint=hint)
    from tt_hooks.server import serve

    serve(replace(environment, cwd=project) if project else environment, is_chosen=project is not None)
    return True
