"""tt watch"""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

import click

from tt_hooks.activity.journals import Event, journal_folder
from tt_hooks.activity.stats import compute_stats
from tt_hooks.activity.watch import screen
from tt_hooks.activity.watch.demo import Demo
from tt_hooks.activity.watch.follower import Follower
from tt_hooks.activity.watch.launchers import Job, lines_to_type
from tt_hooks.activity.watch.state import FEED_LENGTH, WatchState
from tt_hooks.activity.watch.window import WindowStatus, open_window, view_lock
from tt_hooks.cli.commands.events import show_event
from tt_hooks.cli.commands.stats import read_summary
from tt_hooks.cli.console import Console
from tt_hooks.cli.history import check_readable
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.environment import Environment
from tt_hooks.findings import Health
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.installer.own_command import own_command
from tt_hooks.platform.pipes import is_terminal, pause_while_read
from tt_hooks.redaction import CommandLine

_DEMO = "demo"
_LINES_OF_BACKLOG = 10
_INHERITED = (
    "HOME",
    "TT_HOME",
    "XDG_DATA_HOME",
    "XDG_CONFIG_HOME",
    "NO_COLOR",
    *(h.folder_variable for h in HOST_TYPES),
)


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
            with view_lock(environment.data_folder, name) as is_second:
                if not (is_second and unless_open):
                    _show_view(environment, demo)
    return True


def _show_view(environment: Environment, is_demo: bool) -> None:
    if is_demo:
        demo = Demo()
        screen.run(demo.initial_state(), demo.poll, demo.health)
        return
    summary = read_summary(environment)
    follower = Follower(journal_folder(environment.data_folder, environment.project), summary.offsets)
    stats = compute_stats(environment, summary)
    state = WatchState.starting_from(environment.root.name, stats, follower.recent(FEED_LENGTH))
    screen.run(state, _with_failures(environment, follower.poll), lambda: _read_health(environment))


def _with_failures(environment: Environment, poll: Callable[[], list[Event]]) -> Callable[[], list[Event]]:
    from tt_hooks.doctor.recorded.following import FailureFollower

    failures = FailureFollower(environment)
    return lambda: poll() + failures.poll()


def _read_health(environment: Environment) -> list[Health]:
    from tt_hooks.doctor.health import read_health

    return read_health(environment)


def _print_lines(environment: Environment, console: Console, demo: bool) -> None:
    if demo:
        console.say("DEMO: made-up data")
        _follow(console, [], Demo().poll)
    else:
        follower = Follower(journal_folder(environment.data_folder, environment.project))
        _follow(console, follower.recent(_LINES_OF_BACKLOG), _with_failures(environment, follower.poll))


def _follow(console: Console, events: Iterable[Event], poll: Callable[[], Iterable[Event]]) -> None:
    while True:
        for event in events:
            show_event(console, event)
        sys.stdout.flush()
        pause_while_read(screen.POLL_SECONDS)
        events = poll()


def _open_window(environment: Environment, console: Console, name: str, demo: bool) -> None:
    argv = [*own_command(environment), "watch"]
    if demo:
        argv.append("--demo")
    if sys.stdout.encoding == "ascii":
        argv.append("--ascii")
    result = open_window(environment, Job("tt watch", [*argv, "--unless-open"], _INHERITED), name)
    lines = [CommandLine(line) for line in lines_to_type(environment, argv)]
    failures = f" Tried: {', '.join(result.failed)}." if result.failed else ""
    messages = {
        WindowStatus.OPENED: f"Opened tt watch in {result.terminal}. Press q there to close it.",
        WindowStatus.ALREADY_OPEN: "tt watch is already open.",
        WindowStatus.UNCONFIRMED: f"Asked {result.terminal} to open tt watch. If nothing appears, run this:",
        WindowStatus.NO_TERMINAL: f"No window could be opened from here.{failures} Run this in a terminal:",
    }
    console.say(messages[result.status])
    if result.status in (WindowStatus.UNCONFIRMED, WindowStatus.NO_TERMINAL):
        for line in lines:
            console.say("  ", (line, "bold"))
    console.json(ok=True, window=result.status.value, terminal=result.terminal, command=lines)
