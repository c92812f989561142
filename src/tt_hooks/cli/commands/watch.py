"""tt watch"""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

import click

from tt_hooks.activity.journals import Event, journal_folder
from tt_hooks.activity.watch import screen
from tt_hooks.activity.watch.demo import Demo
from tt_hooks.activity.watch.follower import Follower
from tt_hooks.activity.watch.state import FEED_LENGTH, WatchState
from tt_hooks.activity.watch.terminals import Job, is_terminal, to_type
from tt_hooks.activity.watch.window import Opening, announced, open_window
from tt_hooks.cli.activity import read_health, read_stats, read_summary
from tt_hooks.cli.commands.events import show_event
from tt_hooks.cli.console import Console
from tt_hooks.cli.filters import check_readable
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.environment import Environment
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.installer.own_command import own_command
from tt_hooks.platform.pipes import pause_while_read
from tt_hooks.redaction import Command

_DEMO = "demo"
_LINES_OF_BACKLOG = 10
_CARRIED = ("HOME", "TT_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "NO_COLOR", *(h.folder_variable for h in HOST_TYPES))


@tt_command("watch")
@click.option("--window", is_flag=True, help="Open the view in a new pane or window, unless it is open already.")
@click.option("--demo", is_flag=True, help="Show made-up activity.")
# From a sandbox, --window cannot see whether a view is open, so the one that it starts looks for itself.
@click.option("--unless-open", is_flag=True, hidden=True)
@json_option
def command(environment: Environment, console: Console, window: bool, demo: bool, unless_open: bool) -> bool:
    """Watch agents read and edit this repository, live.

    Press s to sort, the arrows to scroll, d to check the hooks again and q to quit. When piped, it prints a line for
    each event until it is stopped.

    \b
    Example:
      tt watch --window
      tt watch --demo
    """
    name = _DEMO if demo else environment.project.key
    if not demo:
        check_readable(environment, console)
    if window:
        _open_window(environment, console, name, demo)
        return True
    # Ctrl-C is one of the usual ways to leave.
    with suppress(KeyboardInterrupt):
        if console.as_json or not is_terminal(sys.stdout) or environment.variables.get("TERM") == "dumb":
            _print_lines(environment, console, demo)
        else:
            with announced(environment.data_folder, name) as is_second:
                if not (is_second and unless_open):
                    _show_view(environment, demo)
    return True


def _show_view(environment: Environment, demo: bool) -> None:
    if demo:
        story = Demo()
        screen.run(story.board(), story.poll, story.health)
        return
    summary = read_summary(environment)
    follower = Follower(journal_folder(environment.data_folder, environment.project), summary.offsets)
    board = WatchState.starting_from(
        environment.root.name, read_stats(environment, summary), follower.recent(FEED_LENGTH)
    )
    screen.run(board, follower.poll, lambda: read_health(environment))


def _print_lines(environment: Environment, console: Console, demo: bool) -> None:
    if demo:
        console.say("DEMO: made-up data")
        _follow(console, [], Demo().poll)
    else:
        follower = Follower(journal_folder(environment.data_folder, environment.project))
        _follow(console, follower.recent(_LINES_OF_BACKLOG), follower.poll)


def _follow(console: Console, events: Iterable[Event], poll: Callable[[], Iterable[Event]]) -> None:
    while True:
        for event in events:
            show_event(console, event)
        sys.stdout.flush()
        pause_while_read(screen.POLL_SECONDS)
        events = poll()


def _open_window(environment: Environment, console: Console, name: str, demo: bool) -> None:
    in_ascii = sys.stdout.encoding == "ascii"
    argv = [*own_command(environment), "watch", *["--demo"] * demo, *["--ascii"] * in_ascii]
    attempt = open_window(environment, Job("tt watch", [*argv, "--unless-open"], _CARRIED), name)
    lines = [Command(line) for line in to_type(environment, argv)]
    failures = f" Tried: {', '.join(attempt.failed)}." if attempt.failed else ""
    messages = {
        Opening.OPENED: f"Opened tt watch in {attempt.terminal}. Press q there to close it.",
        Opening.ALREADY_OPEN: "tt watch is already open.",
        Opening.UNCONFIRMED: f"Asked {attempt.terminal} to open tt watch. If nothing appears, run this:",
        Opening.NO_TERMINAL: f"No window could be opened from here.{failures} Run this in a terminal:",
    }
    console.say(messages[attempt.opening])
    if attempt.opening in (Opening.UNCONFIRMED, Opening.NO_TERMINAL):
        for line in lines:
            console.say("  ", (line, "bold"))
    console.json(ok=True, window=attempt.opening.value, terminal=attempt.terminal, command=lines)
