"""The command line: commands/ parses, calls and renders; the modules beside it are what the commands share."""

import atexit
import gc
import importlib
import keyword
import os
import sys

import click

from tt_hooks import __version__
from tt_hooks.cli.options import ascii_option, clear_errors
from tt_hooks.wording import listed

_SECTIONS = {
    "Set up": ("install", "uninstall", "build", "statusline", "mcp"),
    "Check hooks": ("doctor", "test", "hooks", "log", "smoke"),
    "See what agents did": ("events", "watch", "stats", "report", "import", "adopt", "prune"),
    "Instructions and learnings": ("instructions", "init", "note", "ask", "check"),
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)
_ALLOCATIONS_PER_COLLECTION = 50_000


class _LazyGroup(click.Group):
    """Imports only the command that was asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = f"{cmd_name}_" if keyword.iskeyword(cmd_name) else cmd_name
        command: click.Command = importlib.import_module(f"{__name__}.commands.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each with the whole first sentence of its own help."""
        longest = max(map(len, COMMANDS))
        for heading, names in _SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [
                (name.ljust(longest), each.get_short_help_str(sys.maxsize)) for name, each in commands.items() if each
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from tt_hooks.hosts import HOST_TYPES

        self.help = (self.help or "").format(hosts=listed([kind.title for kind in HOST_TYPES]))
        super().format_help_text(ctx, formatter)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tt")
@ascii_option
def tt() -> None:
    """Install hooks for {hosts} that cannot break a session, and prove that every hook works.

    \b
    Example:
      tt install
      tt doctor
    """


def main() -> None:
    # Python's collections during imports and as it exits would take a seventh of a doctor's run.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)
    # A stream that the caller closed is None.
    sys.stdout, sys.stderr = (stream or open(os.devnull, "w") for stream in (sys.stdout, sys.stderr))  # noqa: SIM115
    # On Windows click would expand wildcards and variables, even in quotes, and spoil a pattern or a title.
    with clear_errors():
        tt(prog_name="tt", windows_expand_args=False)
